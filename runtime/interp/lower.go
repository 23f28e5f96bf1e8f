package interp

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
	"stride/runtime/internal/layout"
)

// A lowering turns one SSA function into a body.
type lowering struct {
	*body
	m    *Machine
	flow *flow.Function
	text strings.Builder
	// pending are the steps that the next do(k) will run.
	pending []step
	// mayJump says that one of them may set *frame.next to a block.
	mayJump bool
	// entered are the blocks to which *frame.next may point.
	entered map[*ssa.BasicBlock]bool
	pos     token.Pos
}

func (m *Machine) lower(fn *ssa.Function) *body {
	l := &lowering{m: m, flow: flow.Analyse(fn), entered: map[*ssa.BasicBlock]bool{}, pos: fn.Pos()}
	l.body = &body{machine: m, source: fn, index: map[ssa.Value]int{}, results: m.typeOf(resultsOf(fn.Signature))}
	for _, prefix := range []string{"wrapper", "bound", "thunk", "instantiation wrapper"} {
		l.isWrapper = l.isWrapper || strings.HasPrefix(fn.Synthetic, prefix)
	}
	for _, param := range fn.Params {
		l.params = append(l.params, l.registers[l.reg(param)].Type)
	}
	for _, captured := range fn.FreeVars {
		l.captures = append(l.captures, l.registers[l.reg(captured)].Type)
	}
	for _, block := range l.flow.Order {
		l.block(block)
	}
	if fn.Recover != nil {
		l.entered[fn.Recover] = true
		l.block(fn.Recover)
	}
	l.finish(l.statements())
	return l.body
}

// statements puts the dispatch on next around the blocks.
func (l *lowering) statements() string {
	if l.text.String() == "B0:\nif do(0) { return }\nreturn\n" {
		return ""
	}
	if len(l.entered) == 0 {
		return "goto B0\n" + l.text.String()
	}
	var dispatch strings.Builder
	for _, block := range l.source.Blocks {
		if l.entered[block] {
			fmt.Fprintf(&dispatch, "if next == %d { goto B%[1]d }\n", block.Index)
		}
	}
	return fmt.Sprintf("if next == %d { goto B0 }\ngoto Dispatch\n%sDispatch:\n%sreturn\n", fromStart, &l.text, &dispatch)
}

// reg returns the number of v's register.
func (l *lowering) reg(v ssa.Value) int {
	if i, ok := l.index[v]; ok {
		return i
	}
	r := register{Type: l.typeOf(v)}
	switch v := v.(type) {
	case *ssa.Const:
		r.constant = l.m.constant(r.Type, v)
	case *ssa.Global:
		r.constant = unsafe.Pointer(new(l.m.Global(v)))
	case *ssa.Function:
		r.constant = unsafe.Pointer(&l.m.function(v).value)
	}
	l.index[v] = l.newRegister(r)
	return l.index[v]
}

func (l *lowering) newRegister(r register) int {
	l.registers = append(l.registers, r)
	return len(l.registers) - 1
}

func (l *lowering) typeOf(v ssa.Value) *Type {
	if _, isIterator := v.(*ssa.Range); isIterator {
		return l.m.typeOf(types.Typ[types.UnsafePointer])
	}
	return l.m.typeOf(v.Type())
}

func (m *Machine) constant(t *Type, c *ssa.Const) unsafe.Pointer {
	address := m.allocate(t)
	switch {
	case c.Value == nil:
	case layout.Is(t.Go, types.IsString):
		*(*string)(address) = constant.StringVal(c.Value)
	default:
		parts := layout.Bits(c)
		size := t.size / len(parts)
		for i := range parts {
			copy(unsafe.Slice((*byte)(unsafe.Add(address, i*size)), size), unsafe.Slice((*byte)(unsafe.Pointer(&parts[i])), size))
		}
	}
	return address
}

// host adds a step.
func (l *lowering) host(run func(f *frame)) { l.pending = append(l.pending, step{l.pos, run}) }

// flush ends the pending group of steps, and adds the statement that runs it.
func (l *lowering) flush() {
	if len(l.pending) == 0 {
		return
	}
	onDiversion := "return"
	if l.mayJump {
		onDiversion = "goto Dispatch"
	}
	fmt.Fprintf(&l.text, "if do(%d) { %s }\n", len(l.groups), onDiversion)
	l.groups = append(l.groups, l.pending)
	l.pending, l.mayJump = nil, false
}

// statement adds a line of trivial Go.
func (l *lowering) statement(format string, args ...any) {
	l.flush()
	fmt.Fprintf(&l.text, format+"\n", args...)
}

func (l *lowering) block(block *ssa.BasicBlock) {
	l.statement("B%d:", block.Index)
	if l.flow.ClosesCycle(block) {
		l.loopHeader(block)
	}
	dying := l.deaths(block)
	for _, instr := range block.Instrs {
		if pos := instr.Pos(); pos.IsValid() {
			l.pos = pos
		}
		l.instruction(instr)
		l.release(dying[instr])
	}
}

func (l *lowering) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Phi, *ssa.DebugRef:
	case *ssa.Jump:
		l.edge(instr.Block(), instr.Block().Succs[0])
	case *ssa.If:
		l.statement("if %s {", l.condition(instr))
		l.edge(instr.Block(), instr.Block().Succs[0])
		l.statement("}")
		l.edge(instr.Block(), instr.Block().Succs[1])
	case *ssa.Return:
		l.returnValues(instr.Results)
	case *ssa.Panic:
		value := l.reg(instr.X)
		l.host(func(f *frame) { l.m.throw(*reg[any](f, value)) })
		l.statement("return")
	case *ssa.BinOp:
		l.binary(instr)
	case *ssa.UnOp:
		l.unary(instr)
	case *ssa.Convert:
		l.convert(instr)
	case *ssa.ChangeType:
		l.copy(l.reg(instr), l.reg(instr.X))
	case *ssa.ChangeInterface:
		l.copy(l.reg(instr), l.reg(instr.X))
	case *ssa.MakeInterface:
		l.makeInterface(instr)
	case *ssa.TypeAssert:
		l.typeAssert(instr)
	case *ssa.Call:
		l.callNow(instr)
	case *ssa.Defer:
		l.callLater(instr)
	case *ssa.RunDefers:
		l.host(runDefers)
	case *ssa.MakeClosure:
		l.makeClosure(instr)
	case *ssa.MakeMap, *ssa.MapUpdate, *ssa.Lookup, *ssa.Range, *ssa.Next:
		l.mapInstruction(instr)
	default:
		l.memoryInstruction(instr)
	}
}

func (l *lowering) copy(dst, src int) {
	move := l.registers[dst].move
	l.host(func(f *frame) { move(f.regs[dst], f.regs[src]) })
}

func (l *lowering) returnValues(values []ssa.Value) {
	offsets := []int64{0}
	if len(values) != 1 {
		offsets = l.results.offsets()
	}
	for i, v := range values {
		src, move, offset := l.reg(v), l.m.typeOf(l.source.Signature.Results().At(i).Type()).move, offsets[i]
		l.host(func(f *frame) { move(unsafe.Add(f.result, offset), f.regs[src]) })
	}
	if strings.HasSuffix(l.text.String(), ":\n") && len(l.pending) == 0 {
		l.statement("next = next + 0") // yaegi overflows its stack on a labelled bare return
	}
	l.statement("return")
}

// edge sets the phis of a block, all at once, and jumps to it.
func (l *lowering) edge(from, to *ssa.BasicBlock) {
	phis, incoming := flow.Phis(from, to)
	sources := make([]int, len(phis))
	for i, v := range incoming {
		sources[i] = l.reg(v)
		if phi, ok := v.(*ssa.Phi); ok && slices.Contains(phis[:i], phi) {
			saved := l.newRegister(register{Type: l.typeOf(v)})
			l.assign(saved, sources[i])
			sources[i] = saved
		}
	}
	for i, phi := range phis {
		l.assign(l.reg(phi), sources[i])
	}
	l.release(l.deathsOnEdge(from, to))
	l.statement("goto B%d", to.Index)
}
