// Each kernel has one access pattern, in straight-line code, so that a profiler and the simulated GPU count the same requests.
package main

import (
	"fmt"

	"stride/runtime/par"
)

const n, side = 8192, 128

func main() {
	vectors()
	matrices()
	teams()
	par.Fence()
	fmt.Println("done")
}

func vectors() {
	x, y := par.NewView1[float64]("x", 32*n), par.NewView1[float64]("y", 32*n)
	par.For("unit stride", n, func(i int) { y.Set(i, x.At(i)) })
	par.For("stride 2", n, func(i int) { y.Set(i, x.At(2*i)) })
	par.For("stride 3", n, func(i int) { y.Set(3*i, x.At(3*i)) })
	par.For("stride 32", n, func(i int) { y.Set(32*i, x.At(32*i)) })
	par.For("misaligned", n, func(i int) { y.Set(i+2, x.At(i+1)) })
	par.For("range from 3", par.Range(3, n), func(i int) { y.Set(i, x.At(i)) })
	par.For("reversed", n, func(i int) { y.Set(i, x.At(n-1-i)) })
	par.For("broadcast", n, func(i int) { y.Set(i, x.At(i/32)) })
	par.For("every third lane", n, func(i int) {
		if i%3 == 0 {
			y.Set(i, x.At(i))
		}
	})

	where := par.NewView1[int32]("where", n)
	host := where.MirrorView()
	for i := range n {
		host.Set(i, int32(i/128*128+i*i*31%127))
	}
	par.DeepCopy(where, host)
	par.For("gather", n, func(i int) { y.Set(i, x.At(int(where.At(i)))) })

	singles, halves := par.NewView1[float32]("singles", n), par.NewView1[float32]("halves", n)
	par.For("float32", n, func(i int) { halves.Set(i, singles.At(i)/2) })
	bytes, flags := par.NewView1[uint8]("bytes", n), par.NewView1[uint8]("flags", n)
	par.For("uint8", n, func(i int) { flags.Set(i, bytes.At(i)&1) })
}

func matrices() {
	sums := par.NewView1[float64]("sums", n)
	left, right := par.NewView2[float64]("left", n, 16, par.LayoutLeft), par.NewView2[float64]("right", n, 16, par.LayoutRight)
	par.For("rows, LayoutLeft", n, func(i int) { sums.Set(i, left.At(i, 0)+left.At(i, 5)+left.At(i, 10)) })
	par.For("rows, LayoutRight", n, func(i int) { sums.Set(i, right.At(i, 0)+right.At(i, 5)+right.At(i, 10)) })

	a, b := par.NewView2[float64]("a", side, side), par.NewView2[float64]("b", side, side)
	square := par.MDRange([2]int{0, 0}, [2]int{side, side})
	par.For("MDRange", square, func(at [2]int) { b.Set(at[0], at[1], a.At(at[0], at[1])) })
	par.For("MDRange, transposing", square, func(at [2]int) { b.Set(at[0], at[1], a.At(at[1], at[0])) })
	par.For("MDRange, 8 x 8 tiles, IterateRight", square.Tiles(8, 8).Order(par.IterateRight, par.IterateRight), func(at [2]int) {
		b.Set(at[0], at[1], a.At(at[0], at[1]))
	})
	par.For("MDRange, interior", par.MDRange([2]int{1, 1}, [2]int{side - 1, side - 1}), func(at [2]int) {
		b.Set(at[0], at[1], a.At(at[0]-1, at[1]+1))
	})
}

func teams() {
	a, b := par.NewView2[float64]("a", side, side, par.LayoutRight), par.NewView2[float64]("b", side, side, par.LayoutLeft)
	par.For("team", par.TeamPolicy(side, par.Auto), func(team par.Team) {
		row := team.LeagueRank()
		par.NestedFor(par.TeamThreadRange(team, side), func(j int) { b.Set(row, j, a.At(row, j)) })
	})
	par.For("team and vector", par.TeamPolicy(side/16, par.Auto).VectorLength(8), func(team par.Team) {
		par.NestedFor(par.TeamThreadRange(team, 16), func(k int) {
			row := 16*team.LeagueRank() + k
			par.NestedFor(par.ThreadVectorRange(team, 20), func(j int) { b.Set(row, j, a.At(row, j)) })
		})
	})
}
