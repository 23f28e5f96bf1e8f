package par_test

import (
	"fmt"

	"stride/runtime/par"
)

// Each rank from 0 to 6 has the same methods.
func ExampleView2() {
	var A par.View2[float64]
	fmt.Println(A.IsAllocated())
	A = par.NewView2[float64]("A", 3, 4)
	B := A // a second handle to the same elements
	B.Set(1, 2, 0.5)
	fmt.Println(A.At(1, 2), A.Label(), A.Rank(), A.Extent(0), A.Size())
	fmt.Println(A.String())
	// Output:
	// false
	// 0.5 A 2 3 12
	// View "A" (3 x 4, LayoutRight)
}

func ExampleNewView1() {
	type particle struct{ x, v [3]float32 }
	particles := par.NewView1[particle]("particles", 100)
	par.For("push", 100, func(i int) {
		p := particles.At(i)
		p.x[0], p.v[2] = float32(i), -9.8
		particles.Set(i, p)
	})
	fmt.Println(particles.MirrorViewAndCopy().At(7))
	// Output: {[7 0 0] [0 0 -9.8]}
}

func ExampleLayout() {
	for _, layout := range []par.Layout{par.LayoutRight, par.LayoutLeft} {
		A := par.NewView2[float64]("A", 3, 4, layout)
		fmt.Println(A.Layout().String(), A.Stride(0), A.Stride(1))
	}
	// Output:
	// LayoutRight 4 1
	// LayoutLeft 1 3
}

func ExampleStrides() {
	padded := par.NewView2[float64]("padded", 3, 5, par.Strides(8, 1))
	fmt.Println(padded.Layout() == par.LayoutStride, padded.Size(), padded.Span(), padded.IsContiguous())
	// Output: true 15 21 false
}

func ExampleOption() {
	options := []par.Option{par.FixedExtents(1), par.LayoutLeft, par.WithoutInitializing}
	points := par.NewView2[float64]("points", 1000, 3, options...) // Kokkos's double*[3]
	par.Fill(points, 1)
	fmt.Println(points)
	// Output: View "points" (1000 x 3, LayoutLeft)
}

func ExampleMemorySpace() {
	// With no GPU, all four are the host's memory.
	for _, space := range []par.MemorySpace{par.HostSpace, par.DeviceSpace, par.SharedSpace, par.PinnedSpace} {
		x := par.NewView1[float64]("x", 4, space)
		fmt.Println(space.String(), x.Space(), space.AccessibleFromHost(), space.AccessibleFromKernels())
	}
	// Output:
	// HostSpace HostSpace true true
	// DeviceSpace HostSpace true true
	// SharedSpace HostSpace true true
	// PinnedSpace HostSpace true true
}

func ExampleNewUnmanaged2() {
	numbers := []int{1, 2, 3, 4, 5, 6}
	A := par.NewUnmanaged2(numbers, 2, 3, par.LayoutLeft)
	A.Set(0, 1, 0)
	fmt.Println(A.At(1, 2), numbers)
	// Output: 6 [1 2 0 4 5 6]
}

// The number in the method's name is the rank of the result.
func ExampleView2_Subview1() {
	A := par.NewUnmanaged2([]int{0, 1, 2, 10, 11, 12}, 2, 3)
	row, column := A.Subview1(1, par.All), A.Subview1(par.All, 2)
	corner := A.Subview2(par.Pair(1, 2), par.Pair(1, 3))
	row.Set(2, -1)
	fmt.Println(column.At(1), corner.At(0, 1), row.Layout(), column.Layout())
	// Output: -1 -1 LayoutRight LayoutStride
}

func ExampleSelector() {
	A := par.NewView2[int]("A", 6, 6)
	for _, columns := range []par.Selector{par.All, par.Pair(1, 5)} {
		fmt.Println(A.Subview1(0, columns).Size())
	}
	// Output:
	// 6
	// 4
}

func ExampleConstView2() {
	firstRowSum := func(A par.ConstView2[int]) int {
		row := A.Subview1(0, par.All) // const too
		return par.Reduce("sum", row.Extent(0), func(i int, sum *int) { *sum += row.At(i) })
	}
	A := par.NewView2[int]("A", 2, 3)
	par.Fill(A, 5)
	c := A.Const()
	fmt.Println(firstRowSum(c), c.MirrorViewAndCopy().At(0, 0), c.Mirror().At(0, 0))
	// Output: 15 5 0
}

func ExampleAtomicView1() {
	bins := par.NewAtomicView1(par.NewView1[int]("bins", 3, par.SharedSpace))
	bins.Set(0, 1000)
	par.For("histogram", 100, func(i int) { bins.Add(i%3, 1) })
	par.Fence()
	fmt.Println(bins.At(0), bins.At(1), bins.At(2))
	// Output: 1034 33 33
}

func ExampleView1_Resize() {
	x := par.NewView1[int]("x", 2)
	par.Fill(x, 7)
	old := x
	x.Resize(3)
	fmt.Println(x.At(1), x.At(2), old.Size())
	x.Realloc(4)
	fmt.Println(x.At(1), x.Size())
	// Output:
	// 7 0 2
	// 0 4
}

func ExampleView1_MirrorView() {
	x := par.NewView1[int]("x", 3)
	host := x.MirrorView() // x itself, where the host can reach it
	host.Set(2, 42)
	par.DeepCopy(x, host)
	fmt.Println(x.MirrorViewAndCopy().At(2), x.Mirror().At(2), x.Mirror().Label())
	// Output: 42 0 x_mirror
}

func ExampleDeepCopy() {
	rows := par.NewUnmanaged2([]int{1, 2, 3, 4, 5, 6}, 2, 3)
	columns := make([]int, 6)
	par.DeepCopy(par.NewUnmanaged2(columns, 2, 3, par.LayoutLeft), rows)
	fmt.Println(columns)
	// Output: [1 4 2 5 3 6]
}

func ExampleConvertCopy() {
	whole := make([]int, 3)
	par.ConvertCopy(par.NewUnmanaged1(whole, 3), par.NewUnmanaged1([]float64{0.5, 1.5, -2.5}, 3))
	fmt.Println(whole)
	// Output: [0 1 -2]
}

// restart works for every rank.
func restart[T par.Number, I par.Index](state par.WritableView[T, I], saved par.AnyView[T, I]) {
	par.DeepCopy(state, saved)
}

func ExampleAnyView() {
	state, saved := par.NewView3[float32]("state", 2, 2, 2), par.NewView3[float32]("saved", 2, 2, 2)
	par.Fill(saved, 3)
	restart(state, saved.Const())
	fmt.Println(state.At(1, 1, 1))
	// Output: 3
}

func largest[T par.Real](x par.View1[T]) T {
	return par.ReduceWith("largest", x.Size(), par.Max[T](), func(i int, most *T) { *most = max(*most, x.At(i)) })
}

func anyBits[T par.Integer](x par.View1[T]) T {
	return par.ReduceWith("bits", x.Size(), par.BOr[T](), func(i int, bits *T) { *bits |= x.At(i) })
}

func ExampleReal() {
	x := par.NewUnmanaged1([]uint8{1, 8, 2}, 3)
	fmt.Println(largest(x), anyBits(x), largest(par.NewUnmanaged1([]float32{-1.5, -2}, 2)))
	// Output: 8 11 -1.5
}
