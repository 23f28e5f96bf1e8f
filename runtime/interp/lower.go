package interp

import (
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
	m *Machine
	schedule
	strand *strand // to which steps are being added
	pos    token.Pos

	mayAllocateMuch bool // somewhere in the function
	stale           []ssa.Value
	staleInto       map[*ssa.BasicBlock][]ssa.Value
	// lastly is work for when all blocks have been lowered.
	lastly []func()
	// turns are the registers that count each loop's turns, for the simulated GPU.
	turns map[*flow.Loop[*ssa.BasicBlock]]int
}

func (m *Machine) lower(fn *ssa.Function) *body {
	l := &lowering{m: m, pos: fn.Pos()}
	l.staleInto = map[*ssa.BasicBlock][]ssa.Value{}
	l.body = &body{machine: m, source: fn, index: map[ssa.Value]int{}, results: m.typeOf(resultsOf(fn.Signature))}
	l.flow, l.strands, l.resumeAt = flow.Analyse(fn), make([]strand, len(fn.Blocks)), map[*ssa.Call]int{}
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
	statements := l.text.String()
	if fn.Recover != nil { // which is only ever run as a strand
		l.block(fn.Recover)
	}
	for _, work := range l.lastly {
		work()
	}
	l.steps = l.groups
	l.finish(statements)
	return l.body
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

func (l *lowering) block(block *ssa.BasicBlock) {
	if l.strand = &l.strands[block.Index]; block.Index > 0 {
		l.statement("B%d:", block.Index)
	}
	if l.stale = nil; l.flow.ClosesCycle(block) {
		l.loopHeader(block)
	} else {
		l.inherit(block)
	}
	if l.m.device != nil {
		l.followPlace(block)
	}
	dying := l.deaths(block)
	for rest := block.Instrs; len(rest) > 0; {
		if pos := rest[0].Pos(); pos.IsValid() {
			l.pos = pos
		}
		count := l.lowerSome(rest)
		if len(rest) == 2 {
			l.fuseTest(rest[0], rest[1])
		}
		for _, instr := range rest[:count] {
			if pos := instr.Pos(); pos.IsValid() {
				l.pos = pos
			}
			l.noteDeaths(dying[instr])
		}
		l.limit()
		rest = rest[count:]
	}
}

// lowerSome lowers the first of some instructions, and any that fuse with it. It returns their number.
func (l *lowering) lowerSome(instrs []ssa.Instruction) int {
	if _, isPhi := instrs[0].(*ssa.Phi); isPhi || l.arithmetic(instrs[0]) {
		return 1
	}
	count, lower := l.fusion(instrs)
	if count == 0 {
		count, lower = 1, func() { l.instruction(instrs[0]) }
	}
	for _, instr := range instrs[:count] {
		l.prepareFor(instr)
	}
	if mayAllocateMuch(instrs[0]) {
		l.release()
	}
	lower()
	if v, ok := instrs[count-1].(ssa.Value); ok {
		l.awaited = append(l.awaited, v)
	}
	return count
}

func (l *lowering) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.DebugRef:
	case *ssa.Jump:
		l.edge(instr.Block(), instr.Block().Succs[0])
	case *ssa.If:
		l.branch(instr)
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
			l.resumeAt[instr] = len(l.strand.steps)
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

func (l *lowering) copy(dst, src int) { l.host(l.registers[dst].access().copy(dst, src, 0)) }

func (l *lowering) returnValues(values []ssa.Value) {
	offsets := []int64{0}
	if len(values) != 1 {
		offsets = l.results.offsets()
	}
	for i, v := range values {
		src, t, offset := l.reg(v), l.m.typeOf(l.source.Signature.Results().At(i).Type()), offsets[i]
		l.host(func(f *frame) { t.copy(unsafe.Add(f.result, offset), f.at(src)) })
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
	l.strand.onward = &l.strands[to.Index]
}
