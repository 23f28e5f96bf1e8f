// Schedules, MDRanges and functors.
package main

import (
	"fmt"
	"slices"

	"stride/runtime/par"
)

// axpy is a functor.
type axpy struct {
	a    int
	x, y par.View1[int]
}

func (k axpy) apply(i int)       { k.y.Set(i, k.a*k.x.At(i)+k.y.At(i)) }
func (k axpy) dot(i int, u *int) { *u += k.x.At(i) * k.y.At(i) }

func main() {
	schedules()
	boxes(chosenLayout())

	k := axpy{3, par.NewView1[int]("x", 5), par.NewView1[int]("y", 5)}
	par.Fill(k.x, 2)
	par.For("axpy", 5, k.apply)
	k.a = 1
	par.For("axpy", 5, k.apply)
	expect("functor", par.Reduce("dot", 5, k.dot), 80)
}

func schedules() {
	all := par.Range(-7, 94)
	for _, policy := range []par.Policy[int]{all, all.Schedule(par.Static), all.Schedule(par.Dynamic), all.Schedule(par.Dynamic).ChunkSize(9), all.Schedule(par.Dynamic).ChunkSize(500)} {
		visits := par.NewView1[int]("visits", 101)
		par.For("visit", policy, func(i int) { par.AtomicAdd(visits.Element(i+7), 1) })
		expect("visited once", par.Reduce("once", policy, func(i int, u *int) {
			if visits.At(i+7) == 1 {
				*u++
			}
		}), 101)
	}
	expect("no iterations", par.Reduce("none", par.Range(5, 5).Schedule(par.Dynamic), func(_ int, u *int) { *u++ }), 0)
}

func boxes(layout par.Layout) {
	box := par.MDRange([3]int{-1, 0, 2}, [3]int{4, 3, 9})
	for _, policy := range []par.Policy[[3]int]{
		box, box.Tiles(2, 2, 3), box.Tiles(9, 1, 1).Schedule(par.Dynamic), box.Order(par.IterateLeft, par.IterateLeft),
		box.Order(par.IterateLeft, par.IterateRight).Tiles(3, 2, 4), box.Order(par.IterateRight, par.IterateLeft).Tiles(3, 2, 4),
	} {
		visits := par.NewView3[int32]("visits", 5, 3, 7, layout)
		par.For("visit", policy, func(x [3]int) { par.AtomicAdd(visits.Element(x[0]+1, x[1], x[2]-2), 1) })
		expect("visited once", par.Reduce("once", policy, func(x [3]int, u *int) {
			if visits.At(x[0]+1, x[1], x[2]-2) == 1 {
				*u++
			}
		}), 105)
	}

	// On a CPU a tile is one worker's, so the order within it shows. On a GPU there is none.
	for order, want := range []string{par.IterateRight: "[0 1 2 10 11 12]", par.IterateLeft: "[0 10 1 11 2 12]"} {
		sequence := make([]int, 6)
		log, next := par.NewView1[int]("log", 6), par.NewView0[int]("next")
		tile := par.MDRange([2]int{}, [2]int{2, 3}).Tiles(2, 3).Order(par.IterateRight, par.Iterate(order))
		par.For("order", tile, func(x [2]int) { log.Set(par.AtomicAdd(next, 1), 10*x[0]+x[1]) })
		par.DeepCopy(par.NewUnmanaged1(sequence, 6), log)
		if !par.HostSpace.AccessibleFromKernels() {
			slices.Sort(sequence)
			want = "[0 1 2 10 11 12]"
		}
		if fmt.Sprint(sequence) != want {
			fmt.Println("WRONG: the order is", sequence, "and not", want)
		}
	}

	expect("empty", par.Reduce("2", par.MDRange([2]int{}, [2]int{4, 0}), func(_ [2]int, u *int) { *u++ }), 0)
	expect("rank 4", par.Reduce("4", par.MDRange([4]int{}, [4]int{2, 3, 2, 3}), func(x [4]int, u *int) { *u += x[0] + x[3] }), 54)
	expect("rank 5", par.Reduce("5", par.MDRange([5]int{}, [5]int{2, 1, 2, 3, 2}), func(x [5]int, u *int) { *u += x[3] * x[4] }), 12)
	expect("rank 6", par.Reduce("6", par.MDRange([6]int{5: 1}, [6]int{2, 2, 2, 2, 2, 4}), func(x [6]int, u *int) { *u += x[5] }), 192)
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
