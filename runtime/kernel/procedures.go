package kernel

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// A procedure is a recursive function of host code, which becomes a C function since it cannot be inlined.
// It is made for one closure and one set of func arguments. It returns 0, or else a site, which its callers return in turn.
type procedure struct {
	*builder
	number int
	// funcs are the callee, and then for each argument the function that it holds, if it is a func.
	funcs      []*static
	parameters []string
	firstCall  where
}

const (
	maxProcedures = 16
	noRecursion   = "kernels cannot recurse, and this call leads back to itself; write it as a loop"
)

// errRecursive starts an attempt again, now that one more function is known to need a procedure.
var errRecursive = errors.New("a function is recursive")

// caller is where the scope's call is made, or for a procedure one such place.
func (s *scope) caller() where {
	if s.procedure != nil {
		return s.procedure.firstCall
	}
	return s.calledAt
}

// checkRecursion comes before a call is inlined.
func (b *builder) checkRecursion(callee *static, args []operand) {
	fn := callee.function
	for caller := b.here.scope; caller != nil; caller = caller.calledAt.scope {
		if caller.function != fn || caller.callee == nil {
			continue
		}
		if b.region != nil && !intrinsic.InLibrary(fn) && b.areSame(b.funcsOf(caller.callee, caller.args), b.funcsOf(callee, args)) {
			b.recursive[fn] = true
			panic(errRecursive)
		}
		// Helpers and closures may be entered again with other closures, as nested patterns are, so a repeat proves nothing.
		if !takesFunc(fn) && len(fn.FreeVars) == 0 || caller.depth() > maxNesting {
			b.here.refuse(noRecursion)
		}
	}
}

func (b *builder) funcsOf(callee *static, args []operand) []*static {
	funcs := append([]*static{callee}, make([]*static, len(args))...)
	for i, param := range callee.function.Params {
		if isFunc(param.Type()) {
			funcs[1+i] = b.closure(args[i][0])
		}
	}
	return funcs
}

func (b *builder) areSame(some, others []*static) bool {
	return slices.EqualFunc(some, others, func(x, y *static) bool {
		switch {
		case x == y:
			return true
		case x == nil || y == nil || x.function != y.function:
			return false
		case len(x.function.FreeVars) == 0:
			return true
		case x.slot.Place == nil || y.slot.Place == nil:
			return false
		}
		return x.slot == y.slot || b.functionIn(Slot{Place: b.intern(Place{kind: placeIfSame, via: x.slot, other: y.slot})}) != nil
	})
}

// callProcedure passes the leaves of the arguments, and the address of a variable for the results.
func (b *builder) callProcedure(callee *static, args []operand) (results operand) {
	p, signature := b.procedureFor(b.funcsOf(callee, args)), callee.function.Signature
	fields := resultFields(signature)
	storage := b.newVariable(fields, "").address
	call := &value{op: opCall, args: []*value{storage}, bits: uint64(p.number), site: new(Site)}
	for i, param := range callee.function.Params {
		if !isFunc(param.Type()) {
			call.args = append(call.args, args[i]...)
		}
	}
	b.emit(call)
	for i, at := range layout.Offsets(fields) {
		results = append(results, b.load(offset(storage, int(at)), fields.Field(i).Type())...)
	}
	return results
}

// resultFields is laid out as the interpreter lays out a function's results.
func resultFields(signature *types.Signature) *types.Struct {
	var fields []*types.Var
	for result := range signature.Results().Variables() {
		fields = append(fields, types.NewField(0, nil, fmt.Sprint("R", len(fields)), result.Type(), false))
	}
	return types.NewStruct(fields, nil)
}

func (b *builder) storeResults(address string, signature *types.Signature, results operand) {
	fields := resultFields(signature)
	for i, at := range layout.Offsets(fields) {
		b.store(offset(&value{op: opParameter, kind: ptr, text: address}, int(at)), fields.Field(i).Type(), part(results, i, fields.Field))
	}
}

func (b *builder) procedureFor(funcs []*static) *procedure {
	for _, p := range b.procedures {
		if b.areSame(p.funcs, funcs) {
			return p
		}
	}
	// A closure that the routine has made holds values of one C function, which another cannot see.
	madeHere := func(f *static) bool { return f != nil && f.slot.Place == nil && len(f.function.FreeVars) > 0 }
	if len(b.procedures) == maxProcedures || slices.ContainsFunc(funcs, madeHere) {
		b.here.refuse(unknownFunc)
	}
	p := &procedure{builder: newBuilder(b.translation, b.region), number: len(b.procedures), funcs: funcs, firstCall: b.here}
	p.procedure, b.procedures = p, append(b.procedures, p)
	p.build()
	return p
}

func (p *procedure) build() {
	own := func(f *static) *static {
		if f.slot.Place != nil {
			return p.closureIn(f.slot)
		}
		return f
	}
	callee := own(p.funcs[0])
	fn := callee.function
	args := make([]operand, len(fn.Params))
	for i, param := range fn.Params {
		leaves, small := leavesOf(param.Type(), maxLeaves)
		switch {
		case p.funcs[1+i] != nil:
			args[i] = operand{p.staticValue(own(p.funcs[1+i]))}
		case isFunc(param.Type()):
			args[i] = p.zero(param.Type())
		case !small:
			leaves = []leaf{{kind: ptr}}
			fallthrough
		default:
			for _, l := range leaves {
				name := fmt.Sprint("p", len(p.parameters))
				p.parameters, args[i] = append(p.parameters, fmt.Sprintf(", %v %s", l.kind, name)), append(args[i], p.compute(l.kind, name))
			}
		}
	}
	s := p.newScope(fn)
	s.procedure = p
	p.storeResults("results", fn.Signature, p.buildCall(s, callee, args))
	p.promote()
	p.enforceRules()
}

// buildFunction is a region that calls its function's procedure, with the arguments that the interpreter has.
func (b *builder) buildFunction() {
	fn := b.region.function
	b.here, b.Inlined = where{scope: b.region.scope}, append(b.Inlined, fn)
	callee, args := &static{function: fn}, make([]operand, len(fn.Params))
	if len(fn.FreeVars) > 0 {
		callee = b.closureIn(Slot{Place: b.intern(Place{kind: placeShare})})
	}
	for i, param := range fn.Params {
		args[i] = b.fromRegister(param)
	}
	b.recursive[fn] = true
	b.storeResults("(ptr)arguments", fn.Signature, b.callProcedure(callee, args))
	b.outputWords = max(b.outputWords, wordsFor(layout.Size(resultFields(fn.Signature))))
	b.current.stop = &Site{Exit: new(Exit)}
}

// printProcedures writes the C functions that a routine's body calls.
func (b *builder) printProcedures(routine *Routine) {
	var declarations, definitions strings.Builder
	for _, procedure := range b.procedures {
		p := newPrinter(procedure.builder, routine)
		start := where{procedure.funcs[0].function.Pos(), new(scope), nil}
		p.line("ENTER(%d, %d);", p.siteNumber(&Site{Raise: func([]uint64) { panic(TooDeep{}) }}, where{}), p.siteNumber(new(Site), start))
		heading := fmt.Sprintf("static i64 PROCEDURE(%d)(CALL_PARAMETERS, ptr results%s)", procedure.number, strings.Join(procedure.parameters, ""))
		fmt.Fprintf(&declarations, "%s;\n", heading)
		fmt.Fprintf(&definitions, "%s {\n%s}\n", heading, p.body())
	}
	routine.procedures = declarations.String() + definitions.String()
}

func (p *printer) callStatement(call *value) {
	args := make([]string, len(call.args))
	for i, arg := range call.args {
		args[i] = p.ref(arg)
	}
	p.line("CALL(%d, %d, %s);", call.bits, p.siteNumber(call.site, call.where), strings.Join(args, ", "))
}

// TooDeep is the panic of a recursion that has used up its frame's Depth or its stack.
type TooDeep struct{}
