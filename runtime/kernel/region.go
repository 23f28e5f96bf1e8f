package kernel

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/internal/layout"
)

// A region is the part of a host loop that is compiled. It is entered at the
// header and left along any edge, with the values that are live there.
type region struct {
	loop     *flow.Loop[*ssa.BasicBlock]
	excluded map[*ssa.BasicBlock]bool
	scope    *scope
}

func (r *region) holds(block *ssa.BasicBlock) bool {
	return r.loop.Contains(block) && !r.excluded[block]
}

// exclude leaves a block to the interpreter, and reports whether what remains is still a loop.
func (r *region) exclude(block *ssa.BasicBlock) bool {
	if r.excluded[block] || block == r.loop.Header {
		return false
	}
	r.excluded[block] = true
	return flow.NewGraph(r.loop.Header, func(b *ssa.BasicBlock) []*ssa.BasicBlock {
		return slices.DeleteFunc(slices.Clone(b.Succs), func(next *ssa.BasicBlock) bool { return !r.holds(next) })
	}).ClosesCycle(r.loop.Header)
}

func (b *builder) buildRegion() {
	header := b.region.loop.Header
	s := b.newScope(header.Parent())
	b.region.scope, b.here = s, where{flow.Pos(header), s, header}
	phis, _ := flow.Phis(header.Preds[0], header)
	for _, phi := range phis {
		initial := b.zero(phi.Type())
		if slices.Contains(b.flow(s.function).LiveIn(header), ssa.Value(phi)) {
			initial = b.fromRegister(phi)
		}
		b.store(b.carrier(phi, phi.Type()).address, phi.Type(), initial)
	}
	s.blocks[header] = new(block)
	b.entry.succs = []*block{s.blocks[header]}
	b.buildBlocks(s, b.region.loop.Nodes)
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

// exit leaves the values that the interpreter will need at the start of the arguments.
func (b *builder) exit(from, to *ssa.BasicBlock) {
	s, site := b.region.scope, &Site{Exit: to}
	phis, incoming := flow.Phis(from, to)
	words := 0
	for _, v := range b.flow(s.function).LiveIn(to) {
		result, changed := s.values[v]
		if phi, ok := v.(*ssa.Phi); ok && phi.Block() == to {
			result, changed = b.operand(incoming[slices.Index(phis, phi)]), true
		}
		if !changed {
			continue
		}
		b.refuseTuple(v)
		site.Outputs = append(site.Outputs, Output{v, words})
		b.store(offset(&value{op: opParameter, kind: ptr, text: "(ptr)arguments"}, words*layout.Word), v.Type(), result)
		words += wordsFor(layout.Size(v.Type()))
	}
	b.outputWords = max(b.outputWords, words)
	b.current.stop = site
}

func wordsFor(bytes int) int { return (bytes + layout.Word - 1) / layout.Word }
