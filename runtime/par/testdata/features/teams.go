// Teams, their nested patterns and scratch.
package main

import (
	"fmt"

	"stride/runtime/par"
)

const league, rows, columns = 5, 4, 6

func main() {
	a := par.NewView3[int]("a", league, rows, columns, chosenLayout())
	teams := par.TeamPolicy(league, par.Auto)
	par.For("fill", teams.VectorLength(8), func(team par.Team) {
		par.NestedFor(par.TeamThreadRange(team, rows), func(j int) {
			par.NestedFor(par.ThreadVectorRange(team, columns), func(k int) { a.Set(team.LeagueRank(), j, k, team.LeagueRank()+j*k) })
		})
	})
	expect("three levels", par.Reduce("sum", teams.Schedule(par.Dynamic), func(team par.Team, total *int) {
		sum := par.NestedReduce(par.TeamThreadRange(team, rows), func(j int, u *int) {
			*u += par.NestedReduce(par.ThreadVectorRange(team, columns), func(k int, u *int) { *u += a.At(team.LeagueRank(), j, k) })
		})
		team.SinglePerTeam(func() { *total += sum })
	}), 690)
	expect("ranks", par.Reduce("ranks", par.TeamPolicy(league, par.TeamSizeMax()), func(team par.Team, u *int) {
		if team.TeamRank() == team.TeamSize()-1 {
			team.SinglePerThread(func() { *u += team.LeagueSize() + team.LeagueRank() })
		}
	}), 35)
	nested(teams, a)
	scratch(teams, a)
}

func nested(teams par.Policy[par.Team], a par.View3[int]) {
	out, ticket := par.NewView2[int]("out", league, columns+3), par.NewView0[int]("ticket")
	tickets := par.Reduce("nested", teams, func(team par.Team, tickets *int) {
		i := team.LeagueRank()
		total := par.NestedScan(par.TeamThreadRange(team, columns), func(k int, u *int, final bool) {
			if *u += a.At(i, 1, k); final {
				out.Set(i, k, *u)
			}
		})
		least := par.NestedReduceWith(par.TeamVectorRange(team, columns).From(2), par.Min[int](), func(k int, u *int) { *u = min(*u, a.At(i, 3, k)) })
		product := par.NestedScanWith(par.ThreadVectorRange(team, 4), par.Prod[int](), func(k int, u *int, _ bool) { *u *= k + 1 })
		mine := par.BroadcastPerTeam(team, func() int { return par.AtomicAdd(ticket, 1) }) + par.BroadcastPerThread(team, func() int { return 10 })
		team.SinglePerTeam(func() {
			out.Set(i, columns, total)
			out.Set(i, columns+1, least)
			out.Set(i, columns+2, product)
			*tickets += mine
		})
	})
	var row []int
	host := out.MirrorViewAndCopy()
	for k := range out.Extent(1) {
		row = append(row, host.At(2, k))
	}
	expect("scans and reducers", row, "[2 5 9 14 20 27 27 8 24]")
	expect("broadcasts", tickets, 60)
}

// Each View has values of its own, so the sum is wrong if any two share memory.
func scratch(teams par.Policy[par.Team], a par.View3[int]) {
	policy := teams.TeamScratch(0, 8).TeamScratch(0, par.ScratchSize[int8](3)+par.ScratchSize[int](rows*columns)).
		TeamScratch(1, par.ScratchSize[float64](10_000)).ThreadScratch(0, par.ScratchSize[int](1)).ThreadScratch(1, par.ScratchSize[int32](8))
	expect("scratch", par.Reduce("scratch", policy, func(team par.Team, total *int) {
		odd := par.NewScratch1[int8](team.TeamScratch(0), 3)
		tile := par.NewScratch2[int](team.TeamScratch(0), rows, columns)
		large := par.NewScratch1[float64](team.TeamScratch(1), 10_000)
		own := par.NewScratch0[int](team.ThreadScratch(0))
		cube := par.NewScratch3[int32](team.ThreadScratch(1), 2, 2, 2)
		own.Set(1000)
		cube.Set(1, 1, 1, 10_000)
		team.SinglePerTeam(func() {
			odd.Set(2, 1)
			large.Set(0, 100_000)
			large.Set(9_999, 1_000_000)
		})
		par.NestedFor(par.TeamVectorRange(team, rows*columns), func(n int) { tile.Set(n/columns, n%columns, a.At(team.LeagueRank(), n/columns, n%columns)) })
		team.Barrier()
		line := tile.Subview1(par.All, columns-1)
		sum := par.NestedReduce(par.TeamThreadRange(team, rows), func(j int, u *int) { *u += line.At(j) })
		team.SinglePerTeam(func() {
			*total += sum + int(odd.At(2)) + own.At() + int(cube.At(1, 1, 1)) + int(large.At(0)+large.At(9_999))
		})
	}), 5_555_195)
	most := par.ScratchSizeMax(0)
	expect("the most scratch", par.Reduce("most", teams.TeamScratch(0, most), func(team par.Team, u *int) {
		all := par.NewScratch1[uint8](team.TeamScratch(0), most)
		team.SinglePerTeam(func() {
			all.Set(all.Size()-1, 1)
			*u += int(all.At(all.Size() - 1))
		})
	}), league)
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
