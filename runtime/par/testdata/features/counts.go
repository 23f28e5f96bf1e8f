// Loops, reductions and scans of values of every size, from no iterations to more than a GPU runs at one time.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	counts := []int{0, 1, 31, 33, 130}
	if par.Compiled() {
		counts = append(counts, 256, 257, 1025, 70_001, 5*par.Concurrency()+12_345)
	}
	for _, n := range counts {
		small(n)
		large(n)
		scans(n)
	}
	// Indices that do not fit in 32 bits.
	for _, first := range []int{1<<31 - 20, 1<<40 - 20, -1<<31 - 20} {
		fmt.Println(par.Reduce("far", par.Range(first, first+40), func(i int, u *int) { *u += i }))
	}
}

// agree prints nothing if all is well, since the counts differ between spaces.
func agree(what string, n int, got, want any) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		fmt.Println("WRONG:", what, "of", n, "is", got, "and not", want)
	}
}

// padded has gaps between its fields, and a size that is no multiple of 8.
type padded struct {
	any   bool
	count int32
	low   int8
}

func small(n int) {
	v := par.NewView1[int32]("v", n)
	par.For("number", par.Range(-3, n-3), func(i int) { par.AtomicAdd(v.Element(i+3), int32(i+4)) })
	agree("a sum", n, par.Reduce("sum", n, func(i int, u *int) { *u += int(v.At(i)) }), n*(n+1)/2)
	agree("an int8", n, par.Reduce("int8", n, func(_ int, u *int8) { *u += 3 }), int8(3*n))
	for _, odd := range []int{0, n - 1, n} {
		agree("a bool", n, par.ReduceWith("bool", n, par.LAnd(), func(i int, u *bool) { *u = *u && i != odd }), n == 0 || odd == n)
	}

	join := func(a, b padded) padded { return padded{a.any || b.any, a.count + b.count, min(a.low, b.low)} }
	reducer := par.Reducer[padded]{Identity: padded{low: 100}, Join: join, Final: func(p padded) padded { return padded{p.any, p.count + 7, p.low} }}
	result := par.NewView0[padded]("result")
	par.ReduceInto("struct", n, reducer, result, func(i int, u *padded) { *u = join(*u, padded{i == n/2, 1, int8(-min(i, 100))}) })
	want := padded{n > 0, int32(n + 7), int8(-min(n-1, 100))}
	if n == 0 {
		want.low = 100
	}
	agree("a struct", n, result.MirrorViewAndCopy().At(), want)
}

type bins interface{ [24]float64 | [40]float64 }

func addBins[B bins](a, b B) B {
	for k := range len(a) {
		a[k] += b[k]
	}
	return a
}

// dealt is what the bins hold when n iterations have each added 1 to the next.
func dealt[B bins](n int) (all B) {
	for k := range len(all) {
		all[k] = float64((n + len(all) - 1 - k) / len(all))
	}
	return all
}

func large(n int) {
	type many = [40]float64
	agree("an array", n, par.ReduceWith("array", n, par.Reducer[many]{Join: addBins[many]}, func(i int, u *many) { u[i%40]++ }), dealt[many](n))
	agree("a run-time array", n, par.ReduceArray("run-time array", n, par.Sum[float64](), 40, func(i int, u par.View1[float64]) {
		u.Set(i%40, u.At(i%40)+1)
	}), dealt[many](n))

	type some = [24]float64
	const share = 50
	add, teams := par.Reducer[some]{Join: addBins[some]}, par.TeamPolicy((n+share-1)/share, min(5, par.TeamSizeMax())).VectorLength(4)
	agree("an array by teams", n, par.ReduceWith("teams", teams, add, func(team par.Team, total *some) {
		first := team.LeagueRank() * share
		part := par.NestedReduceWith(par.TeamVectorRange(team, min(n, first+share)).From(first), add, func(i int, u *some) { u[i%24]++ })
		team.SinglePerTeam(func() { *total = addBins(*total, part) })
	}), dealt[some](n))
}

// matrix is 2 x 2, modulo a prime. Products of these do not commute.
type matrix [4]int32

func times(a, b matrix) (c matrix) {
	for e := range 4 {
		c[e] = (a[e&2]*b[e&1] + a[e|1]*b[e|2]) % 10007
	}
	return c
}

func scans(n int) {
	sums := par.NewView1[int]("sums", n)
	agree("a scan's total", n, par.Scan("sums", par.Range(5, n+5), func(i int, u *int, final bool) {
		if *u += i - 4; final {
			par.AtomicAdd(sums.Element(i-5), *u) // which a second final call would spoil
		}
	}), n*(n+1)/2)

	one, factor := matrix{1, 0, 0, 1}, func(i int) matrix { return matrix{int32(i%9973 + 1), 1, 1, 0} }
	products := par.NewView1[matrix]("products", n+1)
	total := par.ScanWith("products", n, par.Reducer[matrix]{Identity: one, Join: times}, func(i int, u *matrix, final bool) {
		if final {
			products.Set(i, *u)
		}
		*u = times(*u, factor(i))
	})
	par.Fill(products.Subview0(n), total)
	agree("the first product", n, products.Subview0(0).MirrorViewAndCopy().At(), one)
	sum, product := par.Reduce2("check", n, par.FirstLoc(), par.FirstLoc(), func(i int, sum, product *int) {
		if sums.At(i) != (i+1)*(i+2)/2 {
			*sum = min(*sum, i)
		}
		if products.At(i+1) != times(products.At(i), factor(i)) {
			*product = min(*product, i)
		}
	})
	agree("the first wrong sum and product", n, []int{sum, product}, []int{par.NoLoc, par.NoLoc})
}
