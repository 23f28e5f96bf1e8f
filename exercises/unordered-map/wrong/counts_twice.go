//go:build ignore

// cause: The hits that were counted before the map grew are counted again after it.
package main

import "stride/runtime/par"

func Tally(ids par.View1[int]) par.UnorderedMap[int, int] {
	m := par.NewUnorderedMap[int, int]("tally", 100)
	for {
		par.For("count", ids.Size(), func(i int) {
			if result := m.Insert(ids.At(i), 0); !result.Failed() {
				par.AtomicAdd(m.Element(result.Index()), 1)
			}
		})
		if !m.FailedInsert() {
			return m
		}
		m.Rehash(2 * m.Capacity())
	}
}
