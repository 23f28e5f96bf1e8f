package kernel

import (
	"unsafe"

	"golang.org/x/tools/go/ssa"
)

type placeKind uint8

const (
	placeShare    placeKind = iota // the func value given to a launch, or whose call a region stands for
	placeRegister                  // an SSA value of the function that holds a host loop
	placeGlobal
	placeText    // the bytes of a constant string
	placeBinding // a free variable of the func value in a Slot
	placeTarget  // what the pointer in a Slot points to
	placeIfSame  // a Slot, if another holds the same pointer
)

// Place is a path to some of the interpreter's memory. It holds no address, so
// a routine can be used again with other values.
type Place struct {
	kind       placeKind
	value      ssa.Value // a register or a global
	text       string
	via, other Slot
	index      int // of a binding
}

// Slot is a word in a Place.
type Slot struct {
	Place  *Place
	Offset int
}

// Address finds the place. It is nil if the path passes through a nil pointer.
func (p *Place) Address(memory Memory) unsafe.Pointer {
	switch p.kind {
	case placeShare:
		return memory.Share()
	case placeRegister:
		return memory.Register(p.value)
	case placeGlobal:
		return memory.Global(p.value.(*ssa.Global))
	case placeText:
		return unsafe.Pointer(unsafe.StringData(p.text))
	case placeIfSame:
		if pointer := p.via.read(memory); pointer == nil || pointer != p.other.read(memory) {
			return nil
		}
		return unsafe.Add(p.via.Place.Address(memory), p.via.Offset)
	}
	pointer := p.via.read(memory)
	if pointer == nil || p.kind == placeTarget {
		return pointer
	}
	return memory.Binding(pointer, p.index)
}

func (s Slot) read(memory Memory) unsafe.Pointer {
	base := s.Place.Address(memory)
	if base == nil {
		return nil
	}
	return *(*unsafe.Pointer)(unsafe.Add(base, s.Offset))
}

// Function is the function of the func value in the slot, or nil.
func (s Slot) Function(memory Memory) *ssa.Function {
	if closure := s.read(memory); closure != nil {
		return memory.Function(closure)
	}
	return nil
}

// Assumption is the function that a routine takes a func value to hold, since it has inlined it.
type Assumption struct {
	Slot     Slot
	Function *ssa.Function
}

// Variant is the outcome of a translation, which holds wherever its assumptions do.
// Of two variants of the same code, the first assumptions that differ are about the same slot.
type Variant struct {
	Assumptions []Assumption
	// Inlined are the functions whose code was read.
	Inlined []*ssa.Function
	// One of Routine and Refusal is set.
	Routine *Routine
	Refusal *Refusal
}
