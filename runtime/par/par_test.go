package par_test

import (
	"fmt"
	"testing"

	"stride/runtime/internal/core"
	"stride/runtime/par"
	"stride/runtime/protocol"
)

func Example() {
	A := par.NewView2[float64]("A", 3, 4, par.LayoutLeft)
	par.Fill(A, 2)
	sum := par.Reduce("sum", A.Extent(0), func(j int, update *float64) {
		for i := range A.Extent(1) {
			*update += A.At(j, i)
		}
	})
	fmt.Println(A, sum)
	// Output: View "A" (3 x 4, LayoutLeft) 24
}

func configure(t *testing.T, config core.Config) {
	core.Configure(config)
	t.Cleanup(func() { core.Configure(core.Config{}) })
}

func TestEveryIterationRunsOnce(t *testing.T) {
	for _, space := range protocol.CPUSpaces() {
		configure(t, core.Config{Space: space})
		for _, n := range []int{0, 1, 2, 3, 7, 1001} {
			visits := par.NewView1[int]("visits", n)
			par.For("visit", par.Range(-5, n-5), func(i int) { visits.Set(i+5, visits.At(i+5)+1) })
			once := par.Reduce("count", n, func(i int, update *int) {
				if visits.At(i) == 1 {
					*update++
				}
			})
			if once != n {
				t.Errorf("%s: %d of %d iterations ran once", space, once, n)
			}
		}
	}
}

func TestStrides(t *testing.T) {
	for layout, want := range map[par.Layout][3]int{par.LayoutRight: {12, 4, 1}, par.LayoutLeft: {1, 2, 6}} {
		v := par.NewView3[int8]("v", 2, 3, 4, par.HostSpace, layout).Mirror()
		if got := [3]int{v.Stride(0), v.Stride(1), v.Stride(2)}; got != want || v.Layout() != layout || v.Size() != 24 {
			t.Errorf("%v has strides %v, want %v", v, got, want)
		}
	}
}

func TestDeepCopyBetweenLayouts(t *testing.T) {
	layouts := []par.Layout{par.LayoutLeft, par.LayoutRight}
	for _, from := range layouts {
		for _, to := range layouts {
			cube, cubeCopy := par.NewView3[int32]("a", 67, 5, 301, from), par.NewView3[int32]("b", 67, 5, 301, to)
			plane, planeCopy := par.NewView2[int32]("c", 67, 301, from), par.NewView2[int32]("d", 67, 301, to)
			for n := range cube.Size() {
				cube.Set(n%67, n/67%5, n/335, int32(n))
				plane.Set(n%67, n/335, int32(n))
			}
			par.DeepCopy(cubeCopy, cube)
			par.DeepCopy(planeCopy, plane)
			for n := range cube.Size() {
				if cubeCopy.At(n%67, n/67%5, n/335) != int32(n) || planeCopy.At(n%67, n/335) != plane.At(n%67, n/335) {
					t.Fatalf("%v to %v: element %d differs", from, to, n)
				}
			}
		}
	}
}

func TestFillReachesEveryElement(t *testing.T) {
	v := par.NewView1[complex128]("v", 100_003)
	par.Fill(v, 1+2i)
	if sum := par.Reduce("sum", v.Size(), func(i int, update *complex128) { *update += v.At(i) }); sum != 100_003*(1+2i) {
		t.Errorf("the sum is %v", sum)
	}
}

// The programs in testdata have the misuses whose messages are the same through the engine.
func TestMisusePanics(t *testing.T) {
	v := par.NewView1[int]("v", 8)
	inKernel := func(deed func()) func() { return func() { par.For("k", 2, func(int) { deed() }) } }
	pointers := par.Reducer[[]int]{Join: func(a, _ []int) []int { return a }}
	for want, misuse := range map[string]func(){
		`view "v": 4294967296 x 4294967296 elements are more than any memory holds`:                     func() { par.NewView2[int]("v", 1<<32, 1<<32) },
		`view "v": 2 elements are more than any memory holds`:                                           func() { par.NewView1[int]("v", 2, par.Strides(1<<62)) },
		`a kernel cannot launch another kernel`:                                                         inKernel(func() { par.For("inner", 1, func(int) {}) }),
		`a kernel cannot make a View`:                                                                   inKernel(func() { v.Mirror() }),
		`a kernel cannot copy a View`:                                                                   inKernel(func() { par.DeepCopy(v, v) }),
		`a kernel cannot fill a View`:                                                                   inKernel(func() { par.Fill(v, 1) }),
		`a kernel cannot change a View's extents`:                                                       inKernel(func() { v.Resize(9) }),
		`a kernel cannot wait at a fence`:                                                               inKernel(par.Fence),
		`kernel "k": a reduction's value must be a number, a boolean, or an array or a struct of those`: func() { par.ReduceWith("k", 1, pointers, func(int, *[]int) {}) },
		`STRIDE_SPACE is "cuda", but go run has only the spaces threads and serial`: func() {
			t.Setenv("STRIDE_SPACE", "cuda")
			defer t.Setenv("STRIDE_SPACE", "")
			par.Space()
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); got != want {
					t.Errorf("got %s\nwant %s", got, want)
				}
			}()
			misuse()
		}()
	}
}

func TestUnreachableViewsAreFreed(t *testing.T) {
	const size = 32 << 20
	core.Collect()
	configure(t, core.Config{MemoryLimit: core.LiveBytes() + 2*size})
	kept := par.NewView1[uint8]("kept", size)
	for round := range 10 {
		par.Fill(par.NewView1[uint8]("temporary", size), 1)
		kept.Set(round, 7)
	}
	if kept.At(9) != 7 {
		t.Error("the kept View lost its contents")
	}
}

func TestInterpretedKernelsHaveNoBandwidth(t *testing.T) {
	configure(t, core.Config{Interpreted: func() bool { return true }})
	if _, measured := par.NewTimer().Bandwidth(1 << 20).GBPerSecond(); measured {
		t.Error("an interpreted run gave a GB/s figure")
	}
}
