package interp

import (
	"go/constant"
	"go/token"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
)

// checkWrapping compares the layout of a new unmanaged matrix with the way in which the same function indexes its slice.
func (l *lowering) checkWrapping(call *ssa.Call) {
	slice, rows, columns := call.Call.Args[0], call.Call.Args[1], call.Call.Args[2]
	indexed := map[core.Layout]token.Pos{}
	for _, block := range l.source.Blocks {
		for _, instr := range block.Instrs {
			if element, ok := instr.(*ssa.IndexAddr); ok && isSame(element.X, slice) {
				if hasPitch(element.Index, columns) {
					indexed[core.Right] = element.Pos()
				}
				if hasPitch(element.Index, rows) {
					indexed[core.Left] = element.Pos()
				}
			}
		}
	}
	if len(indexed) != 1 {
		return
	}
	d, view, pos := l.m.device, l.reg(call), l.pos
	l.host(func(f *frame) {
		h := core.Handle{View: unsafe.Pointer(reg[core.Header](f, view)), Rank: 2}
		for layout, at := range indexed {
			if given := h.Header().Layout; given != layout && given != core.Strided && min(h.Extents()[0], h.Extents()[1]) > 1 {
				d.At.Site = d.Callee(f.place.Site, pos)
				d.Transposed(h, d.Callee(f.place.Site, at))
			}
		}
	})
}

// hasPitch reports whether an index has the form i*pitch + j.
func hasPitch(index, pitch ssa.Value) bool {
	sum, ok := index.(*ssa.BinOp)
	if !ok || sum.Op != token.ADD {
		return false
	}
	for _, term := range []ssa.Value{sum.X, sum.Y} {
		if product, ok := term.(*ssa.BinOp); ok && product.Op == token.MUL && (isSame(product.X, pitch) || isSame(product.Y, pitch)) {
			return true
		}
	}
	return false
}

// isSame reports whether two values are one, equal constants, or loads of one variable.
func isSame(a, b ssa.Value) bool {
	switch a := a.(type) {
	case *ssa.Const:
		other, ok := b.(*ssa.Const)
		return ok && a.Value != nil && other.Value != nil && constant.Compare(a.Value, token.EQL, other.Value)
	case *ssa.UnOp:
		other, ok := b.(*ssa.UnOp)
		return ok && a.Op == other.Op && a.X == other.X
	}
	return a == b
}
