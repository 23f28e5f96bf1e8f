//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Tally maps each different id to the number of times that it occurs.
func Tally(ids par.View1[int]) par.UnorderedMap[int, int] {
	m := par.NewUnorderedMap[int, int]("tally", 100)
	// Your code goes here.
	return m
}

// main is for trying Tally out, on threads and on sim. Marking does not call it.
func main() {
	const hits, different, step = 900, 300, 1_000_000_007
	ids := par.NewView1[int]("ids", hits)
	par.For("hits", hits, func(i int) { ids.Set(i, i%different*step) })

	m := Tally(ids)
	total := par.Reduce("total", m.Capacity(), func(index int, sum *int) {
		if m.ValidAt(index) {
			*sum += m.ValueAt(index)
		}
	})
	fmt.Printf("entries: got %v, want %v\n", m.Size(), different)
	fmt.Printf("hits counted: got %v, want %v\n", total, hits)
}
