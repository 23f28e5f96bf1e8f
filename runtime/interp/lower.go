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
	schedule
	// entered are the blocks to which *frame.next may point.
	entered map[*ssa.BasicBlock]bool
	pos     token.Pos

	mayAllocateMuch bool // somewhere in the function
	stale           []ssa.Value
	staleInto       map[*ssa.BasicBlock][]ssa.Value
	// lastly is work for when all blocks have been lowered.
	lastly []func()
	// turns are the registers that count each loop's turns, for the simulated GPU.
	turns map[*flow.Loop[*ssa.BasicBlock]]int
}

func (m *Machine) lower(fn *ssa.Function) *body {
	l := &lowering{m: m, flow: flow.Analyse(fn), entered: map[*ssa.BasicBlock]bool{}, pos: fn.Pos()}
	l.staleInto = map[*ssa.BasicBlock][]ssa.Value{}
	l.body = &body{machine: m, source: fn, index: map[ssa.Value]int{}, results: m.typeOf(resultsOf(fn.Signature))}
	for _, prefix := range []string{"wrapper", "bound", "thunk", "instantiation wrapper"} {
		l.isWrapper = l.isWrapper || strings.HasPrefix(fn.Synthetic, prefix)
	}
	for _, block := range fn.Blocks {
		l.mayAllocateMuch = l.mayAllocateMuch || slices.ContainsFunc(block.Instrs, mayAllocateMuch)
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
	for _, work := range l.lastly {
		work()
	}
	l.steps = l.groups
	l.finish(l.statements())
	return l.body
}

// statements puts the dispatch on next around the blocks.
func (l *lowering) statements() string {
	if len(l.entered) == 0 {
		return l.text.String()
	}
	var dispatch strings.Builder
	for _, block := range l.source.Blocks {
		if l.entered[block] {
			fmt.Fprintf(&dispatch, "test = next == %d\nif test { goto B%[1]d }\n", block.Index)
		}
	}
	return fmt.Sprintf("if diverted { goto Dispatch }\n%sDispatch:\ndiverted = false\n%sreturn\n", &l.text, &dispatch)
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

func (l *lowering) block(block *ssa.BasicBlock) {
	if block.Index > 0 {
		l.statement("B%d:", block.Index)
	}
	l.inherit(block)
	if l.m.device != nil {
		l.followPlace(block)
	}
	if l.flow.ClosesCycle(block) {
		l.loopHeader(block)
	}
	dying := l.deaths(block)
	for _, instr := range block.Instrs {
		if pos := instr.Pos(); pos.IsValid() {
			l.pos = pos
		}
		if _, isPhi := instr.(*ssa.Phi); !isPhi && !l.arithmetic(instr) {
			l.prepareFor(instr)
			if mayAllocateMuch(instr) {
				l.release()
			}
			l.instruction(instr)
			if v, ok := instr.(ssa.Value); ok {
				l.awaited = append(l.awaited, v)
			}
		}
		l.noteDeaths(dying[instr])
		l.limit()
	}
}

func (l *lowering) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.DebugRef:
	case *ssa.Jump:
		l.edge(instr.Block(), instr.Block().Succs[0])
	case *ssa.If:
		l.statement("if %s {", l.scalar(instr.Cond))
		l.edge(instr.Block(), instr.Block().Succs[0])
		l.statement("}")
		l.edge(instr.Block(), instr.Block().Succs[1])
	case *ssa.Return:
		l.returnValues(instr.Results)
	case *ssa.Panic:
		l.raise(instr)
		l.leave(len(l.source.Blocks) == 1)
	case *ssa.BinOp:
		l.binary(instr)
	case *ssa.UnOp:
		l.load(instr)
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
		if l.m.device == nil {
			l.callNow(instr)
		} else {
			l.callFromPlace(instr)
		}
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
	l.leave(len(l.source.Blocks) == 1)
}

// edge sets the phis of a block, all at once, and jumps to it.
func (l *lowering) edge(from, to *ssa.BasicBlock) {
	phis, incoming := flow.Phis(from, to)
	// The host's copies come first, so that they join the pending group.
	for _, scalars := range []bool{false, true} {
		sources := map[*ssa.Phi]int{}
		for i, v := range incoming {
			if isScalar(v.Type()) != scalars || v == phis[i] {
				continue
			}
			sources[phis[i]] = l.reg(v)
			if phi, ok := v.(*ssa.Phi); ok && slices.Contains(phis[:i], phi) {
				sources[phis[i]] = l.newRegister(register{Type: l.typeOf(v)})
				l.assign(sources[phis[i]], l.reg(v))
			}
		}
		for _, phi := range phis {
			if source, ok := sources[phi]; ok {
				l.assign(l.reg(phi), source)
			}
		}
	}
	l.bequeath(from, to)
	l.statement("goto B%d", to.Index)
}
