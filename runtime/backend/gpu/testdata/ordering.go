// What a program must see of others' writes, where a GPU has no reason of its own to show them.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() { fmt.Println(staleAfterBarriers(), firstOfASlowScan()) }

// staleAfterBarriers counts wrong rounds. There are enough for the kernel to be compiled again, as a hot one.
func staleAfterBarriers() (wrong int) {
	x, y := par.NewView1[int]("x", 64), par.NewView1[int]("y", 64)
	for range 1500 {
		par.For("neighbours", par.TeamPolicy(1, 64), func(team par.Team) {
			rank := team.TeamRank()
			before := x.At(rank ^ 32)
			if team.Barrier(); rank < 32 {
				x.Set(rank, x.At(rank)+1)
			}
			team.Barrier()
			y.Set(rank, x.At(rank^32)-before)
		})
		if par.Reduce("sum", 64, func(i int, sum *int) { *sum += y.At(i) }) != 32 {
			wrong++
		}
	}
	return wrong
}

// firstOfASlowScan is 1, if the scan has waited for its first block and not only for its last.
func firstOfASlowScan() float64 {
	const n = 1 << 18
	out := par.NewView1[float64]("out", n, par.PinnedSpace)
	par.Scan("slow start", n, func(i int, sum *float64, final bool) {
		if *sum++; final {
			value := *sum
			for k := 0; i == 0 && k < 5_000_000; k++ {
				value = (value + 1) / 2
			}
			out.Set(i, value)
		}
	})
	return out.At(0)
}
