// Package kernel translates kernels and hot host code from go/ssa to C, and
// kernels to CUDA and HIP C++ too, which differ only in their header.
//
// A translation has four phases. The builder inlines every call, func values
// included, into one graph of scalar operations, with each variable in memory.
// Promotion turns the variables whose addresses go nowhere into plain values.
// The rules then refuse what the target cannot do: for a kernel, whatever a GPU
// could not. The printer writes C, giving each innermost counted loop a second
// copy whose bounds checks are replaced by one test of the whole range.
//
// Host code is compiled as a region: a loop or a recursive function. What it
// cannot do becomes an exit to the interpreter, even from within an inlined call.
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

// Region translates the natural loop at a header, or the whole function if that is its first block.
// Blocks that cannot be compiled become exits.
func (t *Translator) Region(header *ssa.BasicBlock, memory Memory) *Variant {
	return t.region(header, oracleOf(memory))
}

// A translation is what lasts from one attempt at a routine to the next.
type translation struct {
	*Translator
	Variant
	ask       oracle
	places    map[Place]*Place
	recursive map[*ssa.Function]bool
	shared
}

// shared is what the builders of one attempt have in common.
type shared struct {
	procedures  []*procedure
	outputWords int
	// The interpreter must get no pointer into the C stack, so a routine may not have both of these:
	// a procedure that outputs pointers, and a call that is lent a variable.
	exportsPointers bool
	loan            *value
}

func (t *Translator) begin(ask oracle) *translation {
	return &translation{Translator: t, ask: ask, places: map[Place]*Place{}, recursive: map[*ssa.Function]bool{}}
}

func (t *Translator) kernel(ask oracle) *Variant { return t.begin(ask).attempt(nil) }

// region first tries to leave as little as it can to the interpreter, and then only blocks of the loop itself.
func (t *Translator) region(header *ssa.BasicBlock, ask oracle) *Variant {
	job, fn := t.begin(ask), header.Parent()
	r, inCalls := newRegion(fn, t.flow(fn).LoopOf(header)), true
	for {
		known := len(job.recursive)
		switch variant := job.attempt(r); {
		case variant == nil && len(job.recursive) > known:
		case variant == nil || variant.Refusal == nil:
			return variant
		case job.avoid(r, variant.Refusal, inCalls):
		case len(r.aside) > 0 && r.loop != nil:
			r, inCalls = newRegion(fn, r.loop), false
		default:
			return variant
		}
	}
}

// attempt translates a region, or a kernel if there is none. It returns nil if the oracle fails, or a recursion is found.
func (t *translation) attempt(region *region) (variant *Variant) {
	t.Routine, t.Refusal, t.shared = nil, nil, shared{}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Refusal:
			t.Refusal = r
		default:
			if r != errUnknown && r != errRecursive {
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
	if b.enforceRules(); t.exportsPointers && t.loan != nil {
		t.loan.where.refuse(noLastingVariable)
	}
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
