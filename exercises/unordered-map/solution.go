//go:build ignore

package main

import "stride/runtime/par"

// Tally maps each different id to the number of times that it occurs.
func Tally(ids par.View1[int]) par.UnorderedMap[int, int] {
	m := par.NewUnorderedMap[int, int]("tally", 100)
	// Inserting a key twice does no harm, so this launch can be repeated. Counting could not be.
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
