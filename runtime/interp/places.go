package interp

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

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
		l.foresee(loop, turns)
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
	used, returned := fateOf(call)
	storesBack := isStoreOfLoad(call)
	l.host(func(f *frame) {
		if f.place.Site != caller {
			caller, site = f.place.Site, d.Callee(f.place.Site, pos)
		}
		path := sim.Mix(f.place.Path, uint64(pos))
		for _, turns := range loops {
			path = sim.Mix(path, *reg[uint64](f, turns))
		}
		d.At = sim.Place{
			Site: site, Path: path, InLoop: f.place.InLoop || loops != nil,
			ResultUsed: used || returned && f.place.ResultUsed, StoresBack: storesBack || f.place.StoresBack,
		}
	})
	if l.callNow(call); libraryName(callee) == "NewUnmanaged2" {
		l.checkWrapping(call)
	}
}

func cannotAccess(fn *ssa.Function) bool {
	kind := intrinsic.Of(fn)
	return kind == intrinsic.Extent || kind == intrinsic.Size || kind == intrinsic.Element || intrinsic.Package(fn) == "math"
}

// foresee shows the simulated GPU how far a counted loop has come, so that one which is too long is refused early.
func (l *lowering) foresee(loop *flow.Loop[*ssa.BasicBlock], turns int) {
	counter, limit, step := countOf(loop)
	if counter == nil {
		return
	}
	pace := l.newRegister(register{Type: newType(reflect.TypeFor[sim.LoopPace]())})
	d, at, end := l.m.device, l.reg(counter), l.reg(limit)
	l.pos = flow.Pos(loop.Header)
	l.host(func(f *frame) {
		if done := *reg[int](f, turns); done&(done-1) == 0 {
			d.Foresee(reg[sim.LoopPace](f, pace), done, (*reg[int](f, end)-*reg[int](f, at))/step)
		}
	})
}

// countOf recognises a loop that ends only when an int, which grows by a constant step, reaches a limit.
func countOf(loop *flow.Loop[*ssa.BasicBlock]) (counter *ssa.Phi, limit ssa.Value, step int) {
	exits := slices.DeleteFunc(slices.Clone(loop.Nodes), func(block *ssa.BasicBlock) bool { return !slices.ContainsFunc(block.Succs, leaves(loop)) })
	if len(exits) != 1 || len(loop.Latches) != 1 {
		return nil, nil, 0
	}
	test, ok := exits[0].Instrs[len(exits[0].Instrs)-1].(*ssa.If).Cond.(*ssa.BinOp)
	if !ok || test.Op != token.LSS && test.Op != token.LEQ || !types.Identical(test.X.Type(), types.Typ[types.Int]) {
		return nil, nil, 0
	}
	phis, incoming := flow.Phis(loop.Latches[0], loop.Header)
	for i, phi := range phis {
		if next, ok := incoming[i].(*ssa.BinOp); ok && next.Op == token.ADD && next.X == phi && (test.X == phi || test.X == next) {
			if by, ok := next.Y.(*ssa.Const); ok && by.Int64() > 0 {
				return phi, test.Y, int(by.Int64())
			}
		}
	}
	return nil, nil, 0
}

// leaves reports whether a block is outside a loop, and is not just a panic.
func leaves(loop *flow.Loop[*ssa.BasicBlock]) func(*ssa.BasicBlock) bool {
	return func(block *ssa.BasicBlock) bool {
		_, panics := block.Instrs[len(block.Instrs)-1].(*ssa.Panic)
		return !panics && !loop.Contains(block)
	}
}
