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

// Call is where one function goes on, once it has taken the Outputs: at the start of a Block, unless it is At a call there.
// That is the next of the exit's Calls or, in the last, an append that is still to be made.
type Call struct {
	Block   *ssa.BasicBlock
	At      *ssa.Call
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

// exit leaves along an edge.
func (b *builder) exit(from, to *ssa.BasicBlock, obstacle *Refusal) {
	s := b.here.scope
	exit, words := b.newExit(obstacle, s != b.region.scope && isDoomed(to))
	phis, incoming := flow.Phis(from, to)
	call := Call{Block: to}
	for _, v := range b.flow(s.function).LiveIn(to) {
		known, changed := s.values[v]
		if phi, ok := v.(*ssa.Phi); ok && phi.Block() == to {
			known, changed = b.operand(incoming[slices.Index(phis, phi)]), true
		}
		if changed {
			call.Outputs = append(call.Outputs, b.handOver(words, v, known))
		}
	}
	b.endExit(exit, words, call)
}

// newExit also gives the count of the words at the start of the arguments, in which it leaves what the interpreter will need.
func (b *builder) newExit(obstacle *Refusal, doomed bool) (*Exit, *int) {
	words := new(int)
	if count := types.Typ[types.Int]; obstacle != nil && !doomed {
		b.output(words, count, b.load(b.region.turns.address, count))
	}
	return &Exit{Obstacle: obstacle, Doomed: doomed}, words
}

func (b *builder) endExit(exit *Exit, words *int, innermost Call) {
	exit.Calls = []Call{innermost}
	for s := b.here.scope; s != b.region.scope && !exit.Doomed; s = s.calledAt.scope {
		exit.Calls = slices.Insert(exit.Calls, 0, b.interrupt(words, s.calledAt.scope, s.call))
	}
	b.current.stop, b.current.stoppedAt = &Site{Exit: exit}, b.here
}

// interrupt hands over what a scope needs after a call, and some more values.
func (b *builder) interrupt(words *int, s *scope, at *ssa.Call, more ...ssa.Value) Call {
	call := Call{Block: at.Block(), At: at}
	for _, v := range append(b.flow(s.function).LiveAfter(at), more...) {
		known, changed := s.values[v]
		if changed && !slices.ContainsFunc(call.Outputs, func(o Output) bool { return o.Value == v }) {
			call.Outputs = append(call.Outputs, b.handOver(words, v, known))
		}
	}
	return call
}

// appendOne is append(slice, value) on the host. Only a slice that is full is left to the interpreter.
func (b *builder) appendOne(call *ssa.Call, appended ssa.Value) operand {
	t := layout.Elem(call.Type())
	if holdsPointers(t) || b.procedure != nil || !b.region.canLeave(b.here.scope, call.Block()) {
		b.here.refuse(noAppend)
	}
	slice, full, roomy := b.operand(call.Call.Args[0]), new(block), new(block)
	b.current.cond, b.current.succs = b.compare(token.EQL, slice[1], slice[2]), []*block{full, roomy}
	b.current = full
	exit, words := b.newExit(b.here.refusal(noAppend), false)
	b.endExit(exit, words, b.interrupt(words, b.here.scope, call, call.Call.Args[0], appended))
	b.current = roomy
	b.store(b.element(slice[0], slice[1], layout.Size(t)), t, b.operand(appended))
	return operand{slice[0], b.increment(slice[1]), slice[2]}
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
