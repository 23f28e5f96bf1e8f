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
	gpu     GPU    // set if the memory is a GPU's
}

func (b *block) hasDeviceLimit() bool {
	return config.DeviceMemoryLimit > 0 && (b.space == Device || b.space == Shared)
}

// viewHeap stands in for Kokkos's reference counts: before memory grows, it
// has Go's collector find the Views that became unreachable, and frees them.
type viewHeap struct {
	blocks       []*block
	lastID       int
	live         int64
	onDevice     int64 // the part of live that counts against the device's limit
	sinceCollect int64
}

var heap viewHeap

// LiveBytes is the total size of the Views that have not been freed.
func LiveBytes() int64 { return heap.live }

// Collect frees the Views that are unreachable.
func Collect() {
	h := &heap
	h.sinceCollect = 0
	if len(h.blocks) == 0 {
		return
	}
	Drain() // a running kernel may use a View that the program has dropped
	runtime.GC()
	h.blocks = slices.DeleteFunc(h.blocks, func(b *block) bool {
		if b.owner.Value() != nil {
			return false
		}
		if b.mapping != nil {
			unmapPages(b.mapping)
		} else if b.gpu != nil {
			b.gpu.Free(b.space, b.data, b.size)
		}
		h.count(b, -b.size)
		emit(protocol.Event{Kind: protocol.Free, Label: b.label, View: b.id, Memory: b.space.String(), Bytes: b.size})
		return true
	})
}

func (h *viewHeap) count(b *block, bytes int64) {
	if h.live += bytes; b.hasDeviceLimit() {
		h.onDevice += bytes
	}
}

// refusal says why there is no room for a block, or is nil.
func (h *viewHeap) refusal(b *block) error {
	kind, limit, used := "memory", config.MemoryLimit, h.live-h.onDevice
	if b.hasDeviceLimit() {
		kind, limit, used = "device memory", config.DeviceMemoryLimit, h.onDevice
	}
	if limit == 0 || used+b.size <= limit {
		return nil
	}
	return &MemoryError{fmt.Sprintf("view %q needs %s, with %s in other Views; the %s limit is %s", b.label, Bytes(b.size), Bytes(used), kind, Bytes(limit))}
}

// allocate returns memory that lasts as long as owner. Unless touch is set, its pages are left for their first use.
func (h *viewHeap) allocate(owner *Allocation, size int64, touch bool) unsafe.Pointer {
	b := &block{owner: weak.Make(owner), id: owner.id, label: owner.label, space: owner.space, size: size}
	if config.BeforeAllocation != nil {
		config.BeforeAllocation(owner.space.String(), size)
	}
	if h.sinceCollect += size + blockOverhead; h.sinceCollect >= collectEvery || h.refusal(b) != nil {
		Collect()
	}
	if err := h.refusal(b); err != nil {
		panic(err)
	}

	var err error
	switch {
	case b.space != Host:
		b.gpu = config.GPU
		b.data, err = b.gpu.Allocate(owner, size, touch)
	case size < mappedFrom:
		b.data = alignUp(make([]byte, size+cacheLine), cacheLine)
	default:
		err = b.mapPages(touch)
	}
	if err != nil {
		panic(&MemoryError{fmt.Sprintf("view %q needs %s: %v", b.label, Bytes(size), err)})
	}
	h.blocks = append(h.blocks, b)
	h.count(b, size)
	emit(protocol.Event{Kind: protocol.Allocate, Label: b.label, View: b.id, Memory: b.space.String(), Bytes: size})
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
