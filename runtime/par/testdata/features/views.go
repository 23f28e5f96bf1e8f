// Views of every rank and kind.
package main

import (
	"fmt"

	"stride/runtime/par"
)

type particle struct {
	position [3]float32
	alive    bool
	id       int16
}

func main() {
	layout := chosenLayout()
	ranks(layout)
	elements(layout)
	arrangements(layout)
	handles(layout)
}

func ranks(layout par.Layout) {
	v0 := par.NewView0[int]("v0", layout)
	v1 := par.NewView1[int]("v1", 2, layout)
	v2 := par.NewView2[int]("v2", 2, 3, layout)
	v3 := par.NewView3[int]("v3", 2, 3, 4, layout)
	v4 := par.NewView4[int]("v4", 2, 3, 4, 2, layout)
	v5 := par.NewView5[int]("v5", 2, 3, 4, 2, 3, layout)
	v6 := par.NewView6[int]("v6", 2, 3, 4, 2, 3, 2, layout)
	par.Fill(v0, 1)
	par.For("spell", 2, func(i int) {
		v1.Set(i, v0.At()*10+i)
		for j := range 3 {
			v2.Set(i, j, v1.At(i)*10+j)
			for k := range 4 {
				v3.Set(i, j, k, v2.At(i, j)*10+k)
				for l := range 2 {
					v4.Set(i, j, k, l, v3.At(i, j, k)*10+l)
					for m := range 3 {
						v5.Set(i, j, k, l, m, v4.At(i, j, k, l)*10+m)
						for n := range 2 {
							v6.Set(i, j, k, l, m, n, v5.At(i, j, k, l, m)*10+n)
						}
					}
				}
			}
		}
	})
	h1, h2, h3 := v1.MirrorViewAndCopy(), v2.MirrorViewAndCopy(), v3.MirrorViewAndCopy()
	h4, h5, h6 := v4.MirrorViewAndCopy(), v5.MirrorViewAndCopy(), v6.MirrorViewAndCopy()
	expect("digits", []int{h1.At(1), h2.At(0, 2), h3.At(1, 0, 3), h4.At(0, 1, 2, 1), h5.At(1, 2, 0, 0, 2), h6.At(0, 2, 3, 1, 1, 0)},
		[]int{11, 102, 1103, 10121, 112002, 1023110})
	expect("shape", []int{v0.Rank(), v0.Size(), v6.Rank(), v6.Size(), v6.Span(), v6.Extent(2), v2.Extent(5)}, []int{0, 1, 6, 288, 288, 4, 1})
	expect("strides", []int{v3.Stride(0), v3.Stride(1), v3.Stride(2)}, map[par.Layout][]int{par.LayoutLeft: {1, 2, 6}, par.LayoutRight: {12, 4, 1}}[layout])
	expect("described", v2, fmt.Sprintf(`View "v2" (2 x 3, %v)`, layout))
	expect("shape in a kernel", par.Reduce("shape", 1, func(_ int, sum *int) { *sum += v6.Size() + v3.Rank() + v2.Extent(1) + v2.Extent(4) }), 295)
}

func elements(layout par.Layout) {
	particles := par.NewView2[particle]("particles", 3, 2, layout)
	flags, waves := par.NewView1[bool]("flags", 3), par.NewView1[complex64]("waves", 3)
	rows := par.NewView1[[5]uint8]("rows", 3)
	par.For("particles", 3, func(i int) {
		p := particles.At(i, 1)
		p.position[i], p.alive, p.id = 1.5, i != 1, int16(-i)
		particles.Set(i, 1, p)
		flags.Set(i, !particles.At(i, 1).alive)
		waves.Set(i, complex(float32(i), p.position[2]))
		rows.Set(i, [5]uint8{4: uint8(i)})
	})
	hostParticles, hostFlags := particles.MirrorViewAndCopy(), flags.MirrorViewAndCopy()
	expect("structs", []particle{hostParticles.At(2, 1), hostParticles.At(2, 0)}, "[{[0 0 1.5] true -2} {[0 0 0] false 0}]")
	expect("others", []any{hostFlags.At(0), hostFlags.At(1), waves.MirrorViewAndCopy().At(2), rows.MirrorViewAndCopy().At(2)}, "[false true (2+1.5i) [0 0 0 0 2]]")
}

func number(v par.View2[int]) int {
	par.For("number", v.Extent(0), func(i int) {
		for j := range v.Extent(1) {
			v.Set(i, j, 10*i+j)
		}
	})
	return total(v.Const())
}

func total(v par.ConstView2[int]) int {
	return par.Reduce("total", v.Extent(0), func(i int, sum *int) {
		for j := range v.Extent(1) {
			*sum += v.At(i, j)
		}
	})
}

// One kernel serves all of these, so it must not stay compiled for the first one's extents or strides.
func arrangements(layout par.Layout) {
	expect("fixed", number(par.NewView2[int]("points", 4, 3, layout, par.FixedExtents(1))), 192)
	expect("fixed otherwise", number(par.NewView2[int]("points", 4, 2, layout, par.FixedExtents(1))), 124)
	expect("all fixed", number(par.NewView2[int]("points", 2, 2, layout, par.FixedExtents(2))), 22)
	expect("uninitialised", number(par.NewView2[int]("raw", 4, 3, layout, par.WithoutInitializing)), 192)
	expect("empty", number(par.NewView2[int]("empty", 4, 0, layout)), 0)

	padded := par.NewView2[int]("padded", 4, 3, par.Strides(2, 11))
	expect("strided", []any{number(padded), padded.Layout(), padded.Span(), padded.IsContiguous()}, "[192 LayoutStride 29 false]")

	slice := make([]int, 7)
	unmanaged := par.NewUnmanaged2(slice[1:], 2, 3, layout)
	reached := unmanaged.MirrorView(par.DeviceSpace) // the very same on a CPU
	expect("unmanaged", number(reached), 36)
	par.DeepCopy(unmanaged, reached)
	expect("its slice", slice, map[par.Layout][]int{par.LayoutLeft: {0, 0, 10, 1, 11, 2, 12}, par.LayoutRight: {0, 0, 1, 2, 10, 11, 12}}[layout])
}

func handles(layout par.Layout) {
	var v par.View2[int]
	expect("zero View", []any{v, v.IsAllocated(), v.Size()}, "[View (not allocated) false 0]")
	v = par.NewView2[int]("v", 3, 4, layout)
	number(v)
	old := v
	v.Resize(5, 2)
	par.Fill(v.Subview0(0, 0), 7)
	now, before := v.MirrorViewAndCopy(), old.MirrorViewAndCopy()
	expect("resized", []any{v.Label(), v.Layout(), now.At(2, 1), now.At(4, 1), total(v.Const()), before.At(0, 0), before.At(2, 3)}, []any{"v", layout, 21, 0, 70, 0, 23})
	old = v
	v.Realloc(6, 6)
	expect("reallocated", []int{v.Size(), total(v.Const()), total(old.Const())}, []int{36, 0, 70})
	alias := old
	old.Realloc(5, 2)
	expect("reallocated in place", total(alias.Const()), 0)

	counts := par.NewAtomicView2(v)
	par.For("begin", 1, func(int) { counts.Set(0, 0, counts.At(5, 5)+1000) })
	par.For("count", 600, func(i int) { counts.Add(i%2, i%3, 1) })
	host := par.NewAtomicView2(v.MirrorViewAndCopy())
	expect("atomic View", []int{host.At(0, 0), host.At(1, 2), total(v.Const())}, []int{1100, 100, 1600})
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
