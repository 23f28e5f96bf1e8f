package kernel

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// intrinsic builds a call, unless fn is to be treated as the ordinary Go that it is.
func (b *builder) intrinsic(fn *ssa.Function, values []ssa.Value, args []operand) (result operand, ok bool) {
	switch kind := intrinsic.Of(fn); kind {
	case intrinsic.Device:
		return b.deviceIntrinsic(fn, args), true
	case intrinsic.At:
		address, t := b.reachElement(fn, args)
		return b.load(address, t), true
	case intrinsic.Set:
		address, t := b.reachElement(fn, args)
		b.store(address, t, args[len(args)-1])
		return nil, true
	case intrinsic.Element:
		address, _ := b.viewElement(fn, args)
		result = b.zero(fn.Signature.Results().At(0).Type())
		result[intrinsic.ViewData], result[intrinsic.ViewAllocation] = address, args[0][intrinsic.ViewAllocation]
		return result, true
	case intrinsic.AtomicLoad, intrinsic.AtomicAdd, intrinsic.CompareAndSwap:
		return b.atomic(kind, fn, args)
	case intrinsic.InAnyOrder:
		args[0][0].variable.inAnyOrder = true
		return nil, true
	case intrinsic.Fail:
		b.fail(values)
		return nil, true
	case intrinsic.HoldsPointers:
		boxed := args[0][0].static
		return operand{truth(boxed == nil || holdsPointers(boxed.dynamic))}, true
	case intrinsic.Worker:
		return operand{{op: opParameter, kind: i64, text: "WORKER(launch.concurrency)"}, truth(b.region == nil && !b.ForGPU)}, true
	}
	return nil, false
}

// reachElement is viewElement for an element that is then used. What a GPU reaches is checked by the printer's guards.
func (b *builder) reachElement(fn *ssa.Function, args []operand) (*value, types.Type) {
	address, t := b.viewElement(fn, args)
	if b.ForGPU && b.region != nil {
		raise := func(operands []uint64) { panic(core.SpaceError{View: allocationIn(operands[0])}) }
		b.check(fmt.Sprint("$0 && *(i64 *)$0 == ", int(core.Device)), raise, args[0][intrinsic.ViewAllocation])
	}
	return address, t
}

// viewElement checks the indices among args, and gives the address and type of that element of the View args[0].
func (b *builder) viewElement(fn *ssa.Function, args []operand) (*value, types.Type) {
	rank, t := intrinsic.Shape(fn.Params[0].Type())
	view := args[0]
	data, memory := view[intrinsic.ViewData], view[intrinsic.ViewAllocation]
	extents, strides := view[intrinsic.ViewExtents:], view[intrinsic.ViewExtents+rank:]
	position := integer(0)
	if rank == 0 && data.op != opElement {
		data = b.check("!$0", func([]uint64) { panic(core.IndexError{}) }, data)
		data.operator = token.NOT
	}
	for d := range rank {
		raise := func(operands []uint64) {
			panic(core.IndexError{View: allocationIn(operands[2]), Dimension: d, Index: int(operands[0]), Extent: int(operands[1])})
		}
		term := b.arithmetic(token.MUL, b.inBounds(raise, args[1+d][0], extents[d], memory), strides[d])
		if d > 0 {
			term = b.arithmetic(token.ADD, position, term)
		}
		position = term
	}
	address := b.element(data, position, layout.Size(t))
	address.inView = true
	return address, t
}

// atomic leaves a floating-point addition on a CPU to its Go, which is a loop of the other two operations.
func (b *builder) atomic(which intrinsic.Kind, fn *ssa.Function, args []operand) (operand, bool) {
	_, t := intrinsic.Shape(fn.Params[0].Type())
	k := kindOf(t)
	operation := &value{op: opAtomic, kind: k}
	switch {
	case which == intrinsic.AtomicLoad:
		operation.text = fmt.Sprintf("ATOMIC_LOAD(%v, $0)", k)
	case which == intrinsic.CompareAndSwap:
		operation.kind, operation.text = boolean, fmt.Sprintf("COMPARE_AND_SWAP(%v, $0, $1, $2)", k)
	case k.isInteger() || b.onGPU():
		operation.text = fmt.Sprintf("ATOMIC_ADD(%v, $0, $1)", k)
	default:
		return nil, false
	}
	address, _ := b.reachElement(fn, args)
	operation.args = []*value{address}
	for _, arg := range args[1:] {
		operation.args = append(operation.args, arg[0])
	}
	return operand{b.emit(operation)}, true
}
