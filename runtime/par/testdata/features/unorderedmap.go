// UnorderedMap: filling past the capacity, rehashing, erasing and keys of several ints.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func check(what string, ok bool) {
	if !ok {
		fmt.Println("WRONG:", what)
	}
}

type particle struct {
	id   int32
	mass float64
}

func main() {
	const n = 150
	m := par.NewUnorderedMap[int32, particle]("particles", 10)
	insert := func() int {
		return par.Reduce("insert", 2*n, func(i int, added *int) {
			if id := int32(i % n); m.Insert(id*7-500, particle{id, 0.5}).Success() {
				*added++
			}
		})
	}
	added := insert()
	check("a full map refuses", m.FailedInsert() && m.Size() == added)
	check("a new key fails", inKernel(func() bool { return m.Insert(1, particle{}).Failed() }))
	m.Rehash(n)
	added += insert()
	fmt.Println(added, m.Size(), m.Capacity(), m.FailedInsert())

	m.BeginErase()
	erased := par.Reduce("erase", 2*n, func(i int, update *int) {
		if i%3 == 0 && m.Erase(int32(i%n*7-500)) {
			*update++
		}
	})
	m.EndErase()
	left := par.Reduce("visit", m.Capacity(), func(index int, update *int) {
		if m.ValidAt(index) && m.KeyAt(index) == m.ValueAt(index).id*7-500 && m.Exists(m.KeyAt(index)) {
			*update++
		}
	})
	fmt.Println(erased, left, insert(), m.Size())
	m.Clear()
	check("Clear empties", m.Size() == 0)

	cells := par.NewUnorderedMap[[2]int, int]("cells", 12)
	set := par.NewUnorderedMap[uint8, struct{}]("set", 12)
	par.For("count", 120, func(i int) {
		par.AtomicAdd(cells.Element(cells.Insert([2]int{i % 3, i % 4}, 0).Index()), 1)
		set.Insert(uint8(i%5), struct{}{})
	})
	check("an old key exists", inKernel(func() bool { return set.Insert(4, struct{}{}).Existing() }))
	check("a key is found, and its reverse is not", inKernel(func() bool {
		index, _ := cells.Find([2]int{2, 3})
		return cells.ValueAt(index) == 10 && !cells.Exists([2]int{3, 2})
	}))
	fmt.Println(cells.Size(), set.Size())
}

// inKernel asks where the maps are, since host code cannot reach them on a GPU.
func inKernel(question func() bool) bool {
	return par.ReduceWith("ask", 1, par.LOr(), func(_ int, answer *bool) { *answer = question() || *answer })
}
