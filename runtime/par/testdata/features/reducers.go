// Reductions and scans.
package main

import (
	"fmt"
	"math"

	"stride/runtime/par"
)

type found = par.ValLoc[int]

func main() {
	grid := par.NewView2[int]("grid", 3, 10, chosenLayout())
	v := grid.Subview1(1, par.All)
	par.DeepCopy(v, par.NewUnmanaged1([]int{3, -4, 9, 1, 2, -1, 9, -4, 5, 1}, 10).MirrorViewAndCopy(par.DeviceSpace))
	builtIn(v, v.Size())
	located(v, v.Size())
	composed(v, v.Size())
	scans(v, v.Size())
}

func builtIn(v par.View1[int], n int) {
	expect("Reduce", par.Reduce("sum", n, func(i int, u *int) { *u += v.At(i) }), 21)
	expect("Sum", par.ReduceWith("sum", n, par.Sum[complex128](), func(i int, u *complex128) { *u += complex(float64(v.At(i)), 1) }), 21+10i)
	expect("Prod", par.ReduceWith("prod", n, par.Prod[float64](), func(i int, u *float64) { *u *= float64(v.At(i)) }), -38880)
	least := func(i int, u *float32) { *u = min(*u, float32(v.At(i))) }
	expect("Min", par.ReduceWith("min", n, par.Min[float32](), least), -4)
	expect("Min of none", par.ReduceWith("min", 0, par.Min[float32](), least), float32(math.MaxFloat32))
	greatest := func(i int, u *int8) { *u = max(*u, int8(v.At(i))-20) }
	expect("Max", par.ReduceWith("max", n, par.Max[int8](), greatest), -11)
	expect("Max of none", par.ReduceWith("max", 0, par.Max[int8](), greatest), -128)
	expect("MinMax", par.ReduceWith("both", n, par.MinMax[int](), func(i int, u *par.Extremes[int]) {
		u.Min, u.Max = min(u.Min, v.At(i)), max(u.Max, v.At(i))
	}), "{-4 9}")
	for _, x := range []int{5, 6} {
		expect("LAnd", par.ReduceWith("all", n, par.LAnd(), func(i int, u *bool) { *u = *u && v.At(i) != x }), x == 6)
		expect("LOr", par.ReduceWith("any", n, par.LOr(), func(i int, u *bool) { *u = *u || v.At(i) == x }), x == 5)
	}
	expect("BAnd", par.ReduceWith("and", n, par.BAnd[uint16](), func(i int, u *uint16) { *u &= ^(1 << i) }), 0xfc00)
	expect("BOr", par.ReduceWith("or", n, par.BOr[int](), func(i int, u *int) { *u |= 1 << i }), 0x3ff)
}

func located(v par.View1[int], n int) {
	expect("MinLoc", par.ReduceWith("minloc", n, par.MinLoc[int](), func(i int, u *found) {
		if v.At(i) < u.Val {
			*u = found{Val: v.At(i), Loc: i}
		}
	}), "{-4 1}")
	expect("MaxLoc", par.ReduceWith("maxloc", n, par.MaxLoc[int](), func(i int, u *found) {
		if v.At(i) > u.Val {
			*u = found{Val: v.At(i), Loc: i}
		}
	}), "{9 2}")
	for k, reducer := range []par.Reducer[par.Extremes[found]]{par.MinMaxLoc[int](), par.MinMaxFirstLastLoc[int]()} {
		last := k == 1
		expect("both with locations", par.ReduceWith("minmaxloc", n, reducer, func(i int, u *par.Extremes[found]) {
			here := found{Val: v.At(i), Loc: i}
			if here.Val < u.Min.Val {
				u.Min = here
			}
			if here.Val > u.Max.Val || last && here.Val == u.Max.Val {
				u.Max = here
			}
		}), []string{"{{-4 1} {9 2}}", "{{-4 1} {9 6}}"}[k])
	}
	for k, wanted := range []int{1, 100} {
		first, last := par.Reduce2("find", n, par.FirstLoc(), par.LastLoc(), func(i int, first, last *int) {
			if v.At(i) == wanted {
				*first, *last = min(*first, i), max(*last, i)
			}
		})
		expect("FirstLoc and LastLoc", []int{first, last}, [][]int{{3, 9}, {par.NoLoc, math.MinInt}}[k])
	}
}

type mean struct{ sum, count float64 }

func composed(v par.View1[int], n int) {
	average := par.Reducer[mean]{
		Join:  func(a, b mean) mean { return mean{a.sum + b.sum, a.count + b.count} },
		Final: func(m mean) mean { return mean{m.sum / m.count, 1} },
	}
	expect("custom", par.ReduceWith("mean", n, average, func(i int, u *mean) { u.sum, u.count = u.sum+float64(v.At(i)), u.count+1 }), "{2.1 1}")
	a, b, c := par.Reduce3("three", n, par.Max[int](), par.LOr(), average, func(i int, a *int, b *bool, c *mean) {
		*a, *b, *c = max(*a, v.At(i)), *b || v.At(i) < 0, mean{c.sum + float64(i), c.count + 1}
	})
	expect("three results", []any{a, b, c}, "[9 true {4.5 1}]")
	for count, want := range []string{"[]", "[9]", "[9 1]", "[9 2 9]"} {
		expect("array", par.ReduceArray("array", n, par.Max[int](), count, func(i int, u par.View1[int]) {
			if k := u.Extent(0); k > 0 {
				u.Set(i%k, max(u.At(i%k), v.At(i)))
			}
		}), want)
	}
	results := par.NewView1[int]("results", 2)
	par.Fill(results, 1000)
	par.ReduceInto("into", par.Range(2, 5), par.Sum[int](), results.Element(1), func(i int, u *int) { *u += v.At(i) })
	expect("into a View", elements(results), "[1000 12]")
}

// digits joins in order, which a scan must keep.
type digits struct{ value, scale int }

func scans(v par.View1[int], n int) {
	exclusive, inclusive := par.NewView1[int]("exclusive", n), par.NewView1[int]("inclusive", n)
	for k, end := range []int{0, 1, 2, n} {
		expect("scan", par.Scan("scan", end, func(i int, u *int, final bool) {
			if final {
				exclusive.Set(i, *u)
			}
			if *u += v.At(i); final {
				inclusive.Set(i, *u)
			}
		}), []int{0, 3, -1, 21}[k])
	}
	expect("exclusive", elements(exclusive), "[0 3 -1 8 9 11 10 19 15 20]")
	expect("inclusive", elements(inclusive), "[3 -1 8 9 11 10 19 15 20 21]")

	join := func(a, b digits) digits { return digits{a.value*b.scale + b.value, a.scale * b.scale} }
	all := par.ScanWith("digits", par.Range(1, n), par.Reducer[digits]{Identity: digits{0, 1}, Join: join}, func(i int, u *digits, final bool) {
		if *u = join(*u, digits{i, 10}); final {
			inclusive.Set(i, u.value)
		}
	})
	after := elements(inclusive)
	expect("scan in order", []int{all.value, after[5], after[8]}, "[123456789 12345 12345678]")
}

func elements(v par.View1[int]) []int {
	all := make([]int, v.Size())
	par.DeepCopy(par.NewUnmanaged1(all, len(all)), v)
	return all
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
