package core

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"
	"weak"

	"stride/runtime/protocol"
)

const (
	cacheLine = 64
	pageSize  = 4 << 10
	// mappedFrom is the size from which a block has pages of its own, which freeing gives back at once.
	mappedFrom = 256 << 10
	// collectEvery bounds the bytes allocated between two looks for dead Views.
	collectEvery = 16 << 20
	// blockOverhead stands for a block's bookkeeping, so that empty Views are collected too.
	blockOverhead = 256
	// exactCollections bounds what an exact peak may cost a program that makes thousands of small Views.
	exactCollections = 256
)

// A block outlives its Allocation, to be freed and reported.
type block struct {
	owner   weak.Pointer[Allocation]
	id      int
	label   string
	space   MemorySpace
	size    int64
	data    unsafe.Pointer
	mapping []byte // nil if the memory is Go's
}

// viewHeap stands in for Kokkos's reference counts: before memory grows, it
// has Go's collector find the Views that became unreachable, and frees them.
type viewHeap struct {
	blocks       []*block
	lastID       int
	live, peak   int64
	sinceCollect int64
	collections  int
}

var heap viewHeap

func (h *viewHeap) restart() { h.peak, h.collections = h.live, 0 }

// LiveBytes is the total size of the Views that have not been freed.
func LiveBytes() int64 { return heap.live }

// Collect frees the Views that are unreachable.
func Collect() {
	h := &heap
	h.sinceCollect = 0
	if len(h.blocks) == 0 {
		return
	}
	h.collections++
	runtime.GC()
	h.blocks = slices.DeleteFunc(h.blocks, func(b *block) bool {
		if b.owner.Value() != nil {
			return false
		}
		if b.mapping != nil {
			unmapPages(b.mapping)
		}
		h.live -= b.size
		emit(protocol.Event{Kind: protocol.Free, Label: b.label, View: b.id, Memory: b.space.String(), Bytes: b.size})
		return true
	})
}

// allocate returns zeroed memory that lasts as long as owner. Unless touch is set, its pages are left for their first use.
func (h *viewHeap) allocate(owner *Allocation, size int64, touch bool) unsafe.Pointer {
	label := owner.label
	overLimit := func() bool { return config.MemoryLimit > 0 && h.live+size > config.MemoryLimit }
	h.sinceCollect += size + blockOverhead
	if h.sinceCollect >= collectEvery || overLimit() {
		Collect()
	} else if config.ExactPeak && h.live+size > h.peak && h.collections < exactCollections {
		OffTheClock(Collect)
	}
	if overLimit() {
		panic(&MemoryError{fmt.Sprintf("view %q needs %s, with %s in other Views; the memory limit is %s",
			label, Bytes(size), Bytes(h.live), Bytes(config.MemoryLimit))})
	}

	b := &block{owner: weak.Make(owner), id: owner.id, label: label, space: owner.space, size: size}
	if size < mappedFrom {
		b.data = alignUp(make([]byte, size+cacheLine), cacheLine)
	} else if err := b.mapPages(touch); err != nil {
		panic(&MemoryError{fmt.Sprintf("view %q needs %s: %v", label, Bytes(size), err)})
	}
	h.blocks = append(h.blocks, b)
	h.live += size
	h.peak = max(h.peak, h.live)
	emit(protocol.Event{Kind: protocol.Allocate, Label: label, View: b.id, Memory: b.space.String(), Bytes: size})
	return b.data
}

func (b *block) mapPages(touch bool) (err error) {
	const hugePage = 2 << 20
	// Views that all began on a huge page would fight for the same cache sets.
	stagger := b.id % 16 * 5 * cacheLine
	if b.mapping, err = mapPages(int(b.size) + stagger + hugePage); err != nil {
		return err
	}
	start := alignUp(b.mapping, hugePage)
	// The last, partial huge page stays small, so that resident memory is what the View needs.
	preferHugePages(unsafe.Slice((*byte)(start), (int(b.size)+stagger)/hugePage*hugePage))
	if b.data = unsafe.Add(start, stagger); !touch {
		return nil
	}

	// As in Kokkos, the workers touch the pages now, so that no kernel is timed with page faults.
	memory := unsafe.Slice((*byte)(b.data), b.size)
	spread(len(memory), len(memory), func(begin, end int) {
		for at := begin; at < end; at += pageSize {
			memory[at] = 0
		}
	})
	return nil
}

func alignUp(memory []byte, alignment uintptr) unsafe.Pointer {
	start := unsafe.Pointer(unsafe.SliceData(memory))
	return unsafe.Add(start, -uintptr(start)&(alignment-1))
}
