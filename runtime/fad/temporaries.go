package fad

import (
	"stride/runtime/internal/core"
	"stride/runtime/par"
)

// ScratchSize is the number of bytes of scratch to ask for, for so many dual numbers.
func ScratchSize(count, partials int) int {
	if uint(count) > mostPartials {
		core.Fail("fad: a scratch View cannot have %d dual numbers", count)
	}
	return par.ScratchSize[float64](count * scratchSlots(partials))
}

func scratchSlots(partials int) int {
	if uint(partials) > mostPartials {
		core.Fail("fad: the count of partials in scratch is %d, but must be from 0 to %d", partials, mostPartials)
	}
	return partials + 1
}

// NewScratch takes a dual number from a team's or a thread's scratch, which is recycled when the team ends. It is not initialised.
func NewScratch(space par.ScratchSpace, partials int) Dual {
	return Dual{par.NewScratch1[float64](space, scratchSlots(partials))}
}

// Pool lends dual numbers to kernels, for temporaries. Copying the handle shares the pool.
type Pool struct{ blocks par.MemoryPool[float64] }

// NewPool allocates so many dual numbers. [par.Auto] is one for each iteration that can run at one time.
func NewPool(label string, count, partials int) Pool {
	return Pool{par.NewMemoryPool[float64](label, count, slotsFor(label, partials))}
}

// Borrow calls body with a dual number that is zero, and then takes it back. It panics if all are in use.
func (p Pool) Borrow(body func(t Dual)) {
	t := Dual{p.blocks.MustAllocate(p.blocks.BlockSize())}
	Assign(t, Const(0))
	body(t)
	p.blocks.Deallocate(t.slots)
}

// BorrowSpread is Borrow in a team's kernel, where all the lanes of a thread get the same number.
func (p Pool) BorrowSpread(team par.Team, body func(t Spread)) {
	slots := p.blocks.Block(par.BroadcastPerThread(team, func() int { return p.blocks.Index(p.blocks.MustAllocate(p.blocks.BlockSize())) }))
	t := Dual{slots}.Spread(team)
	Assign(t, Const(0))
	body(t)
	team.SinglePerThread(func() { p.blocks.Deallocate(slots) })
}

// InUse counts the numbers that are lent out. Call it outside kernels.
func (p Pool) InUse() int { return p.blocks.InUse() }
