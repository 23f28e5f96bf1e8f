package interp

import (
	"go/types"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/sim"
)

// viewAccess is At, Set or Element, for one rank and type of element.
func (m *Machine) viewAccess(fn *ssa.Function) callable {
	rank, elementType := intrinsic.Shape(fn.Signature.Recv().Type())
	element, kind := m.typeOf(elementType), intrinsic.Of(fn)
	number := element.erased.Kind()
	return func(_ *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
		view := core.Handle{View: args[0], Rank: rank}
		header, extents, strides := view.Header(), view.Extents(), view.Strides()
		if header.Memory == nil {
			panic(core.IndexError{})
		}
		offset := 0
		for d, extent := range extents {
			index := *(*int)(args[1+d])
			if uint(index) >= uint(extent) {
				panic(core.IndexError{View: header.Memory, Dimension: d, Index: index, Extent: extent})
			}
			offset += index * strides[d]
		}
		address := unsafe.Add(header.Data, offset*element.size)
		if m.device != nil {
			if kind == intrinsic.Set {
				m.device.Access(sim.Write, header.Memory, address, args[1+rank], number)
			} else if kind == intrinsic.At && !m.Peeking {
				m.device.Access(sim.Read, header.Memory, address, address, number)
			}
		} else if kind != intrinsic.Element && m.isOutOfReach(header.Memory) {
			if !m.Peeking || kind != intrinsic.At {
				panic(core.SpaceError{View: header.Memory})
			}
			core.Peek(result, address, element.size)
			return
		}
		switch kind {
		case intrinsic.At:
			element.move(result, address)
		case intrinsic.Set:
			element.move(address, args[1+rank])
		default:
			*(*core.Header)(result) = core.Header{Data: address, Memory: header.Memory}
		}
	}
}

func (m *Machine) isOutOfReach(memory *core.Allocation) bool {
	return memory != nil && !m.inKernel && memory.Space() == core.Device
}

// withinReach wraps an atomic operation, whose Go would use the element's address unchecked.
func (m *Machine) withinReach(operation callable) callable {
	return func(closure *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
		if element := (*core.Header)(args[0]); m.isOutOfReach(element.Memory) {
			panic(core.SpaceError{View: element.Memory})
		}
		operation(closure, args, result)
	}
}

// viewShape is Extent or Size, which host code calls around nearly every launch.
func viewShape(fn *ssa.Function) callable {
	rank, _ := intrinsic.Shape(fn.Signature.Recv().Type())
	isSize, checkIndex := intrinsic.Of(fn) == intrinsic.Size, check.IndexOf(types.Typ[types.Int])
	return func(_ *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
		view, answer := core.Handle{View: args[0], Rank: rank}, (*int)(result)
		if isSize {
			*answer = view.Size()
		} else if d := *(*int)(args[1]); d >= rank {
			*answer = 1
		} else {
			checkIndex(d, rank)
			*answer = view.Extents()[d]
		}
	}
}
