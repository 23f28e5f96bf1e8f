//go:build ignore

// Common kernels, each at a size that fits in the caches and at a large one. The parameter "kernel" chooses some, with commas between.
package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"stride/runtime/fad"
	"stride/runtime/par"
)

var onGPU = !par.HostSpace.AccessibleFromKernels()

func main() {
	chosen := par.StringParam("kernel", "all")
	run := func(name, unit string, kernel func(n int) float64, cpuSizes, gpuSizes []int) {
		if chosen == "all" || slices.Contains(strings.Split(chosen, ","), name) {
			for _, n := range choose(cpuSizes, gpuSizes) {
				fmt.Printf("%s, n = %d\t%g\t%s\n", name, n, kernel(n), unit)
			}
		}
	}
	run("triad", "GB/s", triad, []int{1 << 16, 1 << 24}, []int{1 << 20, 1 << 26})
	run("dot", "GB/s", dot, []int{1 << 16, 1 << 24}, []int{1 << 20, 1 << 26})
	run("yax-flat", "GB/s", yAxFlat, []int{128, 32768}, []int{1 << 16, 1 << 18})
	run("yax-teams", "GB/s", yAxTeams, []int{128, 32768}, []int{2048, 1 << 17})
	run("stencil", "GB/s", stencil, []int{48, 250}, []int{98, 386})
	run("spmv", "GFLOP/s", sparseMatVec, []int{1 << 13, 1 << 21}, []int{1 << 17, 1 << 23})
	run("histogram", "M updates/s", histogram, []int{1 << 15, 1 << 22}, []int{1 << 21, 1 << 26})
	run("scan", "GB/s", scan, []int{1 << 16, 1 << 24}, []int{1 << 20, 1 << 26})
	run("transpose", "GB/s", transpose, []int{288, 4000}, []int{1024, 8000})
	run("nbody", "M pairs/s", nBody, []int{256, 4096}, []int{1 << 15, 1 << 17})
	run("dual", "GFLOP/s", dualMatVec, []int{256, 40000}, []int{4096, 1 << 17})
	run("launch", "µs", emptyLaunch, []int{64}, []int{64})
}

func choose[T any](cpu, gpu T) T {
	if onGPU {
		return gpu
	}
	return cpu
}

// steadySeconds is the mean time of a launch over about 50 ms, after 30 ms that are not counted.
func steadySeconds(launches func(count int)) float64 {
	batch := func(count int) float64 {
		par.Fence()
		timer := par.NewTimer()
		launches(count)
		par.Fence()
		return timer.Seconds() / float64(count)
	}
	each := batch(1)
	for count, warm := 1, 0.0; warm < 0.03; count *= 2 {
		each = batch(count)
		warm += each * float64(count)
	}
	return batch(max(3, int(0.05/each)))
}

// perSecond is the rate of some work that each launch does.
func perSecond(work int, launch func()) float64 {
	return float64(work) / steadySeconds(func(count int) {
		for range count {
			launch()
		}
	})
}

func check(right bool) {
	if !right {
		panic("wrong result")
	}
}

func checkAll(n int, right func(i int) bool) {
	check(n == par.Reduce("check", n, func(i int, count *int) {
		if right(i) {
			*count++
		}
	}))
}

// ramp is 0, 1, 2 and so on. Small whole numbers make results exact, in whatever order they are added.
func ramp(label string, n int) par.View1[float64] {
	v := par.NewView1[float64](label, n)
	par.For(label, n, func(i int) { v.Set(i, float64(i)) })
	return v
}

func filled(label string, n int, value float64) par.View1[float64] {
	v := par.NewView1[float64](label, n)
	par.Fill(v, value)
	return v
}

func triad(n int) float64 {
	a, b, c := filled("a", n, 0), ramp("b", n), filled("c", n, 2)
	rate := perSecond(24*n, func() {
		par.For("triad", n, func(i int) { a.Set(i, math.FMA(3, c.At(i), b.At(i))) })
	})
	checkAll(n, func(i int) bool { return a.At(i) == float64(i+6) })
	return rate / 1e9
}

func dot(n int) float64 {
	a, b, sum := ramp("a", n), filled("b", n, 2), 0.0
	rate := perSecond(16*n, func() {
		sum = par.Reduce("dot", n, func(i int, update *float64) { *update += a.At(i) * b.At(i) })
	})
	check(sum == float64(n*(n-1)))
	return rate / 1e9
}

func yAx(n, m int, layout par.Layout, product func(A par.View2[float64], x, y par.View1[float64]) float64) float64 {
	A, x, y, sum := par.NewView2[float64]("A", n, m, layout), filled("x", m, 1), filled("y", n, 2), 0.0
	par.For("A", n, func(j int) {
		for i := range m {
			A.Set(j, i, float64(i+j))
		}
	})
	rate := perSecond(8*(n*m+m+n), func() { sum = product(A, x, y) })
	check(sum == float64(n*m*(n+m-2)))
	return rate / 1e9
}

// yAxFlat has short rows on a GPU, which needs many to be busy.
func yAxFlat(n int) float64 {
	return yAx(n, choose(1024, n/1024), choose(par.LayoutRight, par.LayoutLeft), func(A par.View2[float64], x, y par.View1[float64]) float64 {
		m := A.Extent(1)
		return par.Reduce("yAx", n, func(j int, update *float64) {
			row := 0.0
			for i := range m {
				row += A.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		})
	})
}

func yAxTeams(n int) float64 {
	teams := par.TeamPolicy(n, par.Auto)
	return yAx(n, 1024, par.LayoutRight, func(A par.View2[float64], x, y par.View1[float64]) float64 {
		m := A.Extent(1)
		return par.Reduce("yAx by teams", teams, func(team par.Team, update *float64) {
			j := team.LeagueRank()
			row := par.NestedReduce(par.TeamThreadRange(team, m), func(i int, row *float64) { *row += A.At(j, i) * x.At(i) })
			team.SinglePerTeam(func() { *update += y.At(j) * row })
		})
	})
}

// stencil is the seven-point Laplacian on an n × n × n grid.
func stencil(n int) float64 {
	u, v := par.NewView3[float64]("u", n, n, n), par.NewView3[float64]("v", n, n, n)
	par.For("u", par.MDRange([3]int{}, [3]int{n, n, n}), func(at [3]int) {
		i, j, k := at[0], at[1], at[2]
		u.Set(i, j, k, float64(i*i+2*j*j+3*k*k))
	})
	interior, m := par.MDRange([3]int{1, 1, 1}, [3]int{n - 1, n - 1, n - 1}), n-2
	if onGPU {
		interior = interior.Tiles(32, 4, 2)
	}
	rate := perSecond(16*m*m*m, func() {
		par.For("stencil", interior, func(at [3]int) {
			i, j, k := at[0], at[1], at[2]
			around := u.At(i-1, j, k) + u.At(i+1, j, k) + u.At(i, j-1, k) + u.At(i, j+1, k) + u.At(i, j, k-1) + u.At(i, j, k+1)
			v.Set(i, j, k, math.FMA(-6, u.At(i, j, k), around))
		})
	})
	checkAll(m*m*m, func(c int) bool { return v.At(1+c/(m*m), 1+c/m%m, 1+c%m) == 12 })
	return rate / 1e9
}

// sparseMatVec has compressed rows of 4 to 12 entries.
func sparseMatVec(n int) float64 {
	length := func(row int) int { return 4 + row%9 }
	column := func(row, k int) int { return (row + 37*k*k) % n }
	starts := par.NewView1[int32]("starts", n+1)
	entries := par.Scan("starts", n, func(row int, update *int, final bool) {
		if *update += length(row); final {
			starts.Set(row+1, int32(*update))
		}
	})
	columns, values := par.NewView1[int32]("columns", entries), filled("values", entries, 2)
	par.For("columns", n, func(row int) {
		for k := range length(row) {
			columns.Set(int(starts.At(row))+k, int32(column(row, k)))
		}
	})
	x, y := ramp("x", n), filled("y", n, 0)
	rate := perSecond(2*entries, func() {
		par.For("spmv", n, func(row int) {
			sum := 0.0
			for k, end := int(starts.At(row)), int(starts.At(row+1)); k < end; k++ {
				sum += values.At(k) * x.At(int(columns.At(k)))
			}
			y.Set(row, sum)
		})
	})
	checkAll(n, func(row int) bool {
		want := 0
		for k := range length(row) {
			want += 2 * column(row, k)
		}
		return y.At(row) == float64(want)
	})
	return rate / 1e9
}

// histogram scatters n keys evenly over n/8 bins. Its n is a power of two.
func histogram(n int) float64 {
	keys, bins, launches := par.NewView1[int32]("keys", n), par.NewView1[int32]("bins", n/8), int32(0)
	par.For("keys", n, func(i int) { keys.Set(i, int32(i*2654435761%n/8)) })
	rate := perSecond(n, func() {
		par.For("histogram", n, func(i int) { par.AtomicAdd(bins.Element(int(keys.At(i))), 1) })
		launches++
	})
	checkAll(n/8, func(bin int) bool { return bins.At(bin) == 8*launches })
	return rate / 1e6
}

func scan(n int) float64 {
	in, out := par.NewView1[int]("in", n), par.NewView1[int]("out", n)
	par.For("in", n, func(i int) { in.Set(i, i) })
	rate := perSecond(16*n, func() {
		par.Scan("scan", n, func(i int, update *int, final bool) {
			if *update += in.At(i); final {
				out.Set(i, *update)
			}
		})
	})
	checkAll(n, func(i int) bool { return out.At(i) == i*(i+1)/2 })
	return rate / 1e9
}

// transpose passes each tile of an n × n matrix through team scratch. Its n is a multiple of the tile's edge.
// A GPU's tile has a spare column, so that the elements of a column are in different banks.
func transpose(n int) float64 {
	const edge = 32
	A, B, across := par.NewView2[float64]("A", n, n, par.LayoutRight), par.NewView2[float64]("B", n, n, par.LayoutRight), n/edge
	par.For("A", n*n, func(c int) { A.Set(c/n, c%n, float64(c)) })
	turn := func(team par.Team, columns int) {
		top, left := team.LeagueRank()/across*edge, team.LeagueRank()%across*edge
		tile := par.NewScratch2[float64](team.TeamScratch(0), edge, columns)
		par.NestedFor(par.TeamThreadRange(team, edge), func(i int) {
			par.NestedFor(par.ThreadVectorRange(team, edge), func(j int) { tile.Set(i, j, A.At(top+i, left+j)) })
		})
		team.Barrier()
		par.NestedFor(par.TeamThreadRange(team, edge), func(j int) {
			par.NestedFor(par.ThreadVectorRange(team, edge), func(i int) { B.Set(left+j, top+i, tile.At(i, j)) })
		})
	}
	kernel := choose(func(team par.Team) { turn(team, edge) }, func(team par.Team) { turn(team, edge+1) })
	teams := par.TeamPolicy(across*across, choose(1, 8)).VectorLength(edge).TeamScratch(0, par.ScratchSize[float64](edge*choose(edge, edge+1)))
	rate := perSecond(16*n*n, func() { par.For("transpose", teams, kernel) })
	checkAll(n*n, func(c int) bool { return B.At(c%n, c/n) == float64(c) })
	return rate / 1e9
}

// nBody adds up the softened pull of all bodies on each. They lie on a line, so the check has only one dimension.
func nBody(n int) float64 {
	const softening = 0.01
	x, y, z, mass := ramp("x", n), ramp("y", n), ramp("z", n), filled("mass", n, 2)
	pull := par.NewView2[float64]("pull", n, 3, par.FixedExtents(1))
	add := func(i int, step func(a, b, sum float64) float64) {
		xi, yi, zi := x.At(i), y.At(i), z.At(i)
		var ax, ay, az float64
		for j := range n {
			dx, dy, dz := x.At(j)-xi, y.At(j)-yi, z.At(j)-zi
			r2 := math.FMA(dz, dz, math.FMA(dy, dy, math.FMA(dx, dx, softening)))
			scale := mass.At(j) / (r2 * math.Sqrt(r2))
			ax, ay, az = step(scale, dx, ax), step(scale, dy, ay), step(scale, dz, az)
		}
		pull.Set(i, 0, ax)
		pull.Set(i, 1, ay)
		pull.Set(i, 2, az)
	}
	// On a CPU a fused step would wait longer for the last. A GPU has other threads to run meanwhile.
	kernel := choose(
		func(i int) { add(i, func(a, b, sum float64) float64 { return sum + a*b }) },
		func(i int) { add(i, func(a, b, sum float64) float64 { return math.FMA(a, b, sum) }) })
	rate := perSecond(n*n, func() { par.For("n-body", n, kernel) })
	checkAll(n, func(i int) bool {
		want := 0.0
		for j := range n {
			d := float64(j - i)
			r2 := 3*d*d + softening
			want += 2 * d / (r2 * math.Sqrt(r2))
		}
		return math.Abs(pull.At(i, 0)-want)+math.Abs(pull.At(i, 1)-want)+math.Abs(pull.At(i, 2)-want) < 1e-12
	})
	return rate / 1e6
}

// dualMatVec is c = Ab on n × 100 dual numbers, with a run-time count of partials and each row's temporary in scratch.
func dualMatVec(n int) float64 {
	const partials fad.Contiguous = 8
	A, b, c := fad.NewView2("A", n, 100, partials), fad.NewView1("b", 100, partials), fad.NewView1("c", n, partials)
	par.Fill(A.Storage(), 1)
	par.Fill(b.Storage(), 1)
	m, p := A.Extent(1), A.Partials()
	size := choose(1, 16)
	teams := par.TeamPolicy(n/size, size).VectorLength(p).ThreadScratch(0, fad.ScratchSize(1, p))
	rate := perSecond(n*m*(2+4*p), func() {
		par.For("dual mat-vec", teams, func(team par.Team) {
			i, t := team.LeagueRank()*team.TeamSize()+team.TeamRank(), fad.NewScratch(team.ThreadScratch(0), p).Spread(team)
			fad.Assign(t, fad.Const(0))
			for j := range m {
				fad.Assign(t, fad.Add(t, fad.Mul(A.At(i, j), b.At(j))))
			}
			fad.Assign(c.At(i).Spread(team), t)
		})
	})
	checkAll(n*p, func(e int) bool { return c.At(e/p).Value() == float64(m) && c.At(e/p).Partial(e%p) == float64(2*m) })
	return rate / 1e9
}

func emptyLaunch(n int) float64 {
	return 1e6 * steadySeconds(func(count int) {
		for range count {
			par.For("empty", n, func(int) {})
		}
	})
}
