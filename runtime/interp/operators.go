package interp

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/layout"
)

func isScalar(t types.Type) bool { return layout.Is(t, types.IsBoolean|types.IsNumeric) }

// variable names a scalar register in the trivial Go.
func (l *lowering) variable(i int) string {
	l.registers[i].inYaegi = true
	return fmt.Sprint("r", i)
}

func (l *lowering) scalar(v ssa.Value) string { return l.variable(l.reg(v)) }

func (l *lowering) assign(dst, src int) {
	if isScalar(l.registers[dst].Go) {
		l.statement("%s = %s", l.variable(dst), l.variable(src))
		l.onceWarm(l.registers[dst].access().copy(dst, src, 0))
	} else {
		l.copy(dst, src)
	}
}

// arithmetic gives instr to yaegi if it is an operator on scalars, and reports whether it was.
func (l *lowering) arithmetic(instr ssa.Instruction) bool {
	switch op := instr.(type) {
	case *ssa.BinOp:
		if isScalar(op.X.Type()) {
			l.checkOperand(op)
			l.compute(op, fmt.Sprintf("%s = %s %v %s", l.scalar(op), l.scalar(op.X), op.Op, l.scalar(op.Y)), op.X, op.Y)
			l.binaryStep(op)
			return true
		}
	case *ssa.UnOp:
		if op.Op != token.MUL {
			l.compute(op, fmt.Sprintf("%s = %v%s", l.scalar(op), op.Op, l.scalar(op.X)), op.X)
			l.unaryStep(op)
			return true
		}
	}
	return false
}

func (l *lowering) binary(op *ssa.BinOp) {
	switch test := l.comparison(op); {
	case test != nil:
		dst := l.reg(op)
		l.host(func(f *frame) { *reg[bool](f, dst) = test(f) })
	case layout.Is(op.X.Type(), types.IsString):
		l.concatenate(op)
	default:
		dst, x, y, equal, want := l.reg(op), l.reg(op.X), l.reg(op.Y), l.typeOf(op.X).equality(), op.Op == token.EQL
		l.host(func(f *frame) { *reg[bool](f, dst) = equal(f.regs[x], f.regs[y]) == want })
	}
}

// checkOperand raises the panics of division and shifts in a host step, where they have a position.
func (l *lowering) checkOperand(op *ssa.BinOp) {
	if c, ok := op.Y.(*ssa.Const); !layout.Is(op.X.Type(), types.IsInteger) || ok && constant.Sign(constant.ToInt(c.Value)) > 0 {
		return
	}
	var relation string
	var raise func()
	switch {
	case op.Op == token.QUO || op.Op == token.REM:
		relation, raise = "==", check.DivideByZero
	case (op.Op == token.SHL || op.Op == token.SHR) && !layout.Is(op.Y.Type(), types.IsUnsigned):
		relation, raise = "<", check.NegativeShift
	default:
		return
	}
	l.statement("test = %s %s %s\nif test {", l.scalar(op.Y), relation, l.scalar(ssa.NewConst(nil, op.Y.Type())))
	l.whileCold(func(*frame) { raise() })
	l.statement("}")
}

func (l *lowering) concatenate(op *ssa.BinOp) {
	m, dst, x, y := l.m, l.reg(op), l.reg(op.X), l.reg(op.Y)
	l.host(func(f *frame) {
		left, right := *reg[string](f, x), *reg[string](f, y)
		m.checkBytes(len(left) + len(right))
		*reg[string](f, dst) = left + right
	})
}
