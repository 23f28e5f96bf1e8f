// Copies and fills with gaps and overlaps, the order of an instance's work, and memory that both processors reach.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	layout := chosenLayout()
	strided("1 byte", layout, func(k int) uint8 { return uint8(k) })
	strided("2 bytes", layout, func(k int) int16 { return int16(-k) })
	strided("3 bytes", layout, func(k int) [3]uint8 { return [3]uint8{uint8(k), uint8(k >> 8), 7} })
	strided("4 bytes", layout, func(k int) float32 { return float32(k) + 0.5 })
	strided("8 bytes", layout, func(k int) int { return k<<32 + 1 })
	strided("24 bytes", layout, func(k int) [3]float64 { return [3]float64{float64(k), -1, 0.25} })
	shifts()
	instances()
	reachedByBoth(par.SharedSpace, layout)
	reachedByBoth(par.PinnedSpace, layout)
	recycled()
}

// strided does the same to a View and, with loops on the host, to its model.
func strided[T comparable](what string, layout par.Layout, value func(k int) T) {
	n := 4
	if par.Compiled() {
		n = 37
	}
	model := par.NewView3[T]("model", n, 3, n, layout, par.HostSpace)
	each := func(rows, columns int, visit func(i, j int)) {
		for e := range rows * columns {
			visit(e/columns, e%columns)
		}
	}
	each(n, 3*n, func(i, j int) { model.Set(i, j%3, j/3, value(3*n*i+j)) })
	v := model.Mirror(par.DeviceSpace)
	par.DeepCopy(v, model)
	agree := func(step string) {
		got, wrong := v.MirrorViewAndCopy(), 0
		each(n, 3*n, func(i, j int) {
			if got.At(i, j%3, j/3) != model.At(i, j%3, j/3) {
				wrong++
			}
		})
		expect(what+", "+step+", wrong elements", wrong, 0)
	}

	for _, other := range []par.Option{par.LayoutLeft, par.LayoutRight, par.Strides(3, 3*n+1)} {
		plane := par.NewView2[T]("plane", n-1, n, other)
		par.DeepCopy(plane, v.Subview2(par.Pair(1, n), 0, par.All))
		par.DeepCopy(v.Subview2(par.Pair(0, n-1), 2, par.All), plane)
		each(n-1, n, func(i, j int) { model.Set(i, 2, j, model.At(i+1, 0, j)) })
		agree("out and back")
		par.Fill(v.Subview2(par.All, 2, par.Pair(1, n)), value(9))
		each(n, n-1, func(i, j int) { model.Set(i, 2, j+1, value(9)) })
	}
	par.DeepCopy(v.Subview3(par.Pair(1, n), par.All, par.Pair(1, n)), v.Subview3(par.Pair(0, n-1), par.All, par.Pair(0, n-1)))
	each(n-1, 3*(n-1), func(i, j int) { model.Set(n-1-i, j%3, j/3+1, model.At(n-2-i, j%3, j/3)) })
	agree("filled and overlapping")
	par.Fill(v, value(200))
	par.Fill(model, value(200))
	agree("all filled")
}

// shifts moves a contiguous View onto itself, further than one block of a GPU reaches.
func shifts() {
	n := 50
	if par.Compiled() {
		n = 3*par.Concurrency() + 1001
	}
	v := par.NewView1[int32]("v", n+1)
	low, high := v.Subview1(par.Pair(0, n)), v.Subview1(par.Pair(1, n+1))
	for _, by := range []int{1, -1} {
		par.For("number", n+1, func(i int) { v.Set(i, int32(i)) })
		par.DeepCopy(high, low)
		moved := high
		expect("shifted, wrong elements", par.Reduce("check", n, func(i int, wrong *int) {
			if int(moved.At(i)) != i+(1-by)/2 {
				*wrong++
			}
		}), 0)
		low, high = high, low
	}
}

// instances keeps several queues full of steps that each need the last, with no fence until the end.
func instances() {
	n, rounds := 20, 3
	if par.Compiled() {
		n, rounds = 100_003, 20
	}
	parts := append(par.PartitionSpace(1, 1, 2), par.Instance{})
	a, b := par.NewView2[int]("a", n, len(parts), par.LayoutLeft), par.NewView2[int]("b", n, len(parts), par.LayoutRight)
	sums, arrived := par.NewView1[int]("sums", len(parts)), par.NewView1[int]("arrived", len(parts), par.PinnedSpace)
	for range rounds {
		for k, instance := range parts {
			from, to, all := a.Subview1(par.All, k), b.Subview1(par.All, k), par.Range(0, n).On(instance)
			par.For("step", all, func(i int) { from.Set(i, to.At(n-1-i)+k+1) })
			par.DeepCopyOn(instance, to, from)
			par.ReduceInto("sum", all, par.Sum[int](), sums.Subview0(k), func(i int, u *int) { *u += to.At(i) })
			par.DeepCopyOn(instance, arrived.Subview0(k), sums.Subview0(k))
		}
	}
	for k, instance := range parts {
		instance.Fence()
		expect("an instance's sum is off by", arrived.At(k)-n*rounds*(k+1), 0)
	}
}

func reachedByBoth(space par.MemorySpace, layout par.Layout) {
	v, total := par.NewView2[float64]("v", 20, 3, layout, space), par.NewView0[float64]("total", space)
	expect("new", v.At(19, 2), 0)
	for round := range 2 {
		v.Set(19, 2, float64(100*round))
		par.For("add", 60, func(e int) { v.Set(e/3, e%3, v.At(e/3, e%3)+float64(e)) })
		par.ReduceInto("total", 20, par.Sum[float64](), total, func(i int, u *float64) { *u += v.At(i, 2) })
		par.Fence()
		expect("by turns", []float64{v.At(1, 1), v.At(19, 2), total.At()}, []string{"[4 59 610]", "[8 159 1261]"}[round])
	}
	expect("its own mirror", v.MirrorView().Label(), "v")
	host, device := par.NewView1[float64]("host", 20, par.HostSpace), par.NewView1[float64]("device", 20)
	par.DeepCopy(host, v.Subview1(par.All, 1))
	par.DeepCopy(device, host)
	par.DeepCopy(v.Subview1(par.All, 0), device)
	par.Fill(v.Subview1(par.Pair(0, 19), 1), -1)
	expect("by way of both", []float64{host.At(1), v.At(1, 0), v.At(18, 1), v.At(19, 1)}, "[8 8 -1 116]")
}

// recycled drops Views that are not zero, so that later ones may get their memory.
func recycled() {
	const n = 3 << 20
	dirty := 0
	for range 4 {
		v := par.NewView1[int]("v", n)
		dirty += par.Reduce("sample", 64, func(i int, u *int) { *u += v.At((i+1)*(n/64) - 1) })
		par.Fill(v, 1)
	}
	expect("new Views hold", dirty, 0)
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
