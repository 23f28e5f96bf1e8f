package interp

import (
	"go/constant"
	"go/token"
	"go/types"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/flow"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/sim"
)

// The simulated GPU is told, before each call, where the program is: through which calls, and in which turn of each loop.

// turnsOf is the register that counts a loop's turns since it was entered.
func (l *lowering) turnsOf(loop *flow.Loop[*ssa.BasicBlock]) int {
	if l.turns == nil {
		l.turns = map[*flow.Loop[*ssa.BasicBlock]]int{}
	}
	if _, ok := l.turns[loop]; !ok {
		l.turns[loop] = l.newRegister(register{Type: l.m.typeOf(types.Typ[types.Uint64])})
	}
	return l.turns[loop]
}

// followPlace begins a block.
func (l *lowering) followPlace(block *ssa.BasicBlock) {
	loop := l.flow.LoopOf(block)
	if block.Index > 0 && (loop == nil || loop.Header != block) {
		return
	}
	var inner []int
	for _, other := range l.flow.Loops {
		if other.Parent == loop {
			inner = append(inner, l.turnsOf(other))
		}
	}
	if d := l.m.device; loop == nil {
		l.host(func(f *frame) { f.place = d.At })
	} else {
		turns := l.turnsOf(loop)
		l.host(func(f *frame) { *reg[uint64](f, turns)++ })
	}
	if inner != nil {
		l.host(func(f *frame) { f.clear(inner) })
	}
}

func (l *lowering) callFromPlace(call *ssa.Call) {
	callee := call.Call.StaticCallee()
	if _, isBuiltin := call.Call.Value.(*ssa.Builtin); isBuiltin || callee != nil && cannotAccess(callee) {
		l.callNow(call)
		return
	}
	var loops []int
	for loop := l.flow.LoopOf(call.Block()); loop != nil; loop = loop.Parent {
		loops = append(loops, l.turnsOf(loop))
	}
	var caller, site *sim.Site
	d, pos := l.m.device, l.pos
	l.host(func(f *frame) {
		if f.place.Site != caller {
			caller, site = f.place.Site, d.Callee(f.place.Site, pos)
		}
		path := sim.Mix(f.place.Path, uint64(pos))
		for _, turns := range loops {
			path = sim.Mix(path, *reg[uint64](f, turns))
		}
		d.At = sim.Place{Site: site, Path: path, InLoop: f.place.InLoop || loops != nil}
	})
	if l.callNow(call); libraryName(callee) == "NewUnmanaged2" {
		l.checkWrapping(call)
	}
}

func cannotAccess(fn *ssa.Function) bool {
	kind := intrinsic.Of(fn)
	return kind == intrinsic.Extent || kind == intrinsic.Size || kind == intrinsic.Element || intrinsic.Package(fn) == "math"
}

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
