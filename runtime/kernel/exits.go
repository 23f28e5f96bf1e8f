package kernel

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/internal/layout"
)

// Exit is a way back to the interpreter. One with no Calls is a function's return, with its results at the start of the arguments.
type Exit struct {
	// Calls are in progress: the region's own function, and then any that were inlined into it.
	Calls []Call
	// Doomed says that the one Call is of another function, and can only end in a panic.
	Doomed bool
	// Obstacle is why the last block was not compiled, unless the loop has simply ended.
	// Unless the exit is Doomed, the first word of the arguments then counts the loop's turns.
	Obstacle *Refusal
}

// Call is where one function goes on, once it has taken the Outputs: at the start of a Block, or After the next call has returned.
type Call struct {
	Block   *ssa.BasicBlock
	After   *ssa.Call
	Outputs []Output
}

// Output is a value that a region leaves among its arguments.
type Output struct {
	Value ssa.Value
	Word  int
	// Moved says that the value is the address of a variable of the routine's own, whose contents were left in its place.
	Moved bool
}

// leaves reports whether an edge in the present scope goes to the interpreter, and gives the obstacle if there is one.
func (b *builder) leaves(to *ssa.BasicBlock) (obstacle *Refusal, leaves bool) {
	switch r, s := b.region, b.here.scope; {
	case r == nil:
		return nil, false
	case s == r.scope:
		return r.excluded[to], !r.holds(to)
	default:
		return r.aside[to], r.aside[to] != nil && r.canLeave(s, to)
	}
}

// exit leaves the values that the interpreter will need at the start of the arguments.
func (b *builder) exit(from, to *ssa.BasicBlock, obstacle *Refusal) {
	s, words := b.here.scope, 0
	exit := &Exit{Obstacle: obstacle, Doomed: s != b.region.scope && isDoomed(to)}
	if count := types.Typ[types.Int]; obstacle != nil && !exit.Doomed {
		b.output(&words, count, b.load(b.region.turns.address, count))
	}
	phis, incoming := flow.Phis(from, to)
	innermost := Call{Block: to}
	for _, v := range b.flow(s.function).LiveIn(to) {
		known, changed := s.values[v]
		if phi, ok := v.(*ssa.Phi); ok && phi.Block() == to {
			known, changed = b.operand(incoming[slices.Index(phis, phi)]), true
		}
		if changed {
			innermost.Outputs = append(innermost.Outputs, b.handOver(&words, v, known))
		}
	}
	for exit.Calls = []Call{innermost}; s != b.region.scope && !exit.Doomed; s = s.calledAt.scope {
		caller, call := s.calledAt.scope, Call{Block: s.call.Block(), After: s.call}
		for _, v := range b.flow(caller.function).LiveAfter(s.call) {
			if known, changed := caller.values[v]; changed {
				call.Outputs = append(call.Outputs, b.handOver(&words, v, known))
			}
		}
		exit.Calls = slices.Insert(exit.Calls, 0, call)
	}
	b.current.stop, b.current.stoppedAt = &Site{Exit: exit}, b.here
}

// handOver outputs a value. A variable of the routine's own can move to the heap, since the rules refuse any other pointer to it.
func (b *builder) handOver(words *int, v ssa.Value, known operand) Output {
	if _, isCursor := v.(*ssa.Range); isCursor {
		b.here.refuse(noLastingVariable)
	}
	b.refuseTuple(v)
	output, t := Output{Value: v, Word: *words}, v.Type()
	if _, output.Moved = v.(*ssa.Alloc); output.Moved {
		t = layout.Elem(t)
		known = b.load(known[0], t)
	}
	b.exportsPointers = b.exportsPointers || b.procedure != nil && holdsPointers(t)
	b.output(words, t, known)
	return output
}

func (b *builder) output(words *int, t types.Type, contents operand) {
	b.store(offset(&value{op: opParameter, kind: ptr, text: "(ptr)arguments"}, *words*layout.Word), t, contents)
	*words += wordsFor(layout.Size(t))
	b.outputWords = max(b.outputWords, *words)
}

func (b *builder) increment(x *value) *value { return b.arithmetic(token.ADD, x, integer(1)) }

func wordsFor(bytes int) int { return (bytes + layout.Word - 1) / layout.Word }
