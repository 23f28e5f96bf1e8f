package core

import (
	"fmt"
	"strings"
	"unsafe"
)

// MaxRank is the largest number of dimensions that a View has.
const MaxRank = 6

// Index holds one number for each dimension. Those past the rank are unused.
type Index = [MaxRank]int

// Layout is the order of a View's elements in memory.
type Layout int

// The layouts.
const (
	Right Layout = iota
	Left
	Strided
)

func (l Layout) String() string {
	return nameOf(int(l), "Layout", "LayoutRight", "LayoutLeft", "LayoutStride")
}

// nameOf allows for a number that a program has converted to the type.
func nameOf(value int, typeName string, names ...string) string {
	if uint(value) >= uint(len(names)) {
		return fmt.Sprintf("%s(%d)", typeName, value)
	}
	return names[value]
}

// Header is how a View of any rank begins. Its extents and then its strides follow.
type Header struct {
	Data   unsafe.Pointer
	Memory *Allocation
	Layout Layout
	// Fixed is the number of trailing extents that a kernel may be compiled for.
	Fixed int
}

// Handle points to a View of any rank and type, so that the runtime can read or rebind it.
type Handle struct {
	View              unsafe.Pointer
	Rank, ElementSize int
}

// Header is the View's own.
func (h Handle) Header() *Header { return (*Header)(h.View) }

func (h Handle) words() []int {
	if h.Rank == 0 {
		return nil
	}
	return unsafe.Slice((*int)(unsafe.Add(h.View, unsafe.Sizeof(Header{}))), 2*h.Rank)
}

// Extents are the View's own.
func (h Handle) Extents() []int { return h.words()[:h.Rank] }

// Strides are the View's own, in elements.
func (h Handle) Strides() []int { return h.words()[h.Rank:] }

// Size is the number of elements.
func (h Handle) Size() int {
	size := 1
	for _, extent := range h.Extents() {
		size *= extent
	}
	return size
}

// Span is the distance from the first element to just past the last, in elements.
func (h Handle) Span() int {
	span := 1
	for d, extent := range h.Extents() {
		if extent == 0 {
			return 0
		}
		span += (extent - 1) * h.Strides()[d]
	}
	return span
}

// Contiguous reports whether the elements fill their span, each in a place of its own.
func (h Handle) Contiguous() bool {
	for filled := 1; filled < h.Size(); {
		d := 0
		for d < h.Rank && (h.Strides()[d] != filled || h.Extents()[d] == 1) {
			d++
		}
		if d == h.Rank {
			return false
		}
		filled *= h.Extents()[d]
	}
	return true
}

// Overlaps reports whether the spans of two Views share any memory.
func (h Handle) Overlaps(other Handle) bool {
	begin, otherBegin := uintptr(h.Header().Data), uintptr(other.Header().Data)
	return max(begin, otherBegin) < min(begin+uintptr(h.Span()*h.ElementSize), otherBegin+uintptr(other.Span()*other.ElementSize))
}

// Describe gives the label, the extents and the layout.
func (h Handle) Describe() string {
	switch header := h.Header(); {
	case header.Memory == nil:
		return "View (not allocated)"
	case h.Rank <= 1:
		return fmt.Sprintf("View %q (%s)", header.Memory.label, shape(h.Extents()))
	default:
		return fmt.Sprintf("View %q (%s, %v)", header.Memory.label, shape(h.Extents()), header.Layout)
	}
}

func shape(extents []int) string {
	if len(extents) == 0 {
		return "one element"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(extents), "[]"), " ", " x ")
}

// Fail panics with a misuse of the library. A kernel may call it with a constant format, numbers and Allocations.
func Fail(format string, args ...any) { panic(fmt.Errorf(format, args...)) }

const unallocated = "the View has no memory: it was declared but never made with NewView"

// IndexError is the panic of an access outside a View.
type IndexError struct {
	View                     *Allocation
	Dimension, Index, Extent int
}

func (e IndexError) Error() string {
	if e.View == nil {
		return unallocated
	}
	return fmt.Sprintf("%v: index %d is outside dimension %d (extent %d)", e.View, e.Index, e.Dimension, e.Extent)
}
