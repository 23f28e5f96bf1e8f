package par_test

import (
	"fmt"

	"stride/runtime/par"
)

// Every thread of a team runs the kernel, so only one of them may add the team's result.
func ExampleTeamPolicy() {
	A := par.NewView2[int]("A", 3, 4)
	par.Fill(A, 2)
	fmt.Println(par.Reduce("sum", par.TeamPolicy(A.Extent(0), par.Auto), func(team par.Team, total *int) {
		row := par.NestedReduce(par.TeamThreadRange(team, A.Extent(1)), func(j int, sum *int) { *sum += A.At(team.LeagueRank(), j) })
		team.SinglePerTeam(func() { *total += row })
	}))
	// Output: 24
}

func ExampleTeam() {
	fmt.Println(par.Reduce("last thread", par.TeamPolicy(3, par.TeamSizeMax()), func(team par.Team, count *int) {
		if team.LeagueRank() == team.LeagueSize()-1 && team.TeamRank() == team.TeamSize()-1 {
			team.SinglePerThread(func() { *count++ })
		}
	}))
	// Output: 1
}

func ExampleNestedFor() {
	cube := par.NewView3[int]("cube", 2, 3, 32)
	par.For("number", par.TeamPolicy(2, par.Auto).VectorLength(32), func(team par.Team) {
		i := team.LeagueRank()
		par.NestedFor(par.TeamThreadRange(team, 3), func(j int) {
			par.NestedFor(par.ThreadVectorRange(team, 32), func(k int) { cube.Set(i, j, k, i+j+k) })
		})
	})
	fmt.Println(cube.MirrorViewAndCopy().At(1, 2, 31))
	// Output: 34
}

func ExampleNestedReduceWith() {
	x := par.NewUnmanaged1([]int{99, 5, 8, 2}, 4)
	par.For("largest but the first", par.TeamPolicy(1, par.Auto), func(team par.Team) {
		rest := par.TeamVectorRange(team, 4).From(1)
		most := par.NestedReduceWith(rest, par.Max[int](), func(i int, most *int) { *most = max(*most, x.At(i)) })
		team.SinglePerTeam(func() { fmt.Println(most) })
	})
	// Output: 8
}

func ExampleNestedScan() {
	out := make([]int, 8)
	running := par.NewUnmanaged2(out, 2, 4)
	par.For("sums and products", par.TeamPolicy(1, par.Auto), func(team par.Team) {
		all := par.TeamThreadRange(team, 4)
		par.NestedScan(all, func(i int, sum *int, final bool) {
			if *sum += i + 1; final {
				running.Set(0, i, *sum)
			}
		})
		par.NestedScanWith(all, par.Prod[int](), func(i int, product *int, final bool) {
			if *product *= i + 1; final {
				running.Set(1, i, *product)
			}
		})
	})
	par.Fence()
	fmt.Println(out)
	// Output: [1 3 6 10 1 2 6 24]
}

func ExampleBroadcastPerTeam() {
	next := par.NewView1[int]("next", 2)
	fmt.Println(par.Reduce("tickets", par.TeamPolicy(4, par.Auto), func(team par.Team, sum *int) {
		ours := par.BroadcastPerTeam(team, func() int { return par.AtomicAdd(next.Element(0), 1) })
		mine := par.BroadcastPerThread(team, func() int { return par.AtomicAdd(next.Element(1), 1) })
		team.SinglePerThread(func() { *sum += ours + mine })
	}))
	// Output: 12
}

func ExampleNewScratch1() {
	numbers := []int{1, 2, 3, 4, 5, 6}
	A := par.NewUnmanaged2(numbers, 2, 3)
	policy := par.TeamPolicy(2, par.Auto).TeamScratch(0, par.ScratchSize[int](3))
	par.For("reverse rows", policy, func(team par.Team) {
		i, row := team.LeagueRank(), par.NewScratch1[int](team.TeamScratch(0), 3)
		par.NestedFor(par.TeamThreadRange(team, 3), func(j int) { row.Set(j, A.At(i, j)) })
		team.Barrier()
		par.NestedFor(par.TeamThreadRange(team, 3), func(j int) { A.Set(i, j, row.At(2-j)) })
	})
	par.Fence()
	fmt.Println(numbers)
	// Output: [3 2 1 6 5 4]
}

func ExampleScratchSpace() {
	level, bytes := 0, par.ScratchSize[float64](100*100)
	if bytes > par.ScratchSizeMax(0) {
		level = 1
	}
	par.For("workspace", par.TeamPolicy(1, 1).ThreadScratch(level, bytes), func(team par.Team) {
		own := team.ThreadScratch(level)
		fmt.Println(level, par.NewScratch2[float64](own, 100, 100).Size())
	})
	// Output: 1 10000
}

// Each operation returns the old value, so adding 1 hands out tickets.
func ExampleAtomicAdd() {
	count, multiples := par.NewView0[int]("count"), par.NewView1[int]("multiples", 100)
	par.For("gather", 100, func(i int) {
		if i%7 == 0 {
			multiples.Set(par.AtomicAdd(count, 1), i)
		}
	})
	fmt.Println(count.MirrorViewAndCopy().At())
	// Output: 15
}

func ExampleAtomicSub() {
	cells := []int{100, 1, 1000, 17, 100, 0}
	x := par.NewUnmanaged1(cells, 6)
	par.For("arithmetic", 3, func(i int) {
		par.AtomicSub(x.Element(0), 10)
		par.AtomicMul(x.Element(1), 2)
		par.AtomicDiv(x.Element(2), 10)
		par.AtomicMod(x.Element(3), 5)
		par.AtomicMin(x.Element(4), i)
		par.AtomicMax(x.Element(5), i)
	})
	par.Fence()
	fmt.Println(cells)
	// Output: [70 8 1 2 0 2]
}

func ExampleAtomicOr() {
	cells := []uint8{0, 0xff, 0b1010}
	x := par.NewUnmanaged1(cells, 3)
	par.For("bits", 3, func(i int) {
		par.AtomicOr(x.Element(0), 1<<i)
		par.AtomicAnd(x.Element(1), ^uint8(1<<i))
		par.AtomicXor(x.Element(2), 1<<i)
	})
	par.Fence()
	fmt.Printf("%b\n", cells)
	// Output: [111 11111000 1101]
}

func ExampleAtomicCompareExchange() {
	owner := par.NewView0[int]("owner", par.HostSpace)
	par.AtomicStore(owner, -1)
	fmt.Println(par.AtomicCompareExchange(owner, -1, 5), par.AtomicCompareExchange(owner, -1, 6))
	fmt.Println(par.AtomicExchange(owner, 7), par.AtomicLoad(owner))
	// Output:
	// -1 5
	// 5 7
}

func ExampleAtomicUpdate() {
	level := par.NewView0[int]("level")
	par.For("saturate", 1000, func(int) { par.AtomicUpdate(level, func(old int) int { return min(old+1, 255) }) })
	fmt.Println(level.MirrorViewAndCopy().At())
	// Output: 255
}
