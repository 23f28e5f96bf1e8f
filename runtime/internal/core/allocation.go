package core

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"stride/runtime/protocol"
)

// Allocation is the memory that a View and its subviews share. It is freed some time after the last pointer to it is gone.
type Allocation struct {
	space MemorySpace // first, where compiled code looks for it
	id    int
	label string
	// unmanaged memory is a slice's, and Go's to free.
	unmanaged bool
	// Shadow is what the Simulator knows of it.
	Shadow any
}

// ID is the number by which events name a.
func (a *Allocation) ID() int { return a.id }

// Label is the View's label, or empty for a View that was never allocated.
func (a *Allocation) Label() string {
	if a == nil {
		return ""
	}
	return a.label
}

// Space is where the memory is.
func (a *Allocation) Space() MemorySpace {
	if a == nil {
		return executor().resolve(Default)
	}
	return a.space
}

// String names the View in a message.
func (a *Allocation) String() string {
	if a == nil {
		return "a View that was never allocated"
	}
	return fmt.Sprintf("view %q", a.label)
}

// Properties are the options of a new View.
type Properties struct {
	Layouts       []Layout
	Spaces        []MemorySpace
	Strides       []int
	Fixed         int
	Uninitialised bool
	// HoldsPointers describes the type of the elements.
	HoldsPointers bool
}

// MemoryError is the panic of an allocation for which there is no room.
type MemoryError struct{ message string }

func (e *MemoryError) Error() string { return e.message }

// Allocate gives zeroed memory to a View that has its extents. It panics with a *MemoryError if there is no room.
func Allocate(h Handle, label string, p Properties) {
	memory, span := arrange(h, label, withChosenLayout(h.Rank, p))
	h.Header().Data = heap.allocate(memory, int64(span)*int64(h.ElementSize), !p.Uninitialised)
	if h.Header().Memory = memory; config.Simulator != nil {
		config.Simulator.Allocated(h, !p.Uninitialised)
	}
}

// Adopt lays a View that has its extents over so many elements of a slice.
func Adopt(h Handle, first unsafe.Pointer, length int, p Properties) {
	if p.Spaces == nil {
		p.Spaces = []MemorySpace{Host}
	}
	memory, span := arrange(h, "unmanaged", p)
	switch {
	case p.Spaces[0] != Host:
		Fail("a slice is in HostSpace, so an unmanaged View of it cannot be in %v", p.Spaces[0])
	case span > length:
		Fail("an unmanaged View of %s needs %d elements, but the slice has %d", shape(h.Extents()), span, length)
	}
	memory.unmanaged = true
	emit(protocol.Event{Kind: protocol.Adopt, Label: memory.label, View: memory.id, Iterations: span})
	if h.Header().Data, h.Header().Memory = first, memory; config.Simulator != nil {
		config.Simulator.Adopted(h)
	}
}

// arrange checks a new View's properties, and sets its layout and strides.
func arrange(h Handle, label string, p Properties) (memory *Allocation, span int) {
	hostOnly("make a View")
	heap.lastID++
	memory = &Allocation{id: heap.lastID, label: label}
	memory.space = executor().resolve(only(memory, p.Spaces, Default))
	header, extents, strides := h.Header(), h.Extents(), h.Strides()
	header.Layout, header.Fixed = only(memory, p.Layouts, memory.space.defaultLayout()), p.Fixed
	switch {
	case header.Layout < Right || header.Layout > Strided:
		Fail("%v: there is no %v", memory, header.Layout)
	case p.HoldsPointers:
		Fail("%v: elements must be numbers, booleans, or arrays or structs of those, since a GPU could not follow a pointer", memory)
	case p.Fixed < 0 || p.Fixed > h.Rank:
		Fail("%v: it cannot have %d fixed extents, since its rank is %d", memory, p.Fixed, h.Rank)
	case header.Layout == Strided && (len(p.Strides) != h.Rank || slices.ContainsFunc(p.Strides, isNegative)):
		Fail("%v: LayoutStride needs par.Strides with %d numbers that are not negative, and was given %v", memory, h.Rank, p.Strides)
	case slices.ContainsFunc(extents, isNegative):
		d := slices.IndexFunc(extents, isNegative)
		Fail("%v: dimension %d has the negative extent %d", memory, d, extents[d])
	}

	times := func(a, b int) int {
		high, low := bits.Mul64(uint64(a), uint64(b))
		if high != 0 || low > math.MaxInt64/16/uint64(max(1, h.ElementSize)) {
			panic(&MemoryError{fmt.Sprintf("%v: %s elements are more than any memory holds", memory, shape(extents))})
		}
		return int(low)
	}
	size := 1
	for step := range h.Rank {
		d := h.Rank - 1 - step
		if header.Layout == Left {
			d = step
		}
		strides[d], size = size, times(size, extents[d])
		if header.Layout == Strided {
			strides[d] = p.Strides[d]
			times(strides[d], extents[d])
		}
	}
	return memory, h.Span()
}

func isNegative(n int) bool { return n < 0 }

func only[T comparable](memory *Allocation, given []T, otherwise T) T {
	for _, option := range given {
		if option != given[0] {
			Fail("%v: it cannot have both %v and %v", memory, given[0], option)
		}
		otherwise = option
	}
	return otherwise
}

// HoldsPointers reports whether the type of a zero value holds a pointer, a slice, a string or the like.
func HoldsPointers(zero any) bool { return zero == nil || TypeHoldsPointers(reflect.TypeOf(zero)) }

// TypeHoldsPointers is HoldsPointers for a type.
func TypeHoldsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && TypeHoldsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if TypeHoldsPointers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}

func (h Handle) properties() Properties {
	header := h.Header()
	return Properties{Layouts: []Layout{header.Layout}, Spaces: []MemorySpace{header.Memory.Space()}, Strides: slices.Clone(h.Strides()), Fixed: header.Fixed}
}

// Mirror rebinds a View to new memory of the same shape, in the host's space or in the one given.
// Unless always is set, it leaves alone a View that is there already. It reports whether it allocated.
func Mirror(h Handle, always bool, spaces []MemorySpace) bool {
	memory, p := h.Header().Memory, h.properties()
	target := executor().resolve(only(memory, spaces, Host))
	if memory == nil || !always && mirrorAliases(memory.space, target, spaces != nil) {
		return false
	}
	p.Spaces[0] = target
	source := h.clone()
	if Allocate(h, memory.label+"_mirror", p); config.Simulator != nil {
		config.Simulator.Mirrored(h, source, !always)
	}
	return true
}

// Reshape rebinds a View to memory with other extents. If keep is set, the elements that both shapes have are kept.
func Reshape(h Handle, extents []int, keep bool) {
	hostOnly("change a View's extents")
	header := h.Header()
	label, p := header.Memory.Label(), h.properties()
	switch {
	case header.Memory != nil && header.Memory.unmanaged:
		Fail("an unmanaged View of %s cannot become %s, since its memory is a slice's", shape(h.Extents()), shape(extents))
	case header.Layout == Strided:
		Fail("%v cannot change its extents, since it has LayoutStride", header.Memory)
	case !slices.Equal(extents[h.Rank-header.Fixed:], h.Extents()[h.Rank-header.Fixed:]):
		Fail("%v is %s and its last %d extents are fixed, so it cannot become %s", header.Memory, shape(h.Extents()), header.Fixed, shape(extents))
	case header.Memory != nil && slices.Equal(extents, h.Extents()):
		if !keep {
			Fill(h, unsafe.Pointer(unsafe.SliceData(make([]byte, h.ElementSize))))
		}
		return
	}
	var old Handle
	if keep {
		old = h.clone()
	}
	fresh := h.clone()
	fresh.Header().Data, fresh.Header().Memory = nil, nil
	copy(fresh.Extents(), extents)
	if !keep { // the old memory goes first, if nothing else holds it
		*header = Header{Layout: header.Layout}
		clear(h.Extents())
	}
	Allocate(fresh, label, p)
	*header = *fresh.Header()
	copy(h.words(), fresh.words())
	if keep && old.Header().Memory != nil {
		for d, extent := range extents {
			old.Extents()[d] = min(old.Extents()[d], extent)
		}
		copy(fresh.Extents(), old.Extents())
		Copy(fresh, old, EveryInstance)
	}
}

// clone is a second handle to the same elements.
func (h Handle) clone() Handle {
	view := &struct {
		Header
		words [2 * MaxRank]int
	}{Header: *h.Header()}
	copy(view.words[:], h.words())
	h.View = unsafe.Pointer(view)
	return h
}
