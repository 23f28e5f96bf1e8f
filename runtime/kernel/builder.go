package kernel

import (
	goconstant "go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/internal/layout"
	"stride/runtime/protocol"
)

// maxValues bounds a routine, since inlining can multiply a small program without end.
const maxValues = 100_000

// A builder makes one attempt at a routine.
type builder struct {
	*translation
	region *region // nil for a kernel
	// procedure is set if that is what is being built, and not the routine's own body.
	procedure *procedure

	entry, current *block
	graph          *flow.Graph[*block]
	here           where
	values         int
	atPlace        map[*Place]*variable
	needs          DeviceNeeds
	hasTeams       bool
}

// A scope is one inlined call.
type scope struct {
	function *ssa.Function
	calledAt where
	call     *ssa.Call
	callee   *static
	args     []operand
	// procedure is set on its outermost scope, which has no calledAt.
	procedure *procedure
	values    map[ssa.Value]operand
	blocks    map[*ssa.BasicBlock]*block
	// variables carry the phis, until they are promoted.
	variables map[ssa.Value]*variable
	returns   []returned
}

type returned struct {
	from   *block
	result operand
}

func newBuilder(t *translation, region *region) *builder {
	b := &builder{translation: t, region: region, entry: new(block), atPlace: map[*Place]*variable{}}
	b.current = b.entry
	return b
}

func (b *builder) onGPU() bool { return b.ForGPU && b.region == nil }

func (b *builder) buildKernel() {
	parameter := func(name string) operand { return operand{{op: opParameter, kind: i64, text: name}} }
	share := b.closureIn(Slot{Place: b.intern(Place{kind: placeShare})})
	b.inline(nil, share, []operand{parameter("WORKER(launch.concurrency)"), parameter("begin"), parameter("end")})
}

func (b *builder) emit(v *value) *value {
	if b.values++; b.values > maxValues {
		b.here.refuse("this kernel is too large once its calls are inlined; use a loop in place of repeated calls")
	}
	v.block, v.where = b.current, b.here
	b.current.values = append(b.current.values, v)
	return v
}

func (b *builder) newScope(fn *ssa.Function) *scope {
	return &scope{
		function: fn, calledAt: b.here,
		values: map[ssa.Value]operand{}, blocks: map[*ssa.BasicBlock]*block{}, variables: map[ssa.Value]*variable{},
	}
}

// inline builds a call of a function that has a body.
func (b *builder) inline(call *ssa.Call, callee *static, args []operand) operand {
	if b.recursive[callee.function] {
		return b.callProcedure(callee, args)
	}
	b.checkRecursion(callee, args)
	s := b.newScope(callee.function)
	s.call = call
	return b.buildCall(s, callee, args)
}

func (b *builder) buildCall(s *scope, callee *static, args []operand) operand {
	fn := callee.function
	s.callee, s.args = callee, args
	for i, param := range fn.Params {
		s.values[param] = args[i]
	}
	for i, captured := range fn.FreeVars {
		s.values[captured] = callee.bindings[i]
	}
	s.blocks[fn.Blocks[0]] = b.current
	b.here.scope, b.here.pos = s, fn.Pos()
	b.buildBlocks(s, b.flow(fn).Order)
	b.here = s.calledAt
	if s.procedure != nil {
		b.here = where{fn.Pos(), s, nil}
	}
	return b.join(s.returns, fn.Signature.Results())
}

const maxNesting = 64

func (s *scope) depth() int { return len(s.calledAt.trace()) }

func takesFunc(fn *ssa.Function) bool {
	return slices.ContainsFunc(fn.Params, func(param *ssa.Parameter) bool { return isFunc(param.Type()) })
}

func isFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// buildBlocks builds the blocks that are reached, which are not all if a condition is constant.
func (b *builder) buildBlocks(s *scope, order []*ssa.BasicBlock) {
	built := map[*ssa.BasicBlock]bool{}
	for len(built) < len(s.blocks) {
		for _, source := range order {
			if s.blocks[source] == nil || built[source] {
				continue
			}
			built[source], b.current, b.here.block = true, s.blocks[source], source
			if b.flow(s.function).ClosesCycle(source) {
				b.here.pos = flow.Pos(source)
				b.current.where = b.here
			}
			for _, instr := range source.Instrs {
				if _, isPhi := instr.(*ssa.Phi); !isPhi && instr.Pos().IsValid() {
					b.here.pos = instr.Pos()
				}
				b.instruction(instr)
			}
		}
	}
}

// join goes on after a call, from wherever it returns.
func (b *builder) join(returns []returned, results *types.Tuple) operand {
	if len(returns) == 1 {
		b.current = returns[0].from
		return returns[0].result
	}
	after := new(block)
	var result operand
	for declared := range results.Variables() {
		t := declared.Type()
		carrier := b.newVariable(t, "")
		for _, r := range returns {
			b.current = r.from
			b.store(carrier.address, t, r.result[len(result):][:width(t)])
		}
		b.current = after
		result = append(result, b.load(carrier.address, t)...)
	}
	for _, r := range returns {
		r.from.succs = []*block{after}
	}
	b.current = after
	return result
}

// edge returns a block that sets the phis of to, and goes there.
func (b *builder) edge(from, to *ssa.BasicBlock) *block {
	s, edge := b.here.scope, new(block)
	b.current = edge
	if obstacle, leaves := b.leaves(to); leaves {
		b.exit(from, to, obstacle)
		return edge
	}
	phis, incoming := flow.Phis(from, to)
	for i, phi := range phis {
		if !b.isLoopVariable(phi) {
			b.store(b.carrier(phi, phi.Type()).address, phi.Type(), b.operand(incoming[i]))
		}
	}
	if s.blocks[to] == nil {
		s.blocks[to] = new(block)
	}
	edge.succs = []*block{s.blocks[to]}
	return edge
}

func (b *builder) carrier(phi *ssa.Phi, t types.Type) *variable {
	s := b.here.scope
	if s.variables[phi] == nil {
		s.variables[phi] = b.newVariable(t, phi.Comment)
	}
	return s.variables[phi]
}

// isLoopVariable recognises the variable of a three-clause loop whose address is taken. Go makes a
// new one for each iteration; one will do, since the rules let no address outlive its iteration.
func (b *builder) isLoopVariable(phi *ssa.Phi) bool {
	if b.region != nil && b.here.scope == b.region.scope && phi.Block() == b.region.loop.Header {
		return false
	}
	return !slices.ContainsFunc(phi.Edges, func(edge ssa.Value) bool {
		alloc, ok := edge.(*ssa.Alloc)
		return !ok || alloc.Pos() != phi.Pos() || alloc.Comment != phi.Comment
	})
}

func (b *builder) phi(phi *ssa.Phi) operand {
	if !b.isLoopVariable(phi) {
		return b.load(b.carrier(phi, phi.Type()).address, phi.Type())
	}
	shared := b.carrier(phi, layout.Elem(phi.Type()))
	shared.home, shared.carried = b.current, true
	return operand{shared.address}
}

func (b *builder) branch(instr *ssa.If) {
	cond, from, at := b.scalar(instr.Cond), instr.Block(), b.current
	if cond.op == opConstant {
		at.succs = []*block{b.edge(from, from.Succs[1-cond.bits])}
		return
	}
	at.cond, at.succs = cond, []*block{b.edge(from, from.Succs[0]), b.edge(from, from.Succs[1])}
}

func (b *builder) scalar(v ssa.Value) *value { return b.operand(v)[0] }

func (b *builder) operands(values []ssa.Value) []operand {
	operands := make([]operand, len(values))
	for i, v := range values {
		operands[i] = b.operand(v)
	}
	return operands
}

func (b *builder) operand(v ssa.Value) operand {
	if known, ok := b.here.scope.values[v]; ok {
		return known
	}
	switch v := v.(type) {
	case *ssa.Const:
		return b.literal(v)
	case *ssa.Global:
		return operand{b.placed(Place{kind: placeGlobal, value: v}, layout.Elem(v.Type()), v.Name())}
	case *ssa.Function:
		return operand{b.staticValue(&static{function: v})}
	}
	return b.fromRegister(v)
}

func (b *builder) staticValue(s *static) *value {
	return &value{op: opStatic, kind: ptr, static: s, where: b.here}
}

func (b *builder) literal(c *ssa.Const) operand {
	switch {
	case c.Value == nil:
		return b.zero(c.Type())
	case layout.Is(c.Type(), types.IsString):
		return b.constantString(goconstant.StringVal(c.Value))
	}
	var parts operand
	for _, bits := range layout.Bits(c) {
		parts = append(parts, constant(kindOf(c.Type()), bits))
	}
	return parts
}

func (b *builder) constantString(text string) operand {
	if len(text) > protocol.MaxSourceBytes { // helpers that each double a string
		b.here.refuse(noStrings)
	}
	return operand{b.placed(Place{kind: placeText, text: text}, types.Typ[types.String], ""), integer(len(text))}
}

// textOf is the text of a string, which must be a constant.
func (b *builder) textOf(s operand) string {
	if s[0].op != opVariable || s[0].variable.place == nil || s[0].variable.place.kind != placeText {
		b.here.refuse(noStrings)
	}
	return s[0].variable.place.text
}

func (b *builder) instruction(instr ssa.Instruction) {
	s := b.here.scope
	switch instr := instr.(type) {
	case *ssa.DebugRef, *ssa.RunDefers:
	case *ssa.Jump:
		at := b.current
		at.succs = []*block{b.edge(instr.Block(), instr.Block().Succs[0])}
	case *ssa.If:
		b.branch(instr)
	case *ssa.Return:
		s.returns = append(s.returns, returned{b.current, slices.Concat(b.operands(instr.Results)...)})
	case *ssa.Panic:
		b.raise(b.operand(instr.X))
	case *ssa.Store:
		b.store(b.nonNil(b.scalar(instr.Addr)), layout.Elem(instr.Addr.Type()), b.operand(instr.Val))
	case *ssa.Defer:
		b.here.refuse(noDefer)
	case *ssa.MapUpdate:
		b.here.refuse(noMaps)
	case ssa.Value:
		s.values[instr] = b.expression(instr)
	default:
		b.here.refuse("kernels cannot use this statement")
	}
}

func (b *builder) expression(v ssa.Value) operand {
	switch v := v.(type) {
	case *ssa.Phi:
		return b.phi(v)
	case *ssa.BinOp:
		return b.binary(v)
	case *ssa.UnOp:
		return b.unary(v)
	case *ssa.Convert:
		return b.convert(v)
	case *ssa.ChangeType:
		return b.operand(v.X)
	case *ssa.Call:
		return b.call(v)
	case *ssa.MakeClosure:
		return operand{b.staticValue(&static{function: v.Fn.(*ssa.Function), bindings: b.operands(v.Bindings)})}
	case *ssa.MakeInterface:
		return operand{b.staticValue(&static{dynamic: v.X.Type(), contents: b.operand(v.X)}), constant(ptr, 0)}
	case *ssa.ChangeInterface:
		return b.operand(v.X)
	case *ssa.TypeAssert:
		return b.typeAssert(v)
	case *ssa.MakeMap, *ssa.Lookup:
		b.here.refuse(noMaps)
	case *ssa.Range:
		return b.beginRange(v)
	case *ssa.Next:
		return b.next(v)
	case *ssa.MakeSlice:
		b.here.refuse(noAllocation, "make")
	}
	return b.memoryExpression(v)
}

const (
	noAllocation = "kernels cannot call %s; allocate a View before the launch, or use an array of fixed size"
	noAppend     = "kernels cannot call append; allocate a View before the launch"
	noDefer      = "kernels cannot defer; make the call before each return"
	noMaps       = "kernels cannot use maps; put the data in a View before the launch"
	noInterfaces = "kernels cannot use interfaces; use a concrete type, a type parameter or a func"
	noStrings    = "kernels cannot use strings, except as constants to print; use numbers or constants"
)
