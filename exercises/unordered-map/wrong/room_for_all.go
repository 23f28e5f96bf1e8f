//go:build ignore

// Right, in many times the memory.
//
// want 90 "capacity"
package main

import "stride/runtime/par"

func Tally(ids par.View1[int]) par.UnorderedMap[int, int] {
	m := par.NewUnorderedMap[int, int]("tally", ids.Size())
	for {
		par.For("insert", ids.Size(), func(i int) { m.Insert(ids.At(i), 0) })
		if !m.FailedInsert() {
			break
		}
		m.Rehash(2 * m.Capacity())
	}
	par.For("count", ids.Size(), func(i int) {
		index, _ := m.Find(ids.At(i))
		par.AtomicAdd(m.Element(index), 1)
	})
	return m
}
