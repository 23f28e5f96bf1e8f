// Atomic operations, on elements that all iterations share.
package main

import (
	"fmt"
	"math"

	"stride/runtime/par"
)

// addUp has its elements side by side, so that narrow ones share a word.
func addUp[T par.Real](layout par.Layout) []T {
	v := par.NewView2[T]("v", 2, 3, layout)
	par.Fill(v.Subview0(1, 0), 100)
	winners := par.Reduce("contend", 2000, func(i int, winners *T) {
		par.AtomicAdd(v.Element(0, 0), 3)
		par.AtomicSub(v.Element(0, 1), 1)
		par.AtomicMin(v.Element(1, 0), T(i%50+7))
		par.AtomicMax(v.Element(1, 1), T(i%50))
		if par.AtomicCompareExchange(v.Element(0, 2), 0, 9) == 0 {
			*winners++
		}
		if par.AtomicExchange(v.Element(1, 2), 5) == 0 {
			*winners++
		}
	})
	h := v.MirrorViewAndCopy()
	return []T{h.At(0, 0), h.At(0, 1), h.At(1, 0), h.At(1, 1), h.At(0, 2), h.At(1, 2), winners}
}

// signs has the operations for which it matters whether the top bit is a sign.
func signs[T par.Integer]() []T {
	v := par.NewView1[T]("v", 5)
	par.Fill(v, 5)
	par.For("signs", 67, func(i int) {
		par.AtomicMin(v.Element(0), T(i-20))
		par.AtomicMax(v.Element(1), T(i-20))
		par.AtomicAnd(v.Element(2), ^T(i&3))
		par.AtomicOr(v.Element(3), T(-i&^7))
		par.AtomicXor(v.Element(4), T(-i))
	})
	h := v.MirrorViewAndCopy()
	return []T{h.At(0), h.At(1), h.At(2), h.At(3), h.At(4)}
}

func main() {
	layout := chosenLayout()
	expect("int", addUp[int](layout), "[6000 -2000 7 49 9 5 2]")
	expect("uint32", addUp[uint32](layout), "[6000 4294965296 7 49 9 5 2]")
	expect("int16", addUp[int16](layout), "[6000 -2000 7 49 9 5 2]")
	expect("uint8", addUp[uint8](layout), "[112 48 7 49 9 5 2]")
	expect("float32", addUp[float32](layout), "[6000 -2000 7 49 9 5 2]")
	expect("float64", addUp[float64](layout), "[6000 -2000 7 49 9 5 2]")
	expect("int8", signs[int8](), "[-20 46 4 -3 4]")
	expect("uint16", signs[uint16](), "[0 65535 4 65533 4]")
	expect("int32", signs[int32](), "[-20 46 4 -3 4]")
	expect("uint64", signs[uint64](), "[0 18446744073709551615 4 18446744073709551613 4]")

	cells := []int{1, 1 << 40, -1, 0, 5, 1000, 0, -1, 0, 0}
	host := par.NewUnmanaged1(cells, len(cells))
	v := host.MirrorViewAndCopy(par.DeviceSpace)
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
	par.DeepCopy(host, v)
	expect("others", cells[:9], []int{1 << 32, 1 << 8, -1 << 32, 1<<32 - 1, 1<<32 - 6, 6, 496, 9, 9})
	expect("one winner, and no value lost", []int{winners, exchanged + cells[9]}, "[1 496]")

	next := par.NewView0[int]("next")
	expect("old values", par.Reduce("tickets", 100, func(_ int, u *int) { *u += par.AtomicAdd(next, 1) }), 4950)

	nan := par.NewView0[float64]("nan")
	par.Fill(nan, math.NaN())
	par.For("ends with NaN", 4, func(int) { par.AtomicAdd(nan, 1) })
	own := nan.MirrorViewAndCopy()
	expect("on the host", []float64{par.AtomicExchange(own, 2), par.AtomicAdd(own, 1), own.At()}, "[NaN 2 3]")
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
