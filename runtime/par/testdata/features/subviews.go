// Subviews, on the host and in kernels.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	layout := chosenLayout()
	cube := par.NewView3[int]("cube", 4, 5, 6, layout)
	par.For("number", par.MDRange([3]int{}, [3]int{4, 5, 6}), func(x [3]int) { cube.Set(x[0], x[1], x[2], 100*x[0]+10*x[1]+x[2]) })

	host := cube.MirrorViewAndCopy()
	block, plane := parts(cube)
	hostBlock, hostPlane := parts(host)
	expect("nested", []any{hostBlock.At(0, 0, 0), hostPlane.At(2, 1), plane.Size(), plane.Label(), plane.IsContiguous()}, "[120 244 6 cube false]")
	expect("one element", cube.Subview0(3, 2, 1).MirrorViewAndCopy().At(), 321)
	expect("const", host.Const().Subview1(2, par.All, 4).At(3), 234)
	expect("empty", cube.Subview2(par.Pair(4, 4), par.All, 5).Size(), 0)
	kept := func(l par.Layout) bool { return l == layout }
	left := layout == par.LayoutLeft
	expect("layouts", []bool{kept(cube.Subview1(par.All, 0, 0).Layout()), kept(cube.Subview1(0, 0, par.All).Layout()), kept(block.Layout())},
		[]bool{left, !left, false})

	expect("captured", par.Reduce("plane", 3, func(i int, sum *int) { *sum += plane.At(i, 0) + plane.At(i, 1) }), 1401)
	expect("in a kernel", par.Reduce("lines", 4, func(i int, total *int) {
		slab := cube.Const().Subview2(i, par.All, par.All)
		*total += sum(slab.Subview1(par.Pair(0, i), 5)) + sum(slab.Subview1(4, par.All))
	}), 6090)

	par.For("write through", 4, func(i int) {
		line := cube.Subview1(i, i, par.Pair(1, 3))
		for k := range line.Extent(0) {
			line.Set(k, -1)
		}
		cube.Subview0(i, 4, 5).Set(-2)
	})
	par.DeepCopy(host, cube)
	expect("written", []int{host.At(2, 2, 0), host.At(2, 2, 1), hostBlock.At(1, 0, 2), host.At(2, 2, 3), host.At(0, 4, 5)}, []int{220, -1, -1, 223, -2})

	// Two captured Views that overlap must see each other's writes.
	line := par.NewView1[int]("line", 41)
	before, after := line.Subview1(par.Pair(0, 40)), line.Subview1(par.Pair(1, 41))
	par.For("carry", 1, func(int) {
		for k := range 40 {
			after.Set(k, before.At(k)+1)
		}
	})
	expect("overlapping", line.MirrorViewAndCopy().At(40), 40)

	six := par.NewView6[int8]("six", 2, 2, 3, 2, 2, 2, layout)
	par.For("six", 2, func(i int) { six.Subview4(i, par.All, par.Pair(1, 3), par.All, 1, par.All).Set(1, 1, 0, 1, int8(i+1)) })
	hostSix := six.MirrorViewAndCopy()
	expect("rank 6", []int8{hostSix.At(0, 1, 2, 0, 1, 1), hostSix.At(1, 1, 2, 0, 1, 1)}, "[1 2]")

	// A subview keeps its parent's memory through the collections that later Views cause.
	tail := lastRow(layout)
	for range 3 {
		par.NewView1[uint8]("churn", 20<<20, par.WithoutInitializing)
	}
	expect("outlives its parent", tail.Subview0(299).MirrorViewAndCopy().At(), 9)
}

func parts(cube par.View3[int]) (block par.View3[int], plane par.View2[int]) {
	block = cube.Subview3(par.Pair(1, 3), par.Pair(2, 5), par.All)
	return block, block.Subview2(1, par.All, par.Pair(3, 5))
}

func lastRow(layout par.Layout) par.View1[int] {
	parent := par.NewView2[int]("parent", 300, 300, layout)
	par.Fill(parent.Subview0(299, 299), 9)
	return parent.Subview1(299, par.All)
}

func sum(v par.ConstView1[int]) (total int) {
	for i := range v.Extent(0) {
		total += v.At(i)
	}
	return total
}

func expect(what string, got, want any) {
	if fmt.Println(what, got); fmt.Sprint(got) != fmt.Sprint(want) {
		fmt.Println("WRONG: want", want)
	}
}

func chosenLayout() par.Layout {
	if par.StringParam("layout", "right") == "left" {
		return par.LayoutLeft
	}
	return par.LayoutRight
}
