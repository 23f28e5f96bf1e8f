package interp

import (
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/intrinsic"
)

// A dead register is stale until it is cleared, so that it keeps no View alive.
// That can wait for the next place where much may be allocated, or the next loop.

// mostStale bounds the work of following stale registers through a long function.
const mostStale = 64

// inherit begins a block with what is stale on any edge into it.
func (l *lowering) inherit(block *ssa.BasicBlock) {
	if l.stale = l.staleAt(block); len(l.stale) > mostStale {
		l.release()
	}
}

func (l *lowering) staleAt(block *ssa.BasicBlock) []ssa.Value {
	return without(l.staleInto[block], l.flow.LiveIn(block))
}

func (l *lowering) noteDeaths(dead []ssa.Value) {
	l.stale = append(l.stale, slices.DeleteFunc(dead, func(v ssa.Value) bool { return !l.needsRelease(v) })...)
}

func (l *lowering) bequeath(from, to *ssa.BasicBlock) {
	dying := slices.DeleteFunc(without(l.flow.LiveOut(from), l.flow.LiveIn(to)), func(v ssa.Value) bool { return !l.needsRelease(v) })
	l.staleInto[to] = slices.Concat(l.staleInto[to], l.stale, dying)
}

func mayAllocateMuch(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		_, isBuiltin := instr.Call.Value.(*ssa.Builtin)
		callee := instr.Call.StaticCallee()
		return !isBuiltin && (callee == nil || !isFrugal(callee))
	case *ssa.MakeSlice, *ssa.RunDefers:
		return true
	}
	return false
}

func isFrugal(fn *ssa.Function) bool {
	kind := intrinsic.Of(fn)
	return kind == intrinsic.At || kind == intrinsic.Set || cannotAccess(fn)
}

// release clears the stale registers.
func (l *lowering) release() {
	if words := l.releasable(l.stale); len(words) > 0 {
		l.host(func(f *frame) { f.release(words) })
	}
	l.stale = nil
}

// A pointerWord is one pointer in a register, or with a large type all of them.
type pointerWord struct {
	register int
	offset   uintptr
	large    *Type
}

func (f *frame) release(words []pointerWord) {
	for _, word := range words {
		if word.large == nil {
			*(*unsafe.Pointer)(unsafe.Add(f.at(word.register), word.offset)) = nil
		} else {
			word.large.clear(f.at(word.register))
		}
	}
}

func (b *body) pointersIn(register int) (words []pointerWord) {
	t := b.registers[register].Type
	if t.pointers == nil {
		return []pointerWord{{register: register, large: t}}
	}
	for _, offset := range t.pointers {
		words = append(words, pointerWord{register: register, offset: offset})
	}
	return words
}

func (f *frame) clear(registers []int) {
	for _, i := range registers {
		f.body.registers[i].clear(f.regs[i])
	}
}

func (l *lowering) needsRelease(v ssa.Value) bool {
	if _, isBuiltin := v.(*ssa.Builtin); isBuiltin {
		return false
	}
	// A recovered panic may return a named result from anywhere.
	if landing := l.source.Recover; landing != nil && slices.Contains(l.flow.LiveIn(landing), v) {
		return false
	}
	i := l.reg(v)
	return l.registers[i].hasPointers && l.registers[i].constant == nil
}

func (l *lowering) releasable(values []ssa.Value) (words []pointerWord) {
	for _, v := range values {
		if l.needsRelease(v) {
			words = append(words, l.pointersIn(l.reg(v))...)
		}
	}
	return words
}

// deaths finds the values that each instruction of a block is the last to need.
func (l *lowering) deaths(block *ssa.BasicBlock) map[ssa.Instruction][]ssa.Value {
	live := setOf(l.flow.LiveOut(block))
	dying := map[ssa.Instruction][]ssa.Value{}
	for at, instr := range slices.Backward(block.Instrs) {
		if _, isPhi := instr.(*ssa.Phi); isPhi {
			break
		}
		touched := instr.Operands(nil)
		if v, ok := instr.(ssa.Value); ok {
			touched = append(touched, &v)
		}
		for _, v := range touched {
			if *v != nil && !live[*v] {
				live[*v] = true
				if at < len(block.Instrs)-1 {
					dying[instr] = append(dying[instr], *v)
				}
			}
		}
	}
	return dying
}

// without lists, once each, the values that are not among those to keep.
func without(values, keep []ssa.Value) []ssa.Value {
	seen := setOf(keep)
	var rest []ssa.Value
	for _, v := range values {
		if !seen[v] {
			seen[v] = true
			rest = append(rest, v)
		}
	}
	return rest
}

func setOf(values []ssa.Value) map[ssa.Value]bool {
	set := make(map[ssa.Value]bool, len(values))
	for _, v := range values {
		set[v] = true
	}
	return set
}
