package main

import "fmt"

// Go leaves this order open. Stride follows its compiler.

type node struct{ left, right int }

type counter struct{ n int }

func (c counter) plus(k int) int { return c.n + k }

var (
	x     = 1
	nodes []node
	table = map[int]int{}
	c     counter
)

func bump() int {
	x++
	c.n++
	table[0]++
	return 100
}

func both() (int, int) { return bump(), build(1) }

func build(depth int) int {
	at := len(nodes)
	nodes = append(nodes[:at:at], node{})
	if depth > 0 {
		nodes[at].left = build(depth - 1)
		nodes[at].right += build(depth - 1)
	}
	return at
}

func pair() (int, int) { return x, bump() }

func twice[T ~int](f func() T, p *T) T { return *p + f()*2 }

func main() {
	y := x + bump()
	var z = x*2 + bump() + x
	a, b := x, bump()
	fmt.Println(y, z, a, b)
	fmt.Println(x, bump(), x, table[0], bump(), c.n, c.plus(bump()))
	fmt.Println(pair())
	build(2)
	nodes[0].left, nodes[1].right = both()
	fmt.Println(nodes)
	fmt.Println(len(nodes), nodes[:1], build(0), len(nodes), node{x, bump()}.left, []int{x, bump()})
	if before := x; x+bump() == before+101 {
		fmt.Println("late")
	} else if x+bump() > 0 && x > 0 {
		fmt.Println("early")
	}
	switch before := x; x + bump() - before {
	case 100:
		fmt.Println("early")
	case 101:
		fmt.Println("late")
	}
	fmt.Println(x > 0 || bump() > 0, x, x < 0 && bump() > 0, x, x > 0 && bump() > 0, x)

	var seen []int
	var visit func(int) int
	visit = func(n int) int {
		if n > 0 {
			seen = append(seen, visit(n-1))
		}
		return n
	}
	visit(4)
	local := 1
	double := func() int { local *= 2; return 0 }
	local = local + double()
	defer fmt.Println(local, double())
	fmt.Println(seen, local, twice(bump, &x), fmt.Sprint(x)+fmt.Sprint(bump()))
again:
	local += x - bump()
	if local > 0 {
		goto again
	}
	for i := 0; i < 300; i = x + bump() + i {
		fmt.Print(i, " ")
	}
	var held any = 5
	swap := func() int { held = 6; return 0 }
	fmt.Println(held.(int)+swap(), local)
}
