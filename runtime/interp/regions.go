package interp

import (
	"go/token"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend"
	"stride/runtime/internal/flow"
	"stride/runtime/internal/layout"
	"stride/runtime/kernel"
)

// crossingWork is what going into compiled code and back counts as, in steps.
const crossingWork = 50

// A header begins each turn of a cycle.
type header struct {
	pos   token.Pos
	stale []pointerWord
	// region is nil unless the cycle is a loop that could be compiled.
	region *backend.Region
	// statement is the position of its for, once a note may need it.
	statement token.Pos
	// live are the values that may need releasing once the loop has run compiled.
	live []ssa.Value
}

func (l *lowering) loopHeader(block *ssa.BasicBlock) {
	l.pos = flow.Pos(block)
	h, start := &header{pos: l.pos}, l.strand
	start.header = h
	l.lastly = append(l.lastly, func() { h.stale = l.releasable(l.staleAt(block)) }) // the back edges are still to come
	l.whileCold(func(f *frame) {
		if f.body.warms() {
			f.onward = start
		} else {
			f.onward = h.turn(f)
		}
	})
	if natural := l.flow.LoopOf(block); natural != nil && natural.Header == block && l.m.device == nil {
		h.region = l.m.host.Region(block)
		for _, v := range l.flow.LiveIn(block) {
			if l.needsRelease(v) {
				h.live = append(h.live, v)
			}
		}
	}
}

// turn polls for a Stop. Once the loop has been compiled it runs that, and returns where to go on.
func (h *header) turn(f *frame) *strand {
	m := f.body.machine
	f.pos = h.pos
	f.release(h.stale)
	if m.poll(); h.region == nil || m.inKernel || !h.region.Hot(m.work) {
		return nil
	}
	return f.runCompiled(h.region, h.live)
}

// ranCompiled is for a call of a function that is already running. Once that is hot, it makes the whole call compiled if it can.
func (f *frame) ranCompiled(closure *Closure) bool {
	b, m := f.body, f.body.machine
	if m.inKernel || m.device != nil || b.isWrapper {
		return false
	}
	if b.recursion == nil {
		b.recursion = m.host.Region(b.source.Blocks[0])
	}
	return (b.recursion.Hot(m.work) || m.Warm) && f.callCompiled(closure)
}

func (f *frame) callCompiled(closure *Closure) (ran bool) {
	defer func() {
		if f.closure = nil; ran {
			return
		}
		if r := recover(); r != nil {
			f.thrown, ran = f.body.machine.catch(r), true
		}
	}()
	f.closure = closure
	return f.runCompiled(f.body.recursion, nil) != nil
}

func (f *frame) runCompiled(region *backend.Region, live []ssa.Value) *strand {
	b, m := f.body, f.body.machine
	departure := region.Run(frameMemory{f}, m.deepest()-m.depth)
	if departure.Exit == nil {
		return nil
	}
	m.work += crossingWork
	if departure.Calls == nil {
		b.results.move(f.result, unsafe.Pointer(&departure.Words[0]))
		return &m.returned
	}
	to := b.landings[departure.Exit]
	if to == nil {
		to = b.newLanding(departure.Exit, live)
	}
	if to.stage(departure.Words); departure.Doomed {
		m.doom(to, departure.Trace)
	}
	to.deliver(f)
	f.release(to.dying)
	return to.onward
}

// A landing takes over one of the calls that are in progress at an exit from compiled code.
type landing struct {
	body    *body
	outputs []output
	dying   []pointerWord
	onward  *strand
	inner   *landing
}

// An output passes through a variable of its own, so that the collector sees all the new pointers before any old one is lost.
type output struct {
	kernel.Output
	register int
	held     *Type // in the routine's words
	staged   unsafe.Pointer
}

func (b *body) newLanding(exit *kernel.Exit, live []ssa.Value) *landing {
	first := b
	if exit.Doomed {
		first = b.machine.bodyOf(exit.Calls[0].Block.Parent())
	}
	to := first.landingOf(exit.Calls)
	if !exit.Doomed {
		for _, v := range without(live, b.flow.LiveIn(exit.Calls[0].Block)) {
			to.dying = append(to.dying, b.pointersIn(b.index[v])...)
		}
	}
	if b.landings == nil {
		b.landings = map[*kernel.Exit]*landing{}
	}
	b.landings[exit] = to
	return to
}

func (b *body) landingOf(calls []kernel.Call) *landing {
	m, call := b.machine, calls[0]
	to := &landing{body: b, onward: &b.strands[call.Block.Index]}
	for _, o := range call.Outputs {
		i := b.index[o.Value]
		taken := output{o, i, b.registers[i].Type, b.registers[i].allocate()}
		if o.Moved {
			taken.held = m.typeOf(layout.Elem(o.Value.Type()))
		}
		to.outputs = append(to.outputs, taken)
	}
	if call.At == nil {
		return to
	}
	rest := *to.onward
	to.onward, rest.header, rest.steps = &rest, nil, rest.steps[b.resumeAt[call.At]:]
	if result := b.index[call.At]; len(calls) > 1 {
		to.inner = m.bodyOf(calls[1].Block.Parent()).landingOf(calls[1:])
		rest.steps = append([]step{{call.At.Pos(), func(f *frame) { to.inner.resume(f.at(result)) }}}, rest.steps...)
	}
	return to
}

func (to *landing) stage(words []uint64) {
	for ; to != nil; to = to.inner {
		for _, o := range to.outputs {
			if from := unsafe.Pointer(&words[o.Word]); o.Moved {
				*(*unsafe.Pointer)(o.staged) = o.held.clone(from)
			} else {
				o.held.copy(o.staged, from)
			}
		}
	}
}

func (to *landing) deliver(f *frame) {
	for _, o := range to.outputs {
		t := to.body.registers[o.register].Type
		t.copy(f.at(o.register), o.staged)
		t.clearPointers(o.staged)
	}
}

// resume finishes a call that compiled code began.
func (to *landing) resume(result unsafe.Pointer) {
	f := to.body.enter(result)
	to.deliver(f)
	f.follow(to.onward)
	f.leave()
}

// doom finishes a call that can only panic. The calls around it need no more than their places in the trace.
func (m *Machine) doom(to *landing, trace []token.Pos) {
	top := m.top
	defer func() { m.top = top }()
	top.pos = trace[len(trace)-1]
	for i := len(trace) - 2; i > 0; i-- {
		m.top = &frame{body: new(body), caller: m.top, pos: trace[i]}
	}
	to.resume(nil)
}
