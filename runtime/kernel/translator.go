// Package kernel translates kernels and hot host loops from go/ssa to C, and
// kernels to CUDA and HIP C++ too, which differ only in their header.
//
// A translation has four phases. The builder inlines every call, func values
// included, into one graph of scalar operations, with each variable in memory.
// Promotion turns the variables whose addresses go nowhere into plain values.
// The rules then refuse what the target cannot do: for a kernel, whatever a GPU
// could not. The printer writes C, giving each innermost counted loop a second
// copy whose bounds checks are replaced by one test of the whole range.
//
// The text holds no address, no captured value and none of the learner's
// strings. Those reach a routine as its arguments, or stay in its table of
// sites, so the same text serves again after most edits.
package kernel

import (
	"errors"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
)

// Translator translates the functions of one ssa.Program.
type Translator struct {
	// ForGPU makes kernels CUDA or HIP C++, and has host loops check where their Views are.
	ForGPU bool

	links map[*ssa.Function]*ssa.Function
	flows map[*ssa.Function]*flow.Function
}

// NewTranslator returns a Translator with no links.
func NewTranslator() *Translator {
	return &Translator{links: map[*ssa.Function]*ssa.Function{}, flows: map[*ssa.Function]*flow.Function{}}
}

// Link makes calls of from call to.
func (t *Translator) Link(from, to *ssa.Function) { t.links[from] = to }

func (t *Translator) flow(fn *ssa.Function) *flow.Function {
	if t.flows[fn] == nil {
		t.flows[fn] = flow.Analyse(fn)
	}
	return t.flows[fn]
}

// An oracle says which function a slot holds. It panics with errUnknown if it cannot tell.
type oracle func(Slot) *ssa.Function

var errUnknown = errors.New("the func value is not known yet")

func oracleOf(memory Memory) oracle {
	return func(slot Slot) *ssa.Function { return slot.Function(memory) }
}

// Kernel translates the share of a launch.
func (t *Translator) Kernel(memory Memory) *Variant { return t.kernel(oracleOf(memory)) }

// Loop translates the natural loop at header. Blocks that cannot be compiled become exits.
func (t *Translator) Loop(header *ssa.BasicBlock, memory Memory) *Variant {
	return t.loop(header, oracleOf(memory))
}

// A translation is what lasts from one attempt at a routine to the next.
type translation struct {
	*Translator
	Variant
	ask    oracle
	places map[Place]*Place
}

func (t *Translator) kernel(ask oracle) *Variant {
	job := &translation{Translator: t, ask: ask, places: map[Place]*Place{}}
	return job.attempt(nil)
}

func (t *Translator) loop(header *ssa.BasicBlock, ask oracle) *Variant {
	job := &translation{Translator: t, ask: ask, places: map[Place]*Place{}}
	region := &region{loop: t.flow(header.Parent()).LoopOf(header), excluded: map[*ssa.BasicBlock]bool{}}
	for {
		variant := job.attempt(region)
		if variant == nil || variant.Refusal == nil {
			return variant
		}
		if block := variant.Refusal.where.outer; block == nil || !region.exclude(block) {
			return variant
		}
	}
}

// attempt translates a region, or a kernel if there is none. It returns nil if the oracle fails.
func (t *translation) attempt(region *region) (variant *Variant) {
	t.Routine, t.Refusal = nil, nil
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Refusal:
			t.Refusal = r
		default:
			if r != errUnknown {
				panic(r)
			}
			return
		}
		variant = new(t.Variant)
	}()
	b := newBuilder(t, region)
	if region == nil {
		b.buildKernel()
	} else {
		b.buildRegion()
	}
	b.promote()
	b.enforceRules()
	if b.onGPU() {
		b.joinBlocks()
	}
	t.Routine = b.print()
	return nil
}

// functionIn asks the oracle once about each slot.
func (t *translation) functionIn(slot Slot) *ssa.Function {
	for _, assumption := range t.Assumptions {
		if assumption.Slot == slot {
			return assumption.Function
		}
	}
	fn := t.ask(slot)
	t.Assumptions = append(t.Assumptions, Assumption{slot, fn})
	return fn
}

// intern makes equal places identical.
func (t *translation) intern(place Place) *Place {
	if t.places[place] == nil {
		t.places[place] = &place
	}
	return t.places[place]
}
