package kernel

import (
	"cmp"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/library"
)

// Plan is what can be translated before anything runs. The rest waits until its func values are known.
type Plan struct {
	Kernels []*Variant
	// Timed says that the code launches a kernel or reads a clock.
	Timed bool
	// Loops translates the outermost host loops that can be compiled.
	Loops iter.Seq2[*ssa.BasicBlock, *Variant]
}

type planner struct {
	*Translator
	Plan
	functions []*ssa.Function
	queued    map[*ssa.Function]bool
	// budget bounds the calls that are followed to see where their func arguments go.
	budget int
}

// Plan looks through the packages' functions, and those that they call, for launches.
func (t *Translator) Plan(packages []*ssa.Package, entries []*ssa.Function) Plan {
	p := &planner{Translator: t, queued: map[*ssa.Function]bool{}, budget: 10_000}
	for _, entry := range entries {
		p.enqueue(entry)
	}
	for _, pkg := range packages {
		byPosition := func(a, b ssa.Member) int {
			return cmp.Or(cmp.Compare(a.Pos(), b.Pos()), cmp.Compare(a.Name(), b.Name()))
		}
		for _, member := range slices.SortedFunc(maps.Values(pkg.Members), byPosition) {
			if fn, ok := member.(*ssa.Function); ok {
				p.enqueue(fn)
			} else if named, ok := member.Type().(*types.Named); ok && member.Token() == token.TYPE {
				for method := range named.Methods() {
					p.enqueue(pkg.Prog.FuncValue(method))
				}
			}
		}
	}
	for i := 0; i < len(p.functions); i++ {
		p.search(&context{function: p.functions[i]})
	}
	p.Loops = p.loops
	return p.Plan
}

func (p *planner) enqueue(fn *ssa.Function) {
	if fn == nil || p.queued[fn] || fn.Blocks == nil || fn.TypeParams().Len() > len(fn.TypeArgs()) {
		return
	}
	// Of the library, only Stride's own launches kernels, and what takes a func is searched once that is known.
	if intrinsic.InLibrary(fn) && takesFunc(fn) || !intrinsic.InLibrary(fn) && library.Has(intrinsic.Package(fn)) {
		return
	}
	p.queued[fn], p.functions = true, append(p.functions, fn)
	for _, inner := range fn.AnonFuncs {
		p.enqueue(inner)
	}
}

// A context is a function, with what is known of the call that it is seen in.
type context struct {
	function       *ssa.Function
	caller         *context
	args, bindings []term
}

// A term is an SSA value in a context. The zero term is unknown.
type term struct {
	value ssa.Value
	in    *context
}

func (c *context) terms(values []ssa.Value) []term {
	terms := make([]term, len(values))
	for i, v := range values {
		terms[i] = term{v, c}
	}
	return terms
}

func (p *planner) search(c *context) {
	for _, block := range c.function.Blocks {
		for _, instr := range block.Instrs {
			if call, ok := instr.(ssa.CallInstruction); ok && !call.Common().IsInvoke() {
				p.follow(c, call.Common())
			}
		}
	}
}

func (p *planner) follow(c *context, call *ssa.CallCommon) {
	fn, bindings := term{call.Value, c}.closure()
	for p.links[fn] != nil {
		fn = p.links[fn]
	}
	if fn == nil {
		return
	}
	if fn.Parent() == nil {
		p.enqueue(fn)
	}
	path := intrinsic.Package(fn)
	p.Timed = p.Timed || path == "time" && fn.Name() == "Now" || path == intrinsic.ParPath && (fn.Name() == "NewTimer" || fn.Name() == "Benchmark")
	if intrinsic.Of(fn) == intrinsic.Launch {
		p.Timed = true
		if variant := p.kernel(predictor(term{call.Args[len(call.Args)-1], c})); variant != nil {
			p.Kernels = append(p.Kernels, variant)
		}
		return
	}
	for caller := c; caller != nil; caller = caller.caller {
		if caller.function == fn {
			return
		}
	}
	if takesFunc(fn) && p.budget > 0 || intrinsic.InLibrary(fn) && (takesFunc(fn) || bindings != nil) {
		p.budget--
		p.search(&context{fn, c, c.terms(call.Args), bindings})
	}
}

func (p *planner) loops(yield func(*ssa.BasicBlock, *Variant) bool) {
	inKernels := map[*ssa.Function]bool{}
	for _, variant := range p.Kernels {
		for _, fn := range variant.Inlined {
			inKernels[fn] = true
		}
	}
	for _, fn := range p.functions {
		if inKernels[fn] || intrinsic.InLibrary(fn) {
			continue
		}
		covered := map[*flow.Loop[*ssa.BasicBlock]]bool{}
		for _, loop := range p.flow(fn).Loops {
			if covered[loop] = covered[loop.Parent]; covered[loop] {
				continue
			}
			variant := p.region(loop.Header, predictor(term{in: &context{function: fn}}))
			if covered[loop] = variant != nil && variant.Routine != nil; covered[loop] && !yield(loop.Header, variant) {
				return
			}
		}
	}
}
