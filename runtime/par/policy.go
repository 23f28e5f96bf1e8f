package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// Policy is the iterations of a launch, and how to run them. I is what the kernel is given:
// an int for a [Range], an array of ints for an [MDRange], and a [Team] for a [TeamPolicy].
// A plain count n stands for Range(0, n). A method returns a changed copy.
type Policy[I any] struct {
	_    [0]*I // so that policies of different kinds do not convert
	plan core.Policy
}

// Range is the iterations from begin up to, but not including, end.
func Range(begin, end int) (p Policy[int]) {
	p.plan.Work.Begin, p.plan.Work.End = begin, end
	return p
}

// Schedule is how iterations are given to workers.
type Schedule int

const (
	// Static gives each worker one contiguous share. It is the default. A GPU has a schedule of its own, and heeds neither.
	Static Schedule = iota
	// Dynamic gives a worker the next chunk whenever it is free, which evens out iterations of unequal cost.
	Dynamic
)

// Schedule sets the schedule.
func (p Policy[I]) Schedule(schedule Schedule) Policy[I] {
	p.plan.Dynamic = schedule == Dynamic
	return p
}

// ChunkSize sets the number of iterations, tiles or teams that a Dynamic schedule hands out at once.
func (p Policy[I]) ChunkSize(size int) Policy[I] {
	if size < 1 {
		core.Fail("the chunk size is %d, but must be at least 1", size)
	}
	p.plan.Work.Chunk = size
	return p
}

// On puts the launch in an instance's queue.
func (p Policy[I]) On(instance Instance) Policy[I] {
	p.plan.Work.Instance = instance.id
	return p
}

// prepare leaves its work to native code and has no branch, which makes a launch cheap for the interpreter.
func prepare[I any, P int | Policy[I]](p *core.Policy, label string, policy P) {
	var index I
	core.Prepare(p, label, unsafe.Pointer(&policy), unsafe.Sizeof(policy), index)
}
