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
	for _, space := range protocol.Spaces() {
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

func TestMisusePanics(t *testing.T) {
	configure(t, core.Config{MemoryLimit: 1 << 30})
	grid := par.NewView2[float64]("grid", 8, 64)
	for want, misuse := range map[string]func(){
		`view "grid": index 64 is outside dimension 1 (extent 64)`:                  func() { grid.At(0, 64) },
		`view "grid": index -1 is outside dimension 0 (extent 8)`:                   func() { grid.Set(-1, 0, 1) },
		`view "grid": index 8 is outside dimension 0 (extent 8)`:                    func() { par.For("k", 20, func(i int) { grid.At(i, 0) }) },
		`view "v": dimension 0 has the negative extent -2`:                          func() { par.NewView1[int]("v", -2) },
		`view "v": 4294967296 x 4294967296 elements are more than any memory holds`: func() { par.NewView2[int]("v", 1<<32, 1<<32) },
		`par.DeepCopy: view "grid" is 8 x 64 but view "v" is 64 x 8`:                func() { par.DeepCopy(grid, par.NewView2[float64]("v", 64, 8)) },
		`kernel "k": cannot run the iterations from 0 up to -1`:                     func() { par.For("k", -1, func(int) {}) },
		`the View has no memory: it was declared but never made with NewView`:       func() { par.View1[int]{}.At(0) },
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
