package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// MemoryPool is memory that kernels can allocate from: a fixed number of blocks of one size.
// Copying the handle shares the pool.
type MemoryPool[T any] struct {
	blocks View2[T]
	slots  slots
}

// NewMemoryPool allocates so many blocks, each of blockSize elements. [Auto] is a block for each iteration that can run at one time.
func NewMemoryPool[T any](label string, blocks, blockSize int) MemoryPool[T] {
	blocks = slotCount("par.NewMemoryPool", blocks)
	if blockSize < 0 || sizeOf[T]() == 0 {
		core.Fail("memory pool %q: a block cannot be %d elements of %d bytes", label, blockSize, sizeOf[T]())
	}
	// Blocks begin on cache lines of their own, where the size of an element allows.
	perLine := (cacheLineBytes-1)/sizeOf[T]() + 1
	pitch := max(blockSize, ((blockSize-1)/perLine+1)*perLine, 1)
	return MemoryPool[T]{NewView2[T](label, blocks, blockSize, Strides(pitch, 1)), newSlots(label, blocks)}
}

// Allocate takes a block, and returns a View of its first n elements, which are not initialised.
// If all blocks are in use, ok is false and the View has no memory. It panics if n is more than a block holds.
func (p MemoryPool[T]) Allocate(n int) (block View1[T], ok bool) {
	p.slots.check()
	if uint(n) > uint(p.BlockSize()) {
		core.Fail("memory pool of %v: cannot allocate %d elements, since a block holds %d", p.blocks.memory, n, p.BlockSize())
	}
	slot, ok := p.slots.take()
	block.data, block.stride[0] = advance(p.blocks.data, slot*p.blocks.stride[0]), 1
	if ok {
		block.memory, block.extent[0] = p.blocks.memory, n
	}
	return block, ok
}

// MustAllocate is Allocate that panics if all blocks are in use.
func (p MemoryPool[T]) MustAllocate(n int) View1[T] {
	block, ok := p.Allocate(n)
	if !ok {
		core.Fail("memory pool of %v: all %d blocks are in use; deallocate each when done with it, or make a larger pool", p.blocks.memory, p.Capacity())
	}
	return block
}

// Deallocate gives a block back, in the same kernel or a later one. It panics unless the block is one of this pool's, and in use.
func (p MemoryPool[T]) Deallocate(block View1[T]) {
	if slot := p.Index(block); !p.slots.give(slot) {
		core.Fail("memory pool of %v: block %d is not in use; was it deallocated twice?", p.blocks.memory, slot)
	}
}

// Index numbers a block, from 0 up to the capacity. A View's elements cannot be Views, but can be such numbers.
func (p MemoryPool[T]) Index(block View1[T]) int {
	offset := uintptr(unsafe.Pointer(block.data)) - uintptr(unsafe.Pointer(p.blocks.data))
	pitch := uintptr(p.blocks.stride[0] * sizeOf[T]())
	if block.memory != p.blocks.memory || block.memory == nil || offset%pitch != 0 {
		core.Fail("memory pool of %v: %v is not a block that Allocate gave", p.blocks.memory, block.memory)
	}
	return int(offset / pitch)
}

// Block is the whole of the block that has an index.
func (p MemoryPool[T]) Block(index int) View1[T] { return p.blocks.Subview1(index, All) }

// Capacity is the number of blocks.
func (p MemoryPool[T]) Capacity() int { return p.blocks.Extent(0) }

// BlockSize is the number of elements in a block.
func (p MemoryPool[T]) BlockSize() int { return p.blocks.Extent(1) }

// InUse counts the blocks that have not been given back. Call it outside kernels.
func (p MemoryPool[T]) InUse() int {
	held := p.slots.held
	return Reduce("par.MemoryPool.InUse", p.Capacity(), func(i int, update *int) { *update += int(held.At(i)) })
}
