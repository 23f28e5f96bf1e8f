// Nested patterns in teams of awkward shapes, with fewer and more iterations than there are threads and lanes.
package main

import (
	"fmt"

	"stride/runtime/par"
)

const league, begin = 3, 2

// matrix is 2 x 2, modulo a prime. Products of these do not commute.
type matrix [4]int32

func times(a, b matrix) (c matrix) {
	for e := range 4 {
		c[e] = (a[e&2]*b[e&1] + a[e|1]*b[e|2]) % 10007
	}
	return c
}

func factor(i int) matrix { return matrix{int32(i%11 + 1), 1, 1, 0} }

// These are the bits of what may go wrong. The first four are moved up by 4 for a ThreadVectorRange, and by 8 for a TeamVectorRange.
const (
	wrongSum = 1 << iota
	wrongMaxLoc
	wrongPrefix
	wrongTotal
	wrongTriangle = 1 << (8 + iota)
	wrongTeamBroadcast
	wrongThreadBroadcast
	wrongNeighbour
	wrongCalls
)

type trial struct {
	count int
	// prefixes has the products of the first so many factors, from begin.
	prefixes par.View1[matrix]
	// calls counts those of NestedFor in its units, and the final ones of a scan in its thousands, for each kind of range, team and iteration.
	calls par.View3[int32]
	wrong par.View0[int]
}

func (t trial) check(right bool, bit int) {
	if !right {
		par.AtomicOr(t.wrong, bit)
	}
}

// patterns has every lane check the results. The seed differs between groups, so that one's numbers cannot pass for another's.
func (t trial) patterns(r par.NestedRange, kind, seed int, called func(i int, weight int32)) {
	r, n := r.From(begin), t.count
	par.NestedFor(r, func(i int) { called(i-begin, 1) })
	sum := par.NestedReduce(r, func(i int, u *int) { *u += i - begin + seed })
	peak := par.NestedReduceWith(r, par.MaxLoc[int16](), func(i int, u *par.ValLoc[int16]) {
		if value := int16(seed + min(i-begin, n/2)); value > u.Val || value == u.Val && i < u.Loc {
			*u = par.ValLoc[int16]{Val: value, Loc: i}
		}
	})
	total := par.NestedScanWith(r, par.Reducer[matrix]{Identity: matrix{1, 0, 0, 1}, Join: times}, func(i int, u *matrix, final bool) {
		if final {
			t.check(*u == t.prefixes.At(i-begin), wrongPrefix<<(4*kind))
			called(i-begin, 1000)
		}
		*u = times(*u, factor(i))
	})
	t.check(sum == n*(n-1)/2+n*seed, wrongSum<<(4*kind))
	t.check(n == 0 && peak.Loc == par.NoLoc || peak.Loc == begin+n/2 && int(peak.Val) == seed+n/2, wrongMaxLoc<<(4*kind))
	t.check(total == t.prefixes.At(n), wrongTotal<<(4*kind))
}

func (t trial) levels(team par.Team) {
	rank, end := team.LeagueRank(), begin+t.count
	t.patterns(par.TeamThreadRange(team, end), 0, rank, func(i int, weight int32) {
		team.SinglePerThread(func() { par.AtomicAdd(t.calls.Element(0, rank, i), weight) })
	})
	t.patterns(par.ThreadVectorRange(team, end), 1, rank+league*team.TeamRank(), func(i int, weight int32) {
		if team.TeamRank() == team.TeamSize()-1 {
			par.AtomicAdd(t.calls.Element(1, rank, i), weight)
		}
	})
	t.patterns(par.TeamVectorRange(team, end), 2, rank, func(i int, weight int32) { par.AtomicAdd(t.calls.Element(2, rank, i), weight) })
}

// together adds 1 to the result for each team, if a thread's update counts once and a single runs once.
func (t trial) together(team par.Team, result *int) {
	rank, me, size, n := team.LeagueRank(), team.TeamRank(), team.TeamSize(), t.count
	// The threads of a warp leave the inner loop at different times, and some never enter it.
	triangle := par.NestedReduce(par.TeamThreadRange(team, n), func(j int, u *int) {
		*u += par.NestedReduce(par.ThreadVectorRange(team, j%7*6), func(_ int, u *int) { *u++ })
	})
	t.check(triangle == 6*(n/7*21+n%7*(n%7-1)/2), wrongTriangle)

	// The exchanges leave a mark, so a body that is called twice gives a wrong value.
	marks, own := par.NewScratch1[int32](team.TeamScratch(0), size+1), par.NewScratch0[int16](team.ThreadScratch(0))
	par.NestedFor(par.TeamVectorRange(team, size+1), func(k int) { marks.Set(k, int32(rank+k)) })
	team.Barrier()
	t.check(marks.At((me+size/2+1)%size) == int32(rank+(me+size/2+1)%size), wrongNeighbour)
	team.Barrier()
	t.check(par.BroadcastPerTeam(team, func() matrix {
		return matrix{par.AtomicExchange(marks.Element(size), -1), 1, 2, 3}
	}) == matrix{int32(rank + size), 1, 2, 3}, wrongTeamBroadcast)
	t.check(par.BroadcastPerTeam(team, func() bool { return rank == 1 }) == (rank == 1), wrongTeamBroadcast)
	t.check(par.BroadcastPerThread(team, func() matrix {
		own.Set(int16(me))
		return matrix{3, 2, 1, par.AtomicExchange(marks.Element(me), -1)}
	}) == matrix{3, 2, 1, int32(rank + me)}, wrongThreadBroadcast)
	team.Barrier()
	t.check(int(own.At()) == me, wrongNeighbour)

	*result += 2
	team.SinglePerThread(func() { *result-- })
	team.SinglePerTeam(func() { *result += 1 - size })
}

func (t trial) run(size, lanes int) bool {
	par.Fill(t.calls, 0)
	par.Fill(t.wrong, 0)
	teams := par.TeamPolicy(league, size).VectorLength(lanes)
	par.For("levels", teams, t.levels)
	result := par.Reduce("together", teams.TeamScratch(0, par.ScratchSize[int32](par.TeamSizeMax()+1)).ThreadScratch(0, 2), t.together)
	par.For("calls", 3*league*t.count, func(e int) { t.check(t.calls.At(e%3, e/3%league, e/3/league) == 1001, wrongCalls) })
	wrong := t.wrong.MirrorViewAndCopy().At()
	if wrong != 0 || result != league {
		fmt.Printf("WRONG: %d threads of %d lanes, %d iterations: bits %#05x, and %d teams of %d\n", size, lanes, t.count, wrong, result, league)
	}
	return wrong == 0 && result == league
}

func main() {
	counts, shapes := []int{0, 1, 9}, [][2]int{{1, 8}, {3, 4}, {33, 1}}
	if par.Compiled() {
		counts, shapes = []int{0, 1, 9, 32, 70, 1100}, nil
		for _, size := range []int{1, 2, 3, 31, 33, 100, 1000, 1024, par.Auto} {
			for _, lanes := range []int{1, 2, 4, 6, 8, 16, 32, 64, par.Auto} {
				shapes = append(shapes, [2]int{size, lanes})
			}
		}
	}
	right := true
	for _, count := range counts {
		prefixes := par.NewView1[matrix]("prefixes", count+1, par.HostSpace)
		prefixes.Set(0, matrix{1, 0, 0, 1})
		for i := range count {
			prefixes.Set(i+1, times(prefixes.At(i), factor(begin+i)))
		}
		t := trial{count, prefixes.MirrorViewAndCopy(par.DeviceSpace), par.NewView3[int32]("calls", 3, league, count), par.NewView0[int]("wrong")}
		for _, shape := range shapes {
			right = t.run(min(shape[0], par.TeamSizeMax()), shape[1]) && right
		}
	}
	fmt.Println("every shape", right)
	fmt.Println("a long league", longLeague())
}

// longLeague has more teams than run at one time, so each finds scratch that another has just used.
func longLeague() bool {
	const words = 70
	teams := 9
	if par.Compiled() {
		teams += par.Concurrency() / 8
	}
	policy := par.TeamPolicy(teams, min(40, par.TeamSizeMax())).VectorLength(2).
		TeamScratch(0, par.ScratchSize[int](words)).TeamScratch(1, par.ScratchSize[int](words)).ThreadScratch(1, par.ScratchSize[int](3))
	right := par.Reduce("long league", policy, func(team par.Team, right *int) {
		rank, me := team.LeagueRank(), team.TeamRank()
		near, far := par.NewScratch1[int](team.TeamScratch(0), words), par.NewScratch1[int](team.TeamScratch(1), words)
		own := par.NewScratch1[int](team.ThreadScratch(1), 3)
		par.NestedFor(par.ThreadVectorRange(team, 3), func(k int) { own.Set(k, rank+me) })
		par.NestedFor(par.TeamVectorRange(team, words), func(k int) {
			near.Set(k, rank+k)
			far.Set(k, rank-k)
		})
		team.Barrier()
		par.NestedFor(par.TeamThreadRange(team, words), func(j int) {
			if k := words - 1 - j; near.At(k) == rank+k && far.At(k) == rank-k && own.At(j%3) == rank+me {
				*right++
			}
		})
	})
	if right != teams*words {
		fmt.Println("WRONG:", right, "words were right, of", teams*words)
	}
	return right == teams*words
}
