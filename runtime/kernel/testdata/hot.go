// Each kernel runs until it has been compiled again for its Views, and is then given others.
package main

import (
	"fmt"

	"stride/runtime/par"
)

var heatSeconds = 0.08

func heat(launch func()) {
	for timer := par.NewTimer(); timer.Seconds() < heatSeconds; {
		launch()
	}
}

// Each element depends on the one just written if the Views overlap. Rows are independent.
func shift(to, from par.View2[float64]) {
	par.For("shift", to.Extent(0), func(i int) {
		for j := range to.Extent(1) {
			to.Set(i, j, from.At(i, j)+1)
		}
	})
}

func dot(x, y par.View1[float64]) float64 {
	return par.Reduce("dot", x.Extent(0), func(i int, sum *float64) { *sum += x.At(i) * y.At(i) })
}

// tally keeps its sums in memory that only the token guards.
func tally(n int, token par.UniqueToken, sums, step par.View1[int]) {
	par.For("tally", n, func(int) {
		id := token.Acquire()
		sums.Set(id, sums.At(id)+step.At(0))
		token.Release(id)
	})
}

// mirror takes each row through scratch and a pool's block, and writes it backwards.
func mirror(to, from par.View2[float64], pool par.MemoryPool[float64], level int) {
	m := to.Extent(1)
	par.For("mirror", par.TeamPolicy(to.Extent(0), par.Auto).TeamScratch(level, par.ScratchSize[float64](m)), func(team par.Team) {
		i, near, block := team.LeagueRank(), par.NewScratch1[float64](team.TeamScratch(level), m), pool.MustAllocate(m)
		par.NestedFor(par.TeamThreadRange(team, m), func(j int) { near.Set(j, from.At(i, j)) })
		par.NestedFor(par.TeamThreadRange(team, m), func(j int) { block.Set(m-1-j, near.At(j)) })
		par.NestedFor(par.TeamThreadRange(team, m), func(j int) { to.Set(i, j, block.At(j)) })
		pool.Deallocate(block)
	})
}

func number(v par.View2[float64], order par.Iterate) par.View2[float64] {
	box := par.MDRange([2]int{}, [2]int{v.Extent(0), v.Extent(1)}).Order(order, order)
	par.For("number", box, func(at [2]int) { v.Set(at[0], at[1], float64(at[0]*7+at[1]*at[1]%13)) })
	return v
}

func grid(n, m int, options ...par.Option) par.View2[float64] {
	return number(par.NewView2[float64]("grid", n, m, options...), par.Iterate(m%2))
}

func show(name string, v par.View2[float64]) {
	hash := 0
	for i := range v.Extent(0) {
		for j := range v.Extent(1) {
			hash = hash*31 + int(v.At(i, j))
		}
	}
	fmt.Println(name, v, hash)
}

func main() {
	const n, m = 6, 70
	a, b := grid(2000, m, par.FixedExtents(1)), grid(2000, m, par.FixedExtents(1))
	long, pool := par.NewView1[float64]("long", 1<<18), par.NewMemoryPool[float64]("pool", par.Auto, m)
	heat(func() { number(a, par.IterateRight) })
	heat(func() { shift(a, b) })
	heat(func() { mirror(a, b, pool, 0) })
	heat(func() { dot(long.Subview1(par.Pair(0, 1<<17)), long.Subview1(par.Pair(1<<17, 1<<18))) })

	both := func(name string, to, from par.View2[float64]) {
		shift(to, from)
		show(name, to)
		mirror(to, from, pool, to.Extent(1)%2)
		show(name, to)
	}
	both("the same shape", grid(n, m, par.FixedExtents(1)), grid(n, m, par.FixedExtents(1)))
	whole, elements := grid(n, m, par.FixedExtents(1)), make([]float64, m+1)
	both("one View", whole, whole)
	both("overlapping", whole.Subview2(par.All, par.Pair(1, m)), whole.Subview2(par.All, par.Pair(0, m-1)))
	both("unmanaged", par.NewUnmanaged2(elements[1:], 1, m, par.FixedExtents(1)), par.NewUnmanaged2(elements, 1, m, par.FixedExtents(1)))
	both("empty", grid(n, 0, par.FixedExtents(1)), par.View2[float64]{})
	both("left", grid(n, m, par.LayoutLeft), grid(n, m))
	for width := 1; width <= 7; width++ { // which makes more shapes than are compiled for
		to := grid(n, width, par.FixedExtents(2))
		shift(to, b)
		show("fixed", to)
	}
	both("strided", grid(n, m, par.Strides(2, 2*n)), grid(n, m, par.Strides(1, 3*n)))

	for _, count := range []int{0, 1, 31, 64, 65, 97, 2000} {
		column := b.Subview1(par.Pair(0, count), 3)
		row := b.Subview1(5, par.Pair(0, min(count, m)))
		fmt.Println(count, dot(column, column), dot(row, row), dot(row, column))
	}
	par.For("long", long.Size(), func(i int) { long.Set(i, float64(i%17)) })
	for count := 1 << 15; count < 1<<15+40; count += 13 { // each share is just past a stretch between two polls
		part := long.Subview1(par.Pair(0, count))
		fmt.Println(dot(part, part))
	}

	token, sums, step := par.NewUniqueToken(1), par.NewView1[int]("sums", 1), par.NewView1[int]("step", 1)
	par.Fill(step, 2)
	heat(func() { tally(20_000, token, sums, step) })
	par.Fill(sums, 0)
	tally(100_000, token, sums, step)
	fmt.Println(sums.At(0))
	tally(10, token, sums, sums)
	fmt.Println(sums.At(0))
}
