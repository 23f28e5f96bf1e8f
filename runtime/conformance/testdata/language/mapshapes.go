// Maps of each shape of key and element that the interpreter treats apart, and of those that only look alike.
package main

import (
	"fmt"
	"math"
)

type (
	pair   struct{ a, b int }
	halves struct{ a, b int32 }
	padded struct {
		a int8
		b int64
	}
)

func use[K comparable, E any](keys []K, elements ...E) {
	table := map[K]E{}
	for i, key := range keys {
		table[key] = elements[i%len(elements)]
	}
	delete(table, keys[0])
	absent, found := table[keys[0]]
	visited := 0
	for key := range table {
		if _, ok := table[key]; ok {
			visited++
		}
	}
	fmt.Printf("%T %v %v %v %v %v\n", table, table, absent, found, table[keys[1]], visited)
}

func withEach[K comparable](keys ...K) {
	use(keys, 1.5, -2)
	use(keys, true, false)
	use(keys, struct{}{})
	use(keys, "a", "")
	use(keys, []int{1}, nil)
	use(keys, map[int]int{1: 2}, nil)
	use(keys, halves{1, 2})
	use[K, any](keys, 1, "b")
}

func main() {
	withEach(1, -1, 1<<40, -1)
	withEach[int8](1, -1, 7)
	withEach('a', 'é', -5)
	withEach("", "x", "xy", "x")
	withEach(pair{1, 2}, pair{2, 1}, pair{2, 1})
	withEach([2]int32{1, 2}, [2]int32{2, 1})
	withEach(padded{1, 2}, padded{2, 1}, padded{2, 1})
	withEach(1, 0, math.Copysign(0, -1))

	many := map[pair]int{}
	for i := range 1000 {
		many[pair{i % 30, i % 7}]++
	}
	fmt.Println(len(many), many[pair{3, 3}])
	defer func() { fmt.Println(recover()) }()
	var none map[int]int
	none[1] = none[2]
}
