// Atomic operations, on elements that all iterations share.
package main

import (
	"fmt"
	"math"

	"stride/runtime/par"
)

func addUp[T par.Real](layout par.Layout) []T {
	v := par.NewView2[T]("v", 2, 2, layout)
	v.Set(1, 0, 100)
	par.For("contend", 2000, func(i int) {
		par.AtomicAdd(v.Element(0, 0), 3)
		par.AtomicSub(v.Element(0, 1), 1)
		par.AtomicMin(v.Element(1, 0), T(i%50+7))
		par.AtomicMax(v.Element(1, 1), T(i%50))
	})
	return []T{v.At(0, 0), v.At(0, 1), v.At(1, 0), v.At(1, 1)}
}

func main() {
	layout := chosenLayout()
	expect("int", addUp[int](layout), "[6000 -2000 7 49]")
	expect("uint32", addUp[uint32](layout), "[6000 4294965296 7 49]")
	expect("int16", addUp[int16](layout), "[6000 -2000 7 49]")
	expect("uint8", addUp[uint8](layout), "[112 48 7 49]")
	expect("float32", addUp[float32](layout), "[6000 -2000 7 49]")
	expect("float64", addUp[float64](layout), "[6000 -2000 7 49]")

	cells := []int{1, 1 << 40, -1, 0, 5, 1000, 0, -1, 0, 0}
	v := par.NewUnmanaged1(cells, len(cells))
	winners, exchanged := par.Reduce2("others", 32, par.Sum[int](), par.Sum[int](), func(i int, winners, exchanged *int) {
		par.AtomicMul(v.Element(0), 2)
		par.AtomicDiv(v.Element(1), 2)
		par.AtomicAnd(v.Element(2), ^(1 << i))
		par.AtomicOr(v.Element(3), 1<<i)
		par.AtomicXor(v.Element(4), 1<<i)
		par.AtomicMod(v.Element(5), 7)
		par.AtomicUpdate(v.Element(6), func(old int) int { return old + i })
		if par.AtomicCompareExchange(v.Element(7), -1, 9) == -1 {
			*winners++
		}
		par.AtomicStore(v.Element(8), par.AtomicLoad(v.Element(7)))
		*exchanged += par.AtomicExchange(v.Element(9), i)
	})
	expect("others", cells[:9], []int{1 << 32, 1 << 8, -1 << 32, 1<<32 - 1, 1<<32 - 6, 6, 496, 9, 9})
	expect("one winner, and no value lost", []int{winners, exchanged + cells[9]}, "[1 496]")

	next := par.NewView0[int]("next")
	expect("old values", par.Reduce("tickets", 100, func(_ int, u *int) { *u += par.AtomicAdd(next, 1) }), 4950)

	nan := par.NewView0[float64]("nan")
	nan.Set(math.NaN())
	par.For("ends with NaN", 4, func(int) { par.AtomicAdd(nan, 1) })
	expect("on the host", []float64{par.AtomicExchange(nan, 2), par.AtomicAdd(nan, 1), nan.At()}, "[NaN 2 3]")
}

func expect(what string, got, want any) {
	if fmt.Println(what, got); fmt.Sprint(got) != fmt.Sprint(want) {
		panic(fmt.Sprint(what, ": want ", want))
	}
}

func chosenLayout() par.Layout {
	if par.StringParam("layout", "right") == "left" {
		return par.LayoutLeft
	}
	return par.LayoutRight
}
