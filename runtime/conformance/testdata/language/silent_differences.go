package main

import "fmt"

type padded struct {
	a int
	_ int
	b float64
}

type node struct {
	kids  []node
	index map[string]node
}

type machine func(int) machine

var x = 1

func bump() int {
	x++
	return 4
}

func main() {
	p, q := padded{1, 2, 3}, padded{1, 4, 3}
	fmt.Println(p == q, any(p) == any(q), [1]padded{p} == [1]padded{q}, map[padded]int{p: 1}[q], map[any]int{p: 1}[q])

	n := node{kids: []node{{}, {index: map[string]node{"leaf": {kids: make([]node, 2)}}}}}
	fmt.Println(len(n.kids[1].index["leaf"].kids))

	var step machine
	step = func(i int) machine {
		fmt.Print(i, " ")
		return step
	}
	step(1)(2)(3)

	y := x + bump()
	fmt.Println(y)
}
