//go:build ignore

// Iterations with the same id add to one value.
//
// want 70 "race"
package main

import "stride/runtime/par"

func Tally(ids par.View1[int]) par.UnorderedMap[int, int] {
	m := par.NewUnorderedMap[int, int]("tally", 100)
	for {
		par.For("insert", ids.Size(), func(i int) { m.Insert(ids.At(i), 0) })
		if !m.FailedInsert() {
			break
		}
		m.Rehash(2 * m.Capacity())
	}
	par.For("count", ids.Size(), func(i int) {
		index, _ := m.Find(ids.At(i))
		m.Element(index).Set(m.ValueAt(index) + 1)
	})
	return m
}
