package par

import "stride/runtime/internal/core"

// UniqueToken gives each running iteration a small number of its own, with which to pick a row of working memory.
// It is the portable stand-in for a thread's number.
type UniqueToken struct{ slots slots }

// NewUniqueToken has so many ids. [Auto] is one for each iteration that can run at one time, so that none waits.
func NewUniqueToken(size int) UniqueToken {
	return UniqueToken{newSlots("par.UniqueToken", slotCount("par.NewUniqueToken", size))}
}

// Size is the number of ids.
func (t UniqueToken) Size() int { return t.slots.size() }

// Acquire returns an id below Size that nobody else has until it is released, and waits if all are held.
// An iteration may hold one at a time.
func (t UniqueToken) Acquire() int {
	id, ok := t.slots.wait()
	if !ok {
		core.Fail("par.UniqueToken: all %d ids are held; an iteration must release each before it acquires another or ends", t.Size())
	}
	return id
}

// Release gives an id back. It panics unless the id is held.
func (t UniqueToken) Release(id int) {
	if !t.slots.give(id) {
		core.Fail("par.UniqueToken: cannot release id %d, which is not held (the size is %d)", id, t.Size())
	}
}
