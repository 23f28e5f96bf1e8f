package interp

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/kernel"
)

// Code that stays interpreted must not be slow in silence. Every so many steps, the Machine looks at
// the calls in progress for what kept them from being compiled. Steps are counted, so every run says the same.

const (
	sampleWork = 1 << 18
	// slowSamples are 50 million steps, which take from 0.1 to 0.3 seconds.
	slowSamples = 200
	mostPlaces  = 5
)

// Slowness is a place at which much was interpreted.
type Slowness struct {
	// Subject is "loop", "recursion" or "call", and Pos is where that is.
	Subject string
	Pos     token.Pos
	// Obstacle is nil if there is nothing to compile, as with a function that a sort calls back.
	Obstacle *kernel.Refusal
}

// profile is the samples since the last report.
type profile struct {
	// work counts the steps of warm code, and what else is slow as so many steps.
	work, due int
	samples   map[Slowness]int
}

// Slow lists the few places, slowest first, that did most of the interpreting since it was last called, if that was much.
func (m *Machine) Slow() []Slowness {
	samples := m.samples
	m.samples = nil
	// A loop may have met several obstacles, of which the most common speaks for it.
	all, places := 0, map[token.Pos]int{}
	for s, count := range samples {
		all, places[s.Pos] = all+count, places[s.Pos]+count
	}
	if all < slowSamples {
		return nil
	}
	slow := slices.SortedFunc(maps.Keys(samples), func(a, b Slowness) int {
		return cmp.Or(places[b.Pos]-places[a.Pos], int(a.Pos-b.Pos), samples[b]-samples[a])
	})
	slow = slices.CompactFunc(slow, func(a, b Slowness) bool { return a.Pos == b.Pos })
	count := 1
	for count < min(len(slow), mostPlaces) && places[slow[count].Pos] >= min(slowSamples, all/mostPlaces) {
		count++
	}
	return slow[:count]
}

func (m *Machine) sample() {
	m.due = m.work + sampleWork
	if m.inKernel {
		return
	}
	if s := m.culprit(); s.Pos.IsValid() {
		if m.samples == nil {
			m.samples = map[Slowness]int{}
		}
		m.samples[s]++
	}
}

// culprit is the innermost of the program's loops and recursions that has an obstacle.
// Failing that it is a call of the library that calls back, or else the innermost loop or call.
func (m *Machine) culprit() (fallback Slowness) {
	for f, left := m.top, longestTrace; f != nil && left > 0; f, left = f.caller, left-1 {
		b := f.body
		if b.source == nil || !kernel.IsLearners(b.source) {
			continue
		}
		if b.recursion != nil && b.recursion.Obstacle() != nil {
			return Slowness{"recursion", b.source.Pos(), b.recursion.Obstacle()}
		}
		if f.callingBack > 0 {
			return Slowness{Subject: "call", Pos: f.pos}
		}
		for loop := b.flow.LoopOf(b.blockAt(f.pos)); loop != nil; loop = loop.Parent {
			h := b.strands[loop.Header.Index].header
			if !h.statement.IsValid() {
				h.statement = flow.StatementPos(loop)
			}
			if h.region != nil && h.region.Obstacle() != nil {
				return Slowness{"loop", h.statement, h.region.Obstacle()}
			}
			if fallback.Subject != "loop" {
				fallback = Slowness{Subject: "loop", Pos: h.statement}
			}
		}
		if fallback.Subject == "" || fallback.Subject == "call" {
			fallback = Slowness{Subject: "call", Pos: f.pos}
		}
	}
	return fallback
}

// blockAt finds the block of a position at which a frame may be, or is nil.
func (b *body) blockAt(pos token.Pos) *ssa.BasicBlock {
	if b.blocks == nil {
		b.blocks = map[token.Pos]*ssa.BasicBlock{}
		for _, block := range b.source.Blocks {
			for _, instr := range block.Instrs {
				b.blocks[instr.Pos()] = block
			}
		}
		for _, loop := range b.flow.Loops {
			b.blocks[flow.Pos(loop.Header)] = loop.Header
		}
	}
	return b.blocks[pos]
}
