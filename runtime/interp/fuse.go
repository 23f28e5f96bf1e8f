package interp

import (
	"go/token"
	"go/types"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/flow"
	"stride/runtime/internal/layout"
)

// A step costs more than most of what steps do, so a few common runs of instructions become one.

// fusion gives the number of instructions, from the first, that lower makes one step of. It is 0 if there is no such run.
func (l *lowering) fusion(instrs []ssa.Instruction) (count int, lower func()) {
	switch first := instrs[0].(type) {
	case *ssa.FieldAddr:
		fields := layout.Elem(first.X.Type()).Underlying().(*types.Struct)
		if loaded, stored := soleAccess(first, instrs[1]); (loaded != nil || stored != nil) && fields.Field(first.Field).Name() != "_" {
			return 2, func() {
				access, offset := l.m.typeOf(layout.Elem(first.Type())).access(), layout.Offsets(fields)[first.Field]
				if loaded != nil {
					l.host(access.load(l.reg(loaded), l.reg(first.X), offset))
				} else {
					l.host(access.store(l.reg(first.X), offset, l.reg(stored)))
				}
			}
		}
	case *ssa.IndexAddr:
		_, ofSlice := first.X.Type().Underlying().(*types.Slice)
		if loaded, stored := soleAccess(first, instrs[1]); (loaded != nil || stored != nil) && ofSlice {
			return 2, func() {
				access := l.m.typeOf(layout.Elem(first.Type())).access()
				of := element{l.reg(first.X), l.integer(first.Index), check.IndexOf(first.Index.Type())}
				if loaded != nil {
					l.host(access.loadElement(l.reg(loaded), of))
				} else {
					l.host(access.storeElement(of, l.reg(stored)))
				}
			}
		}
	case *ssa.Alloc:
		if len(instrs) > flow.AppendLength {
			if call := instrs[flow.AppendLength-1]; flow.Appended(call) != nil {
				return flow.AppendLength, func() { l.appendOne(call.(*ssa.Call), flow.Appended(call)) }
			}
		}
	}
	return 0, nil
}

// soleAccess gives what next loads from an address, or else stores to it, if nothing else uses the address.
func soleAccess(address ssa.Value, next ssa.Instruction) (loaded, stored ssa.Value) {
	if users := *address.Referrers(); len(users) != 1 || users[0] != next {
		return nil, nil
	}
	switch next := next.(type) {
	case *ssa.UnOp:
		if next.Op == token.MUL {
			return next, nil
		}
	case *ssa.Store:
		if next.Addr == address {
			return nil, next.Val
		}
	}
	return nil, nil
}

func isBuiltin(call *ssa.Call, name string) bool {
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}

func (l *lowering) appendOne(call *ssa.Call, value ssa.Value) {
	elem := l.m.typeOf(layout.Elem(call.Type()))
	dst, src, added, grow := l.reg(call), l.reg(call.Call.Args[0]), l.reg(value), l.m.grower(elem)
	l.pos, l.resumeAt[call] = call.Pos(), len(l.strand.steps)
	l.host(func(f *frame) {
		slice := reg[layout.Slice](f, dst)
		if *slice = *reg[layout.Slice](f, src); slice.Len == slice.Cap {
			grow(slice, 1)
		}
		elem.copy(unsafe.Add(slice.Data, slice.Len*elem.size), f.at(added))
		slice.Len++
	})
}

// fuseTest makes a comparison the test of its strand, in place of its last step, if all that uses it is the If that follows.
func (l *lowering) fuseTest(instr, next ssa.Instruction) {
	op, compares := instr.(*ssa.BinOp)
	if branch, ok := next.(*ssa.If); ok && compares && branch.Cond == op && len(*op.Referrers()) == 1 {
		if l.strand.test = l.comparison(op); l.strand.test != nil {
			l.strand.steps = l.strand.steps[:len(l.strand.steps)-1]
		}
	}
}
