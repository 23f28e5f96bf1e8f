package core

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"

	"stride/runtime/protocol"
)

// MaxRank is the largest number of dimensions that a View has.
const MaxRank = 3

// Index holds one number for each dimension. Those past the rank are unused.
type Index = [MaxRank]int

// Allocation is the memory of a View. It is freed some time after the last pointer to it is gone.
type Allocation struct {
	block       *block
	rank        int
	extent      Index
	stride      Index
	elementSize int
	left        bool
}

// Allocate returns zeroed memory for a View, with the first index fastest if left is set.
// It panics with a *MemoryError if there is no room.
func Allocate(label string, elementSize, rank int, extent Index, left bool) *Allocation {
	a := &Allocation{rank: rank, extent: extent, elementSize: elementSize, left: left}
	elements, tooLarge := uint64(1), false
	for step := range rank {
		d := rank - 1 - step
		if left {
			d = step
		}
		if extent[d] < 0 {
			panic(fmt.Errorf("view %q: dimension %d has the negative extent %d", label, d, extent[d]))
		}
		a.stride[d] = int(elements)
		high, low := bits.Mul64(elements, uint64(extent[d]))
		elements, tooLarge = low, tooLarge || high != 0
	}
	if tooLarge || elements > math.MaxInt64/2/uint64(elementSize) {
		panic(&MemoryError{fmt.Sprintf("view %q: %s elements are more than any memory holds", label, a.shape())})
	}
	a.block = heap.allocate(a, label, int64(elements)*int64(elementSize))
	return a
}

// Data is the address of the first element. It is valid while a is reachable.
func (a *Allocation) Data() unsafe.Pointer { return a.block.data }

// Stride is the distance, in elements, between neighbours along dimension d.
func (a *Allocation) Stride(d int) int { return a.stride[d] }

// Left reports whether the layout is LayoutLeft.
func (a *Allocation) Left() bool { return a != nil && a.left }

// Label is the View's label, or empty for a View that was never allocated.
func (a *Allocation) Label() string {
	if a == nil {
		return ""
	}
	return a.block.label
}

// ID is the number by which events name a.
func (a *Allocation) ID() int { return a.block.id }

// Describe gives the label, the extents and the layout.
func (a *Allocation) Describe() string {
	switch {
	case a == nil:
		return "View (not allocated)"
	case a.rank == 1:
		return fmt.Sprintf("View %q (%s)", a.Label(), a.shape())
	case a.left:
		return fmt.Sprintf("View %q (%s, LayoutLeft)", a.Label(), a.shape())
	}
	return fmt.Sprintf("View %q (%s, LayoutRight)", a.Label(), a.shape())
}

func (a *Allocation) shape() string {
	text := fmt.Sprint(a.extent[0])
	for _, extent := range a.extent[1:a.rank] {
		text += fmt.Sprint(" x ", extent)
	}
	return text
}

// MemoryError is the panic of an allocation for which there is no room.
type MemoryError struct{ message string }

func (e *MemoryError) Error() string { return e.message }

const unallocated = "the View has no memory: it was declared but never made with NewView"

// IndexError is the panic of an access outside a View.
type IndexError struct {
	View  *Allocation
	Index Index
}

func (e IndexError) Error() string {
	if e.View == nil {
		return unallocated
	}
	d := 0
	for d < e.View.rank-1 && uint(e.Index[d]) < uint(e.View.extent[d]) {
		d++
	}
	return fmt.Sprintf("view %q: index %d is outside dimension %d (extent %d)", e.View.Label(), e.Index[d], d, e.View.extent[d])
}

// Copy copies src's elements to dst, whatever their layouts. It panics if the extents differ.
func Copy(dst, src *Allocation) {
	switch {
	case dst == nil && src == nil:
		return
	case dst == nil || src == nil:
		panic(fmt.Errorf("par.DeepCopy: %s", unallocated))
	case dst.extent != src.extent:
		panic(fmt.Errorf("par.DeepCopy: view %q is %s but view %q is %s", dst.Label(), dst.shape(), src.Label(), src.shape()))
	}
	emit(protocol.Event{Kind: protocol.DeepCopy, Label: dst.Label(), View: dst.ID(), SourceView: src.ID(), Bytes: dst.block.size})
	to, from := dst.block.bytes(), src.block.bytes()
	switch {
	case dst == src || len(to) == 0:
	case dst.stride == src.stride:
		spread(len(to), len(to), func(begin, end int) { copy(to[begin:end], from[begin:end]) })
	default:
		spread(len(to), dst.extent[0], func(begin, end int) { transpose(dst, src, begin, end) })
	}
}

// transpose copies the elements whose first index is in [begin, end) between opposite layouts.
func transpose(dst, src *Allocation, begin, end int) {
	const tile = 32 // so that both sides use whole cache lines
	to, from, size := dst.block.bytes(), src.block.bytes(), dst.elementSize
	last := dst.rank - 1
	middle := 1
	if dst.rank == 3 {
		middle = dst.extent[1]
	}
	for j := range middle {
		for first := begin; first < end; first += tile {
			for k := range dst.extent[last] {
				for i := first; i < min(first+tile, end); i++ {
					at := (i*dst.stride[0] + j*dst.stride[1] + k*dst.stride[last]) * size
					copy(to[at:at+size], from[(i*src.stride[0]+j*src.stride[1]+k*src.stride[last])*size:])
				}
			}
		}
	}
}

// Fill sets every element of a to the one at value.
func Fill(a *Allocation, value unsafe.Pointer) {
	if a == nil {
		panic(fmt.Errorf("par.Fill: %s", unallocated))
	}
	emit(protocol.Event{Kind: protocol.DeepCopy, Label: a.Label(), View: a.ID(), Bytes: a.block.size})
	all, size := a.block.bytes(), a.elementSize
	spread(len(all), len(all)/size, func(begin, end int) {
		const pattern = 16 << 10 // stays in the first-level cache
		part := all[begin*size : end*size]
		for done := copy(part, unsafe.Slice((*byte)(value), size)); done < len(part); {
			done += copy(part[done:], part[:min(done, pattern)])
		}
	})
}
