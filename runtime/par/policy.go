package par

import "stride/runtime/internal/core"

// Policy is the iterations of a launch, and how to run them. I is what the kernel is given:
// an int for a [Range], an array of ints for an [MDRange], and a [Team] for a [TeamPolicy].
// A plain count n stands for Range(0, n). A method returns a changed copy.
type Policy[I any] struct {
	_        [0]*I // so that policies of different kinds do not convert
	work     core.Work
	schedule Schedule
	chunk    int
	box      box
	teams    teamShape
}

// Range is the iterations from begin up to, but not including, end.
func Range(begin, end int) Policy[int] { return Policy[int]{work: core.Work{Begin: begin, End: end}} }

// Schedule is how iterations are given to workers.
type Schedule int

const (
	// Static gives each worker one contiguous share. It is the default.
	Static Schedule = iota
	// Dynamic gives a worker the next chunk whenever it is free, which evens out iterations of unequal cost.
	Dynamic
)

// Schedule sets the schedule.
func (p Policy[I]) Schedule(schedule Schedule) Policy[I] {
	p.schedule = schedule
	return p
}

// ChunkSize sets the number of iterations, tiles or teams that a Dynamic schedule hands out at once.
func (p Policy[I]) ChunkSize(size int) Policy[I] {
	if size < 1 {
		core.Fail("the chunk size is %d, but must be at least 1", size)
	}
	p.chunk = size
	return p
}

// On puts the launch in an instance's queue.
func (p Policy[I]) On(instance Instance) Policy[I] {
	p.work.Instance = instance.id
	return p
}

// prepare checks a policy and works out what its launch needs.
func prepare[I any](label string, policy any) (p Policy[I]) {
	if count, ok := policy.(int); ok {
		p.work.End = count
	} else {
		p = policy.(Policy[I])
	}
	var index I
	if _, isRange := any(index).(int); !isRange || p.schedule == Dynamic || p.box.rank != 0 || p.teams.size != 0 {
		p.complete(label)
	}
	return p
}

func (p *Policy[I]) complete(label string) {
	var index I
	switch {
	case !p.gives(index):
		core.Fail("kernel %q takes a %T, so it needs a policy that gives one", label, index)
	case p.teams.size != 0:
		p.teams.prepare(label)
	case p.box.rank != 0:
		p.work.End, p.work.Iterations = p.box.prepare(label)
	}
	if p.schedule == Dynamic {
		const chunksForEachWorker = 32
		if p.work.Chunk = p.chunk; p.chunk == 0 {
			p.work.Chunk = max(1, (p.work.End-p.work.Begin)/core.Concurrency()/chunksForEachWorker)
		}
	}
}

// gives reports whether the iterations have the type of index. Go lets one kind of Policy be converted to any other,
// and runTiles would then write its ints over whatever that holds.
func (p *Policy[I]) gives(index any) bool {
	switch index.(type) {
	case int:
		return p.box.rank == 0 && p.teams.size == 0
	case Team:
		return p.teams.size != 0
	case [2]int, [3]int, [4]int, [5]int, [6]int:
		return p.box.rank == sizeOf[I]()/sizeOf[int]()
	}
	return false
}

// run is one worker's share of a launch.
func run[I any](p *Policy[I], worker, begin, end int, body func(I)) {
	switch each := any(body).(type) {
	case func(int):
		for i := begin; i < end; i++ {
			each(i)
		}
	case func(Team):
		p.teams.run(worker, begin, end, each)
	default:
		runTiles(&p.box, begin, end, body)
	}
}
