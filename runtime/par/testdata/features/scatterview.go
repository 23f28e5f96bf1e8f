// ScatterView's operations, on whole Views and on subviews.
package main

import (
	"fmt"
	"math"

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
	const n = 600
	bins := par.NewView2[int]("bins", 3, 4, chosenLayout())
	par.Fill(bins, 1)
	sums := par.NewScatterView(bins, par.ScatterSum)
	for round := range 2 {
		par.For("histogram", n, func(i int) {
			access := sums.Access()
			access.Element(i%3, i%4).Add(1)
			access.Element(0, 1).Add(2)
		})
		sums.Contribute(bins)
		sums.ResetExcept(bins)
		check("every update counts once", bins.MirrorViewAndCopy().At(2, 3) == 1+(round+1)*n/12)
	}
	other := par.NewView2[int]("other", 3, 4)
	par.Fill(other, 1000)
	sums.Contribute(other)
	fmt.Println(bins.MirrorViewAndCopy().At(0, 1), other.MirrorViewAndCopy().At(0, 1), other.MirrorViewAndCopy().At(2, 0))
	sums.ResetExcept(other)
	check("a reset wipes the target", bins.MirrorViewAndCopy().At(0, 1) == 0)

	table := par.NewView2[float64]("table", 3, 2, chosenLayout())
	row := func(r int) par.View1[float64] { return table.Subview1(r, par.All) }
	least := par.NewScatterView(row(0), par.ScatterMin)
	most := par.NewScatterView(row(1), par.ScatterMax)
	product := par.NewScatterView(row(2), par.ScatterProd)
	least.Reset()
	most.Reset()
	product.Reset()
	par.For("extremes", 20, func(i int) {
		least.Access().Element(i % 2).Min(float64(30 - i))
		most.Access().Element(i % 2).Max(float64(i - 30))
		product.Access().Element(i % 2).Mul(float64(2 + i%2))
	})
	least.Contribute(row(0))
	most.Contribute(row(1))
	product.Contribute(row(2))
	host := table.MirrorViewAndCopy()
	for r := range 3 {
		fmt.Println(host.At(r, 0), host.At(r, 1))
	}

	distances := par.NewView1[float32]("distances", 1100)
	par.Fill(distances, float32(math.Inf(1)))
	nearest := par.NewScatterView(distances, par.ScatterMin)
	par.For("nearest", 10, func(i int) { nearest.Access().Element(1090 + i).Min(float32(i)) })
	nearest.Contribute(distances)
	found := distances.MirrorViewAndCopy()
	check("an element with no update is as it was", math.IsInf(float64(found.At(0)), 1) && found.At(1099) == 9)
}
