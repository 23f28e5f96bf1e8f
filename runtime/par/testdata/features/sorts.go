// Sorts with many ties, of keys of every kind, on either side of a power of two.
package main

import (
	"fmt"
	"math"

	"stride/runtime/par"
)

func main() {
	counts := []int{0, 1, 2, 33}
	if par.Compiled() {
		counts = append(counts, 255, 1024, 4097, 2*par.Concurrency()+70_001)
	}
	for _, n := range counts {
		withTies[int8](n, -5, 5)
		withTies[uint64](n, 1<<63-50, 1<<63+50)
		withTies[float32](n, -1e-42, 1e-42)
	}

	values := []float64{3, math.Inf(1), 0, math.NaN(), -2.5, math.Copysign(0, -1), math.Inf(-1), -math.NaN(), 5e-324, 3}
	host := par.NewUnmanaged1(values, len(values))
	v := host.MirrorViewAndCopy(par.DeviceSpace)
	par.Sort(v)
	par.DeepCopy(host, v)
	expect("special numbers", values, "[NaN NaN -Inf -2.5 -0 0 5e-324 3 3 +Inf]")
}

// withTies sorts each key's first place with it. Those of equal keys must stay in order, so none can be there twice.
func withTies[K par.Real](n int, low, high K) {
	table, places := par.NewView2[K]("table", n, 3, chosenLayout()), par.NewView1[[3]int32]("places", n)
	given, keys, alone := table.Subview1(par.All, 0), table.Subview1(par.All, 1), table.Subview1(par.All, 2)
	par.FillRandom(given, par.NewRandomPool(1, 1), low, high)
	par.DeepCopy(keys, given)
	par.DeepCopy(alone, given)
	number(places)
	par.SortByKey(keys, places)
	par.Sort(alone)
	wrong := par.ReduceWith("check", n, par.FirstLoc(), func(i int, first *int) {
		key, place := keys.At(i), places.At(i)
		right := key == alone.At(i) && key == given.At(int(place[0])) && place[2] == -place[0]
		if !right || i > 0 && (keys.At(i-1) > key || same(keys.At(i-1), key) && places.At(i - 1)[0] >= place[0]) {
			*first = min(*first, i)
		}
	})
	if wrong != par.NoLoc {
		fmt.Println("WRONG:", n, "keys from", low, "are out of order at", wrong)
	}
}

// same tells -0 from 0, as a sort does.
func same[K par.Real](a, b K) bool {
	return a == b && math.Signbit(float64(a)) == math.Signbit(float64(b))
}

func number(places par.View1[[3]int32]) {
	par.For("number", places.Size(), func(i int) { places.Set(i, [3]int32{int32(i), 0, int32(-i)}) })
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
