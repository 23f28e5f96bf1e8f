//go:build ignore

package main

import "stride/runtime/par"

// Loudest sets each row's sum of squares, and returns the row that has the most.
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
		adder.Fence() // the last row's kernel reads buffer
		par.DeepCopyOn(copier, buffer, staging)
		copier.Fence() // the kernel needs buffer, and the next row will overwrite staging
		par.ReduceInto("energy", par.Range(0, n).On(adder), par.Sum[float64](), energies.Element(row), func(i int, sum *float64) {
			*sum += buffer.At(i) * buffer.At(i)
		})
	}
	adder.Fence() // the host is about to read energies

	loudest := 0
	for row := range rows {
		if energies.At(row) > energies.At(loudest) {
			loudest = row
		}
	}
	return loudest
}
