// Mirrors, copies and memory spaces.
package main

import (
	"fmt"

	"stride/runtime/par"
)

// rows closes the gaps in a View first, since one that has any cannot be copied from a GPU to the host.
func rows[T any](v par.View2[T]) (all [][]T) {
	if !v.IsContiguous() {
		compact := par.NewView2[T]("compact", v.Extent(0), v.Extent(1))
		par.DeepCopy(compact, v)
		v = compact
	}
	host := v.MirrorViewAndCopy()
	for i := range v.Extent(0) {
		all = append(all, nil)
		for j := range v.Extent(1) {
			all[i] = append(all[i], host.At(i, j))
		}
	}
	return all
}

func main() {
	layout := chosenLayout()
	a := par.NewView2[float64]("a", 2, 3, layout, par.DeviceSpace)
	host := a.Mirror()
	for n := range 6 {
		host.Set(n/3, n%3, float64(n)+0.5)
	}
	expect("a mirror is new", []any{host.Label(), host.Layout(), host.Space(), rows(a)}, []any{"a_mirror", layout, par.HostSpace, "[[0 0 0] [0 0 0]]"})
	par.DeepCopy(a, host)
	const numbers = "[[0.5 1.5 2.5] [3.5 4.5 5.5]]"
	expect("copied", rows(a), numbers)
	expect("a host View is its own mirror View", host.MirrorView().Label(), "a_mirror")
	unfilled := 0.0
	if par.Space() != "sim" { // which takes this for a forgotten copy
		unfilled = a.Const().Mirror().At(1, 1)
	}
	expect("a const View's mirrors", []float64{unfilled, a.Const().MirrorViewAndCopy(par.HostSpace).At(1, 1)}, "[0 4.5]")

	for _, option := range []par.Option{par.LayoutLeft, par.LayoutRight, par.Strides(9, 2), par.SharedSpace, par.PinnedSpace} {
		b := par.NewView2[float64]("b", 2, 3, option)
		par.DeepCopy(b, a.Const())
		expect("into another arrangement", rows(b), numbers)
	}
	expect("reach", []bool{par.SharedSpace.AccessibleFromHost(), par.PinnedSpace.AccessibleFromKernels()}, "[true true]")

	whole, single := par.NewView2[int8]("whole", 2, 3), par.NewView2[float32]("single", 2, 3, layout)
	par.ConvertCopy(whole, a)
	par.ConvertCopy(single, whole.Const())
	expect("converted", rows(single), "[[0 1 2] [3 4 5]]")
	par.ConvertCopy(single.Subview1(par.All, 0), a.Subview1(0, par.Pair(1, 3)))
	expect("converted a column", rows(single), "[[1.5 1 2] [2.5 4 5]]")

	par.DeepCopy(whole.Subview2(par.All, par.Pair(1, 3)), whole.Subview2(par.All, par.Pair(0, 2)))
	expect("overlapping", rows(whole), "[[0 0 1] [3 3 4]]")
	par.ConvertCopy(single.Subview1(0, par.Pair(1, 3)), single.Subview1(0, par.Pair(0, 2)))
	expect("overlapping and converted", rows(single), "[[1.5 1.5 1] [2.5 4 5]]")

	par.Fill(par.NewAtomicView2(whole), 7)
	par.Fill(whole.Subview1(par.All, 1), -1)
	expect("filled", rows(whole), "[[7 -1 7] [7 -1 7]]")

	type pair struct {
		key   int16
		value float32
	}
	pairs, one := par.NewView2[pair]("pairs", 2, 2, layout), par.NewView0[pair]("one")
	par.Fill(one, pair{1, 2.5})
	par.DeepCopy(pairs.Subview0(1, 0), one)
	expect("structs and rank 0", rows(pairs), "[[{0 0} {0 0}] [{1 2.5} {0 0}]]")

	parts := par.PartitionSpace(1, 2)
	out := par.NewView2[int]("out", 2, 4, layout)
	for k, instance := range parts {
		own := par.NewView1[int]("own", 4)
		par.For("write", par.Range(0, 4).On(instance), func(i int) { own.Set(i, i+10*k) })
		par.DeepCopyOn(instance, out.Subview1(k, par.All), own)
	}
	parts[0].Fence()
	par.Fence()
	expect("instances", rows(out), "[[0 1 2 3] [10 11 12 13]]")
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
