package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/flow"
)

// release clears the registers of dead values, so that they keep no View alive.
func (l *lowering) release(dead []ssa.Value) {
	if registers := l.releasable(dead); len(registers) > 0 {
		l.host(func(f *frame) { f.clear(registers) })
	}
}

func (f *frame) clear(registers []int) {
	for _, i := range registers {
		f.body.registers[i].clear(f.regs[i])
	}
}

func (l *lowering) releasable(values []ssa.Value) []int {
	var registers []int
	for _, v := range values {
		if _, isBuiltin := v.(*ssa.Builtin); isBuiltin {
			continue
		}
		// A recovered panic may return a named result from anywhere.
		if landing := l.source.Recover; landing != nil && slices.Contains(l.flow.LiveIn(landing), v) {
			continue
		}
		if i := l.reg(v); l.registers[i].hasPointers && l.registers[i].constant == nil {
			registers = append(registers, i)
		}
	}
	return registers
}

// liveOut lists the values that are live at the end of a block.
func (l *lowering) liveOut(block *ssa.BasicBlock) []ssa.Value {
	var live []ssa.Value
	for _, next := range block.Succs {
		_, incoming := flow.Phis(block, next)
		live = append(live, incoming...)
		for _, v := range l.flow.LiveIn(next) {
			if phi, ok := v.(*ssa.Phi); !ok || phi.Block() != next {
				live = append(live, v)
			}
		}
	}
	return live
}

// deaths finds the values that each instruction of a block is the last to need.
func (l *lowering) deaths(block *ssa.BasicBlock) map[ssa.Instruction][]ssa.Value {
	live := setOf(l.liveOut(block))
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

func (l *lowering) deathsOnEdge(from, to *ssa.BasicBlock) []ssa.Value {
	return without(l.liveOut(from), l.flow.LiveIn(to))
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
