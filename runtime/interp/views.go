package interp

import (
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
)

// viewHeader is how a View of any rank begins. Its extents and then its strides follow.
type viewHeader struct {
	data       unsafe.Pointer
	allocation *core.Allocation
}

// viewAccess is At or Set, for one rank and type of element.
func (m *Machine) viewAccess(fn *ssa.Function) callable {
	rank, elementType := intrinsic.Element(fn)
	element, writes := m.typeOf(elementType), intrinsic.Of(fn) == intrinsic.Set
	return func(_ *Closure, args []unsafe.Pointer, result unsafe.Pointer) {
		view := (*viewHeader)(args[0])
		shape := unsafe.Slice((*int)(unsafe.Add(args[0], unsafe.Sizeof(*view))), 2*rank)
		var index core.Index
		offset := 0
		for d := range rank {
			if index[d] = *(*int)(args[1+d]); uint(index[d]) >= uint(shape[d]) {
				panic(core.IndexError{View: view.allocation, Index: index})
			}
			offset += index[d] * shape[rank+d]
		}
		if m.Accesses != nil {
			m.Accesses.Count(view.allocation.ID(), offset, writes)
		}
		if address := unsafe.Add(view.data, offset*element.size); writes {
			element.move(address, args[1+rank])
		} else {
			element.move(result, address)
		}
	}
}
