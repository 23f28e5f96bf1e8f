// Random pools, FillRandom and sorting.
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

func chosenLayout() par.Layout {
	if par.StringParam("layout", "right") == "left" {
		return par.LayoutLeft
	}
	return par.LayoutRight
}

func main() {
	const n = 50
	pool := par.NewRandomPool(7, n)
	draws := par.NewView2[float64]("draws", n, 4, chosenLayout())
	for range 2 {
		par.For("draw", n, func(i int) {
			g := pool.GetStateAt(i)
			draws.Set(i, 0, g.Float64Range(-1, 1))
			draws.Set(i, 1, float64(g.IntRange(-3, 4)))
			draws.Set(i, 2, float64(g.Float32()))
			draws.Set(i, 3, g.Normal(10, 2))
			pool.FreeState(g)
		})
		last := draws.MirrorViewAndCopy().Subview1(n-1, par.All)
		fmt.Printf("%v %v %v %.8f\n", last.At(0), last.At(1), last.At(2), last.At(3))
	}

	shared := par.NewRandomPool(7, par.Auto)
	inRange := par.Reduce("any state", n, func(i int, update *int) {
		g := shared.GetState()
		if k := g.IntN(6); k >= 0 && k < 6 {
			*update++
		}
		shared.FreeState(g)
	})
	check("IntN keeps to its range", inRange == n)

	table := par.NewView2[int16]("table", n, 2, chosenLayout())
	par.FillRandom(table, shared, -20, 20)
	keys, values := table.Subview1(par.All, 0), table.Subview1(par.All, 1)
	dot := func() int {
		return par.Reduce("dot", n, func(i int, update *int) { *update += int(keys.At(i)) * int(values.At(i)) })
	}
	before := dot()
	par.SortByKey(keys, values)
	check("values move with their keys", dot() == before)

	par.FillRandom(draws, shared, 0, 1)
	par.Sort(draws.Subview1(par.All, 2))
	sorted, column := table.MirrorViewAndCopy(), draws.MirrorViewAndCopy().Subview1(par.All, 2)
	for i := 1; i < n; i++ {
		check("ascending", sorted.At(i-1, 0) <= sorted.At(i, 0) && column.At(i-1) < column.At(i))
	}
	fmt.Println(before, sorted.At(0, 0), sorted.At(0, 1), sorted.At(n-1, 0), column.At(0), column.At(n-1))
}
