// Matvec times c = Ab on dual numbers, with a thread for each row and the partials spread over its lanes.
// The row's temporary is in a pool or in team scratch. The parameters are m, n, p and launches.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"stride/runtime/fad"
	"stride/runtime/par"
)

// problem is c = Ab.
type problem struct {
	A    fad.View2
	b, c fad.View1
	pool fad.Pool
}

func newProblem(m, n, p int, options ...par.Option) problem {
	return problem{
		A:    fad.NewView2("A", m, n, fad.Contiguous(p), options...),
		b:    fad.NewView1("b", n, fad.Contiguous(p), options...),
		c:    fad.NewView1("c", m, fad.Contiguous(p), options...),
		pool: fad.NewPool("temporaries", par.Auto, p),
	}
}

func teamSize() int { return min(4, par.TeamSizeMax()) }

func (q problem) teams() par.Policy[par.Team] {
	return par.TeamPolicy((q.c.Extent(0)+teamSize()-1)/teamSize(), teamSize()).VectorLength(32)
}

// row computes this thread's element of c, in the temporary t.
func (q problem) row(team par.Team, t fad.Spread) {
	i := team.LeagueRank()*team.TeamSize() + team.TeamRank()
	if i >= q.c.Extent(0) {
		return
	}
	fad.Assign(t, fad.Const(0))
	for j := range q.b.Extent(0) {
		fad.Assign(t, fad.Add(t, fad.Mul(q.A.At(i, j), q.b.At(j))))
	}
	fad.Assign(q.c.At(i).Spread(team), t)
}

func (q problem) withPool() {
	par.For("mat-vec, pool", q.teams(), func(team par.Team) {
		q.pool.BorrowSpread(team, func(t fad.Spread) { q.row(team, t) })
	})
}

func (q problem) withScratch() {
	p := q.c.Partials()
	par.For("mat-vec, scratch", q.teams().TeamScratch(0, fad.ScratchSize(teamSize(), p)), func(team par.Team) {
		temporaries := fad.NewScratch1(team.TeamScratch(0), team.TeamSize(), p)
		q.row(team, temporaries.At(team.TeamRank()).Spread(team))
	})
}

func main() {
	m, n, p := par.IntParam("m", 10000), par.IntParam("n", 100), par.IntParam("p", 8)
	launches := par.IntParam("launches", 10)
	report := func(layout string, options ...par.Option) {
		for _, variant := range []struct {
			name     string
			multiply func(problem)
		}{{"pool", problem.withPool}, {"scratch", problem.withScratch}} {
			checkOnRandomData(newProblem(min(m, 13), min(n, 11), p, options...), variant.multiply)
			rate := timeOnOnes(newProblem(m, n, p, options...), variant.multiply, launches)
			fmt.Printf("%-11s  %-7s  value %d, partials %d  %v\n", layout, variant.name, n, 2*n, rate)
		}
	}
	report("LayoutLeft", par.LayoutLeft)
	report("LayoutRight", par.LayoutRight)
	report("default")
}

// timeOnOnes sets every stored number to 1, so that each value must be n and each partial 2n.
func timeOnOnes(q problem, multiply func(problem), launches int) par.FlopRate {
	m, n, p := q.A.Extent(0), q.A.Extent(1), q.A.Partials()
	par.Fill(q.A.Storage(), 1)
	par.Fill(q.b.Storage(), 1)
	multiply(q)
	par.Fence()
	timer := par.NewTimer()
	for range launches {
		multiply(q)
	}
	par.Fence()
	rate := timer.Throughput(launches * m * n * (2 + 4*p))

	c, worst := q.c.MirrorViewAndCopy(), 0.0
	for i := range m {
		worst = max(worst, math.Abs(c.At(i).Value()-float64(n)))
		for k := range p {
			worst = max(worst, math.Abs(c.At(i).Partial(k)-float64(2*n)))
		}
	}
	check("with ones", worst)
	return rate
}

// checkOnRandomData compares with the product rule, written out.
func checkOnRandomData(q problem, multiply func(problem)) {
	random := rand.New(rand.NewPCG(1, 2))
	A, b := q.A.MirrorView(), q.b.MirrorView()
	for j := range A.Extent(1) {
		for k := range A.Partials() + 1 {
			b.Storage().Set(j, k, random.Float64())
			for i := range A.Extent(0) {
				A.Storage().Set(i, j, k, random.Float64())
			}
		}
	}
	fad.DeepCopy(q.A, A)
	fad.DeepCopy(q.b, b)
	multiply(q)

	c, worst := q.c.MirrorViewAndCopy(), 0.0
	dot := func(i int, matrix par.View2[float64], vector par.View1[float64]) (sum float64) {
		for j := range vector.Extent(0) {
			sum += matrix.At(i, j) * vector.At(j)
		}
		return sum
	}
	for i := range A.Extent(0) {
		worst = max(worst, math.Abs(c.At(i).Value()-dot(i, A.Values(), b.Values())))
		for k := range A.Partials() {
			want := dot(i, A.Derivatives(k), b.Values()) + dot(i, A.Values(), b.Derivatives(k))
			worst = max(worst, math.Abs(c.At(i).Partial(k)-want))
		}
	}
	check("on random data", worst)
}

func check(what string, worst float64) {
	if worst > 1e-14 || math.IsNaN(worst) {
		panic(fmt.Sprint(what, ", a result is off by ", worst))
	}
}
