//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Loudest sets each row's sum of squares, and returns the row that has the most.
// The bugs are in this function.
func Loudest(table par.View2[float64], energies par.View1[float64]) int {
	rows, n := table.Extent(0), table.Extent(1)
	staging := par.NewView1[float64]("staging", n, par.PinnedSpace)
	buffer := par.NewView1[float64]("buffer", n)
	queues := par.PartitionSpace(1, 1)
	copier, adder := queues[0], queues[1]

	for row := range rows {
		for i := range n {
			staging.Set(i, table.At(row, i))
		}
		par.DeepCopyOn(copier, buffer, staging)
		par.ReduceInto("energy", par.Range(0, n).On(adder), par.Sum[float64](), energies.Element(row), func(i int, sum *float64) {
			*sum += buffer.At(i) * buffer.At(i)
		})
	}

	loudest := 0
	for row := range rows {
		if energies.At(row) > energies.At(loudest) {
			loudest = row
		}
	}
	return loudest
}

// main is for trying it out, on threads and on sim. Marking does not call it.
func main() {
	table := par.NewView2[float64]("table", 3, 4, par.HostSpace)
	for i := range 4 {
		table.Set(0, i, 1)
		table.Set(1, i, 3)
		table.Set(2, i, 2)
	}
	energies := par.NewView1[float64]("energies", 3, par.SharedSpace)
	fmt.Printf("got row %v, want 1\n", Loudest(table, energies))
}
