package par

import "stride/runtime/internal/core"

const cacheLineBytes = 64

// newSpaced allocates elements that different workers write. While they are few, each has a cache line to itself.
func newSpaced[T any](label string, count int) View1[T] {
	const few = 1024
	if count > few {
		return NewView1[T](label, count)
	}
	return NewView1[T](label, count, Strides(cacheLineBytes/sizeOf[T]()))
}

// slots hands out numbers, each to one holder at a time. Pools and tokens are made of it.
//
// A worker first tries a slot that others try last, so that taking one and giving it back share no memory.
type slots struct {
	held View1[int32]
	// marks has the epoch, the epoch at which all were last seen held, and then where each worker's last search ended.
	marks View1[int]
	// apart is the distance between the workers' first choices.
	apart int
	// inStep says that the lanes of a wavefront cannot wait for one another.
	inStep bool
}

// The epoch is odd once a search has come up empty-handed, and moves on when a slot is next given back.
const (
	epochMark = iota
	fullMark
	searchMarks
)

func newSlots(label string, count int) slots {
	workers := core.Concurrency()
	return slots{newSpaced[int32](label+" locks", count), newSpaced[int](label+" marks", searchMarks+workers), count / workers, core.Space() == "hip"}
}

func (s slots) size() int { return s.held.Extent(0) }

func (s slots) check() {
	if s.size() == 0 {
		core.Fail("the pool or token was declared but never made with NewMemoryPool, NewRandomPool or NewUniqueToken")
	}
}

func (s slots) claim(slot int) bool { return compareAndSwap(s.held.Element(slot), 0, 1) }

// take fails only if every slot was held at one moment.
func (s slots) take() (slot int, ok bool) {
	worker, _ := core.Worker()
	if slot = worker * s.apart; onGPU && s.apart == 0 && s.size() > 0 {
		slot = worker % s.size() // or thousands would begin at one
	}
	if slot < s.size() && s.claim(slot) {
		return slot, true
	}
	return s.search(worker, slot)
}

func (s slots) search(worker, home int) (slot int, ok bool) {
	s.check()
	epoch, full := s.marks.Element(epochMark), s.marks.Element(fullMark)
	last := s.marks.Element(min(searchMarks+worker, s.marks.Extent(0)-1))
	for {
		began := AtomicLoad(epoch)
		if began&1 == 1 && AtomicLoad(full) == began {
			return 0, false
		}
		start := AtomicLoad(last)
		slot = (home + start) % s.size()
		for step := range s.size() {
			if AtomicLoad(s.held.Element(slot)) == 0 && s.claim(slot) {
				if step > 0 {
					AtomicStore(last, (start+step)%s.size())
				}
				return slot, true
			}
			if slot++; slot == s.size() {
				slot = 0
			}
		}
		if began&1 == 0 {
			compareAndSwap(epoch, began, began+1)
		} else {
			AtomicMax(full, began)
		}
	}
}

// wait takes a slot, once one is free. With a slot for every worker none need wait, so it fails, and one was never given back.
func (s slots) wait() (slot int, ok bool) {
	for {
		if slot, ok = s.take(); ok || s.apart > 0 {
			return slot, ok
		}
		if onGPU && s.inStep {
			core.Fail("all %d ids or states are held, and on hip an iteration cannot wait for one; make the token or pool with par.Auto", s.size())
		}
	}
}

// give reports whether the slot was held.
func (s slots) give(slot int) bool {
	if uint(slot) >= uint(s.size()) || !compareAndSwap(s.held.Element(slot), 1, 0) {
		return false
	}
	if epoch := AtomicLoad(s.marks.Element(epochMark)); epoch&1 == 1 {
		compareAndSwap(s.marks.Element(epochMark), epoch, epoch+1)
	}
	return true
}

// slotCount checks a count that may be Auto, for one slot a worker.
func slotCount(name string, count int) int {
	if count == Auto {
		return core.Concurrency()
	}
	if count < 1 {
		core.Fail("%s: the count is %d, but must be at least 1, or par.Auto", name, count)
	}
	return count
}
