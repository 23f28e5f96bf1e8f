package par

import "stride/runtime/internal/core"

// Auto lets the execution space choose a team size or a vector length. It is the portable choice.
const Auto = -1 << 63

// TeamPolicy is a league of so many teams, each of teamSize threads, which all run the kernel.
func TeamPolicy(league, teamSize int) Policy[Team] {
	if teamSize < 1 && teamSize != Auto {
		core.Fail("the team size is %d, but must be at least 1, or par.Auto", teamSize)
	}
	var p Policy[Team]
	p.plan.Work.End, p.plan.Teams.Size, p.plan.Teams.Lanes = league, teamSize, Auto
	return p
}

// TeamSizeMax is the largest team that this run's execution space has. On a CPU it is 1.
func TeamSizeMax() int { return core.TeamSizeMax }

// VectorLength sets the number of lanes that each thread of a TeamPolicy has. On a CPU, one lane does the work of all.
func (p Policy[I]) VectorLength(lanes int) Policy[I] {
	p.needTeams("a VectorLength")
	if lanes != Auto && (lanes < 1 || lanes > core.VectorLengthMax) {
		core.Fail("the vector length is %d, but must be from 1 to %d, or par.Auto", lanes, core.VectorLengthMax)
	}
	p.plan.Teams.Lanes = lanes
	return p
}

func (p *Policy[I]) needTeams(what string) {
	if p.plan.Teams.Size == 0 {
		core.Fail("only a TeamPolicy has %s", what)
	}
}

func runTeams(p *core.Policy, worker, begin, end int, body func(Team)) {
	scratch := scratchOf(&p.Teams, worker)
	for rank := begin; rank < end; rank++ {
		scratch.used = [core.ScratchRegions]int{}
		body(Team{rank, p.Work.End, &scratch})
	}
}

// Team is what each thread of a team is given.
type Team struct {
	leagueRank, leagueSize int
	scratch                *scratchState
}

// LeagueRank is the number of this team, from 0.
func (t Team) LeagueRank() int { return t.leagueRank }

// LeagueSize is the number of teams.
func (t Team) LeagueSize() int { return t.leagueSize }

// TeamRank is the number of this thread in its team, from 0.
func (t Team) TeamRank() int { return 0 }

// TeamSize is the number of threads in the team.
func (t Team) TeamSize() int { return core.TeamSizeMax }

// Barrier waits until every thread of the team has come to it. All must, equally often.
func (t Team) Barrier() {}

// SinglePerTeam calls body on one thread of the team. The others do not wait.
func (t Team) SinglePerTeam(body func()) { body() }

// SinglePerThread calls body on one lane of each thread.
func (t Team) SinglePerThread(body func()) { body() }

// BroadcastPerTeam calls body on one thread of the team, and gives its result to all.
func BroadcastPerTeam[T any](team Team, body func() T) T { return body() }

// BroadcastPerThread calls body on one lane of each thread, and gives its result to that thread's lanes.
func BroadcastPerThread[T any](team Team, body func() T) T { return body() }

// NestedRange is the iterations of a pattern inside a team's kernel, and who shares them.
type NestedRange struct{ begin, end int }

// TeamThreadRange shares the iterations below count among a team's threads.
func TeamThreadRange(team Team, count int) NestedRange { return NestedRange{0, count} }

// ThreadVectorRange shares the iterations below count among one thread's lanes.
func ThreadVectorRange(team Team, count int) NestedRange { return NestedRange{0, count} }

// TeamVectorRange shares the iterations below count among all the lanes of all a team's threads.
func TeamVectorRange(team Team, count int) NestedRange { return NestedRange{0, count} }

// From starts the iterations at begin, and not at 0. They end where they did.
func (r NestedRange) From(begin int) NestedRange { return NestedRange{begin, r.end} }

// NestedFor is [For] inside a team's kernel. It has no barrier, before or after.
func NestedFor(r NestedRange, body func(i int)) {
	for i := r.begin; i < r.end; i++ {
		body(i)
	}
}

// NestedReduce is [Reduce] inside a team's kernel. All who share the range get the result.
func NestedReduce[T Number](r NestedRange, body func(i int, update *T)) T {
	return NestedReduceWith(r, Reducer[T]{}, body)
}

// NestedReduceWith is [ReduceWith] inside a team's kernel.
func NestedReduceWith[T any](r NestedRange, reducer Reducer[T], body func(i int, update *T)) T {
	update := reducer.Identity
	NestedFor(r, func(i int) { body(i, &update) })
	return reducer.final(update)
}

// NestedScan is [Scan] inside a team's kernel. All who share the range get the total.
func NestedScan[T Number](r NestedRange, body func(i int, update *T, final bool)) (total T) {
	NestedFor(r, func(i int) { body(i, &total, true) })
	return total
}

// NestedScanWith is [ScanWith] inside a team's kernel.
func NestedScanWith[T any](r NestedRange, reducer Reducer[T], body func(i int, update *T, final bool)) T {
	return NestedReduceWith(r, reducer, func(i int, update *T) { body(i, update, true) })
}
