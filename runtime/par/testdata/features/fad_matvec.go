// The hierarchical mat-vec on dual numbers, with its temporary in a pool and in scratch, and Views of dual numbers.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"stride/runtime/fad"
	"stride/runtime/par"
)

const m, n, p = 5, 3, 2

func main() {
	layout := chosenLayout()
	const side fad.Contiguous = p
	multiply("contiguous", fad.NewView2("A", m, n, side, layout), fad.NewView1("b", n, side, layout), fad.NewView1("c", m, side, layout))
	multiply("by the layout", fad.NewView2("A", m, n, p, layout), fad.NewView1("b", n, p, layout), fad.NewView1("c", m, p, layout))
	multiply("default", fad.NewView2("A", m, n, side), fad.NewView1("b", n, side), fad.NewView1("c", m, p))
	views(layout)
}

func multiply(name string, A fad.View2, b, c fad.View1) {
	pool, size := fad.NewPool("temporaries", par.Auto, p), min(4, par.TeamSizeMax())
	teams := par.TeamPolicy((m+size-1)/size, size).VectorLength(32)
	row := func(team par.Team, t fad.Spread) {
		if i := team.LeagueRank()*size + team.TeamRank(); i < m {
			for j := range n {
				fad.Assign(t, fad.Add(t, fad.Mul(A.At(i, j), b.At(j))))
			}
			fad.Assign(c.At(i).Spread(team), t)
		}
	}
	both := func(data string, want func(i, k int) float64) {
		par.Fill(c.Storage(), -1)
		par.For("pool", teams, func(team par.Team) { pool.BorrowSpread(team, func(t fad.Spread) { row(team, t) }) })
		expect(name+", "+data+", pool", agrees(c, want) && pool.InUse() == 0, true)
		par.Fill(c.Storage(), -1)
		par.For("scratch", teams.TeamScratch(0, fad.ScratchSize(size, p)), func(team par.Team) {
			t := fad.NewScratch1(team.TeamScratch(0), size, p).At(team.TeamRank()).Spread(team)
			fad.Assign(t, fad.Const(0))
			row(team, t)
		})
		expect(name+", "+data+", scratch", agrees(c, want), true)
	}

	par.Fill(A.Storage(), 1)
	par.Fill(b.Storage(), 1)
	both("ones", func(_, k int) float64 {
		if k == p {
			return n
		}
		return 2 * n
	})

	hostA, hostB, random := A.Mirror(), b.Mirror(), rand.New(rand.NewPCG(1, 2))
	a, x := hostA.Storage(), hostB.Storage()
	for e := range m * n * (p + 1) {
		a.Set(e%m, e/m%n, e/m/n, random.Float64())
		x.Set(e/m%n, e/m/n, random.Float64())
	}
	fad.DeepCopy(A, hostA)
	fad.DeepCopy(b, hostB)
	both("random", func(i, k int) (sum float64) {
		for j := range n {
			if sum += a.At(i, j, k) * x.At(j, p); k < p {
				sum += a.At(i, j, p) * x.At(j, k)
			}
		}
		return sum
	})
}

// agrees compares each partial k, and the value as number p.
func agrees(c fad.View1, want func(i, k int) float64) bool {
	got, worst := c.MirrorViewAndCopy().Storage(), 0.0
	for e := range m * (p + 1) {
		worst = max(worst, math.Abs(got.At(e%m, e/m)-want(e%m, e/m)))
	}
	return worst <= 1e-14
}

func views(layout par.Layout) {
	v, total := fad.NewView3("v", 2, 3, 2, fad.Contiguous(p), layout), fad.NewView1("total", 2, p)
	pool := fad.NewPool("temporaries", par.Auto, p)
	par.For("seed", par.MDRange([3]int{}, [3]int{2, 3, 2}), func(at [3]int) {
		fad.Assign(v.At(at[0], at[1], at[2]), fad.Variable(float64(at[0]+at[1]), at[2]))
	})
	par.For("squares", 6, func(e int) {
		pool.Borrow(func(t fad.Dual) {
			line := v.Subview1(e%2, e/2, par.All)
			fad.AddAssign(t, fad.Mul(line.At(0), line.At(1)))
			fad.AtomicAdd(total.At(0), t)
		})
	})
	par.For("by lanes", par.TeamPolicy(3, 1).VectorLength(4), func(team par.Team) {
		fad.AtomicAdd(total.At(1).Spread(team), v.At(1, team.LeagueRank(), 1))
	})
	host := total.MirrorViewAndCopy()
	expect("atomic sums", fmt.Sprint(host.At(0), host.At(1)), "19 [9 9] 6 [0 3]")
	expect("values and derivatives", par.Reduce("sum", 3, func(j int, sum *float64) {
		*sum += v.Values().At(1, j, 0) + 10*v.Derivatives(1).At(0, j, 1)
	}), 36)
	expect("shape", fmt.Sprint(v.Extent(2), v.Extent(3), v.Partials(), v.Storage().Stride(3), v.Storage().IsContiguous()), "2 1 2 1 true")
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
