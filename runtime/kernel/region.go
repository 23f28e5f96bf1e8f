package kernel

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// A region is host code that is compiled: a loop, which is entered at its header, or a whole recursive function.
// It is left along any edge, with the values that are live there.
type region struct {
	function *ssa.Function
	loop     *flow.Loop[*ssa.BasicBlock] // nil for the whole function
	// excluded are the loop's blocks, and aside those of the functions that it calls, that are left to the interpreter.
	excluded, aside map[*ssa.BasicBlock]*Refusal
	// These belong to one attempt.
	scope *scope
	turns *variable
}

func newRegion(function *ssa.Function, loop *flow.Loop[*ssa.BasicBlock]) *region {
	return &region{function: function, loop: loop, excluded: map[*ssa.BasicBlock]*Refusal{}, aside: map[*ssa.BasicBlock]*Refusal{}}
}

func (r *region) holds(block *ssa.BasicBlock) bool {
	return r.loop.Contains(block) && r.excluded[block] == nil
}

// within is the graph of the blocks that keep accepts.
func within(entry *ssa.BasicBlock, keep func(*ssa.BasicBlock) bool) *flow.Graph[*ssa.BasicBlock] {
	return flow.NewGraph(entry, func(b *ssa.BasicBlock) []*ssa.BasicBlock {
		return slices.DeleteFunc(slices.Clone(b.Succs), func(next *ssa.BasicBlock) bool { return !keep(next) })
	})
}

func returns(graph *flow.Graph[*ssa.BasicBlock]) bool {
	return slices.ContainsFunc(graph.Order, func(block *ssa.BasicBlock) bool {
		_, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return)
		return ok
	})
}

// isDoomed reports whether a function that has come to a block cannot return.
func isDoomed(block *ssa.BasicBlock) bool {
	return !returns(within(block, func(*ssa.BasicBlock) bool { return true }))
}

// avoid leaves to the interpreter the innermost block around a refusal that it can, and reports whether anything is left to compile.
func (t *translation) avoid(r *region, refusal *Refusal, inCalls bool) bool {
	at := refusal.where
	for ; at.scope != nil && at.scope != r.scope; at = at.scope.caller() {
		if inCalls && t.canSetAside(r, at) {
			r.aside[at.block] = refusal
			return true
		}
	}
	if at.block == nil || r.loop == nil || r.excluded[at.block] != nil || at.block == r.loop.Header {
		return false
	}
	r.excluded[at.block] = refusal
	return within(r.loop.Header, r.holds).ClosesCycle(r.loop.Header)
}

// canSetAside accepts a block of a called function that most calls may do without.
func (t *translation) canSetAside(r *region, at where) bool {
	fn, block := at.scope.function, at.block
	if block == nil || block.Parent() != fn || block.Index == 0 || r.aside[block] != nil || intrinsic.InLibrary(fn) || !r.canLeave(at.scope, block) {
		return false
	}
	graph := t.flow(fn)
	if loop := graph.LoopOf(block); loop != nil && !slices.ContainsFunc(loop.Latches, func(latch *ssa.BasicBlock) bool { return !graph.Dominates(block, latch) }) {
		return false
	}
	return returns(within(fn.Blocks[0], func(b *ssa.BasicBlock) bool { return b != block && r.aside[b] == nil }))
}

// canLeave reports whether the interpreter could take over a call at a block. It cannot return to a procedure.
func (r *region) canLeave(s *scope, block *ssa.BasicBlock) bool {
	for ; s != r.scope; s = s.calledAt.scope {
		if s.function.Recover != nil {
			return false
		}
		if s.procedure != nil {
			return isDoomed(block)
		}
	}
	return true
}

func (b *builder) buildRegion() {
	r := b.region
	r.scope = b.newScope(r.function)
	if r.loop == nil {
		b.buildFunction()
		return
	}
	s, header := r.scope, r.loop.Header
	b.here = where{flow.Pos(header), s, header}
	phis, _ := flow.Phis(header.Preds[0], header)
	for _, phi := range phis {
		initial := b.zero(phi.Type())
		if slices.Contains(b.flow(s.function).LiveIn(header), ssa.Value(phi)) {
			initial = b.fromRegister(phi)
		}
		b.store(b.carrier(phi, phi.Type()).address, phi.Type(), initial)
	}
	s.blocks[header] = new(block)
	b.entry.succs, b.current = []*block{s.blocks[header]}, s.blocks[header]
	count := types.Typ[types.Int] // which costs nothing unless an exit reads it
	r.turns = b.newVariable(count, "")
	b.store(r.turns.address, count, operand{b.increment(b.load(r.turns.address, count)[0])})
	b.buildBlocks(s, r.loop.Nodes)
}

// fromRegister reads a value that the interpreter computed before it entered the region.
func (b *builder) fromRegister(v ssa.Value) operand {
	register := Place{kind: placeRegister, value: v}
	switch v.(type) {
	case *ssa.Alloc, *ssa.FreeVar:
		return operand{b.placed(Place{kind: placeTarget, via: Slot{Place: b.intern(register)}}, layout.Elem(v.Type()), "")}
	}
	b.refuseTuple(v)
	return b.load(b.placed(register, v.Type(), ""), v.Type())
}

func (b *builder) refuseTuple(v ssa.Value) {
	if _, isTuple := v.Type().(*types.Tuple); isTuple {
		b.here.refuse("the results of a call cross the edge of the loop")
	}
}
