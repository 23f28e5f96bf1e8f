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

// TeamSizeMax is the largest team that this run's execution space has. It is 1 on a CPU, and 1024 on a GPU.
func TeamSizeMax() int { return teamSizeMax }

// VectorLength sets the number of lanes that each thread of a TeamPolicy has. On a CPU, one lane does the work of all.
// A GPU rounds it down to a power of two, within a warp and within the limit on a team's lanes.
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

// Team is what each thread of a team is given.
type Team struct {
	member                 member
	leagueRank, leagueSize int
	scratch                *scratchState
}

// LeagueRank is the number of this team, from 0.
func (t Team) LeagueRank() int { return t.leagueRank }

// LeagueSize is the number of teams.
func (t Team) LeagueSize() int { return t.leagueSize }

// TeamRank is the number of this thread in its team, from 0.
func (t Team) TeamRank() int { return t.member.rank() }

// TeamSize is the number of threads in the team.
func (t Team) TeamSize() int { return t.member.size() }

// Barrier waits until every thread of the team has come to it. All must, equally often.
func (t Team) Barrier() { t.member.barrier() }

// SinglePerTeam calls body on one thread of the team. The others do not wait.
func (t Team) SinglePerTeam(body func()) { t.member.single(teamLanes, body) }

// SinglePerThread calls body on one lane of each thread.
func (t Team) SinglePerThread(body func()) { t.member.single(threadLanes, body) }

// BroadcastPerTeam calls body on one thread of the team, and gives its result to all.
func BroadcastPerTeam[T any](team Team, body func() T) T {
	checkShared[T]()
	return broadcast(team.member, teamLanes, body)
}

// BroadcastPerThread calls body on one lane of each thread, and gives its result to that thread's lanes.
func BroadcastPerThread[T any](team Team, body func() T) T {
	checkShared[T]()
	return broadcast(team.member, threadLanes, body)
}

// checkShared refuses what threads could not safely hand each other: if one failed, the others would take its leavings for a pointer.
func checkShared[T any]() {
	if holdsPointers[T]() {
		core.Fail("a value that a team broadcasts, reduces or scans must be a number, a boolean, or an array or a struct of those")
	}
}

// A group is who take part in something together.
type group int

const (
	teamThreads group = iota
	threadLanes
	teamLanes
)

// NestedRange is the iterations of a pattern inside a team's kernel, and who shares them.
type NestedRange struct {
	member     member
	among      group
	begin, end int
}

// TeamThreadRange shares the iterations below count among a team's threads.
func TeamThreadRange(team Team, count int) NestedRange {
	return NestedRange{team.member, teamThreads, 0, count}
}

// ThreadVectorRange shares the iterations below count among one thread's lanes.
func ThreadVectorRange(team Team, count int) NestedRange {
	return NestedRange{team.member, threadLanes, 0, count}
}

// TeamVectorRange shares the iterations below count among all the lanes of all a team's threads.
func TeamVectorRange(team Team, count int) NestedRange {
	return NestedRange{team.member, teamLanes, 0, count}
}

// From starts the iterations at begin, and not at 0. They end where they did.
func (r NestedRange) From(begin int) NestedRange { return NestedRange{r.member, r.among, begin, r.end} }

// NestedFor is [For] inside a team's kernel. It has no barrier, before or after.
func NestedFor(r NestedRange, body func(i int)) { nestedFor(r, body) }

// NestedReduce is [Reduce] inside a team's kernel. All who share the range get the result.
func NestedReduce[T Number](r NestedRange, body func(i int, update *T)) T {
	return nestedReduce(r, Sum[T](), body)
}

// NestedReduceWith is [ReduceWith] inside a team's kernel.
func NestedReduceWith[T any](r NestedRange, reducer Reducer[T], body func(i int, update *T)) T {
	if reducer.Join == nil {
		core.Fail("a nested reduction's Reducer has no Join")
	}
	checkShared[T]()
	return nestedReduce(r, reducer, body)
}

// NestedScan is [Scan] inside a team's kernel. All who share the range get the total.
func NestedScan[T Number](r NestedRange, body func(i int, update *T, final bool)) T {
	return nestedScan(r, Sum[T](), body)
}

// NestedScanWith is [ScanWith] inside a team's kernel.
func NestedScanWith[T any](r NestedRange, reducer Reducer[T], body func(i int, update *T, final bool)) T {
	if reducer.Join == nil {
		core.Fail("a nested scan's Reducer has no Join")
	}
	checkShared[T]()
	return nestedScan(r, reducer, body)
}
