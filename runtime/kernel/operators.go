package kernel

import (
	"cmp"
	"fmt"
	goconstant "go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/layout"
)

// compute adds a C expression, whose result is converted to kind k as by assignment.
func (b *builder) compute(k kind, text string, args ...*value) *value {
	return b.emit(&value{op: opExpression, kind: k, text: text, args: args})
}

// arithmetic is an operator that means in C what it means in Go, given that integers wrap.
func (b *builder) arithmetic(operator token.Token, x, y *value) *value {
	return b.operate(x.kind, operator, x, y)
}

func (b *builder) operate(k kind, operator token.Token, x, y *value) *value {
	v := &value{op: opExpression, kind: k, text: fmt.Sprintf("$0 %v $1", operator), args: []*value{x, y}, operator: operator}
	if folded := fold(v); folded != nil {
		return folded
	}
	return b.emit(v)
}

// fold gives the value of an operation on constant integers, or nil.
func fold(v *value) *value {
	if v.operator == token.ILLEGAL {
		return nil
	}
	x, y := v.args[0].resolved(), v.args[1].resolved()
	if x.op != opConstant || y.op != opConstant || !x.kind.isInteger() {
		return nil
	}
	exact := func(c *value) goconstant.Value {
		if c.kind.isSigned() {
			return goconstant.MakeInt64(int64(c.bits))
		}
		return goconstant.MakeUint64(c.bits)
	}
	if v.kind == boolean {
		return truth(goconstant.Compare(exact(x), v.operator, exact(y)))
	}
	switch v.operator {
	case token.ADD:
		return constant(v.kind, x.bits+y.bits)
	case token.SUB:
		return constant(v.kind, x.bits-y.bits)
	case token.MUL:
		return constant(v.kind, x.bits*y.bits)
	case token.QUO:
		if int64(x.bits) >= 0 && int64(y.bits) > 0 {
			return constant(v.kind, x.bits/y.bits)
		}
	}
	return nil
}

func (b *builder) compare(operator token.Token, x, y *value) *value {
	return b.operate(boolean, operator, x, y)
}

// cast converts between integers, or to a float.
func (b *builder) cast(k kind, x *value) *value {
	switch {
	case k == x.kind:
		return x
	case x.op == opConstant && x.kind.isInteger() && k.isInteger():
		return constant(k, x.bits)
	}
	return b.compute(k, "$0", x)
}

func (b *builder) binary(instr *ssa.BinOp) operand {
	x, y, t := b.operand(instr.X), b.operand(instr.Y), instr.X.Type()
	switch operator := instr.Op; {
	case layout.Is(t, types.IsString) && operator == token.ADD:
		return b.constantString(b.textOf(x) + b.textOf(y))
	case layout.Is(t, types.IsString) && b.region != nil:
		return operand{b.compareStrings(operator, x, y)}
	case layout.Is(t, types.IsString):
		return operand{truth(goconstant.Compare(goconstant.MakeString(b.textOf(x)), operator, goconstant.MakeString(b.textOf(y))))}
	case layout.Is(t, types.IsOrdered) && layout.Is(instr.Type(), types.IsBoolean):
		return operand{b.compare(operator, x[0], y[0])}
	case b.region != nil && types.IsInterface(t) && (isNil(instr.X) || isNil(instr.Y)):
		return operand{b.compare(operator, x[0], y[0])}
	case operator == token.EQL:
		return operand{b.equal(t, x, y)}
	case operator == token.NEQ:
		return operand{b.not(b.equal(t, x, y))}
	case layout.Is(t, types.IsComplex):
		return b.complexArithmetic(operator, x, y)
	case operator == token.SHL || operator == token.SHR:
		return operand{b.shift(operator, x[0], y[0])}
	case operator == token.AND_NOT:
		return operand{b.compute(x[0].kind, "$0 & ~$1", x[0], y[0])}
	case x[0].kind.isInteger() && (operator == token.QUO || operator == token.REM):
		return operand{b.divide(operator, x[0], y[0])}
	}
	return operand{b.arithmetic(instr.Op, x[0], y[0])}
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

func (b *builder) not(x *value) *value {
	if x.op == opConstant {
		return truth(x.bits == 0)
	}
	return b.compute(boolean, "!$0", x)
}

func (b *builder) equal(t types.Type, x, y operand) *value {
	switch t.Underlying().(type) {
	case *types.Signature: // one side is nil
		if x[0].op == opConstant {
			x = y
		}
		return truth(b.closure(x[0]) == nil)
	case *types.Slice, *types.Map:
		return b.compare(token.EQL, x[0], y[0])
	}
	if contains(t, types.IsInterface) {
		b.here.refuse(noInterfaces)
	} else if contains(t, func(part types.Type) bool { return layout.Is(part, types.IsString) }) {
		b.here.refuse(noStrings)
	}
	const mostCompared = 1024
	leaves, complete := leavesOf(t, mostCompared)
	if !complete {
		b.here.refuse("kernels cannot compare values this large with ==; compare their elements in a loop")
	}
	all := truth(true)
	for i, l := range leaves {
		if len(leaves) > maxLeaves {
			all = b.arithmetic(token.AND, all, b.compare(token.EQL, b.loadLeaf(x[0], l), b.loadLeaf(y[0], l)))
		} else {
			all = b.arithmetic(token.AND, all, b.compare(token.EQL, x[i], y[i]))
		}
	}
	return all
}

func (b *builder) divide(operator token.Token, x, y *value) *value {
	if y.op != opConstant || y.bits == 0 {
		y = b.check("$0 == 0", func([]uint64) { check.DivideByZero() }, y)
	}
	switch {
	case !x.kind.isSigned() || y.op == opConstant && int64(y.bits) != -1:
		return b.arithmetic(operator, x, y)
	case operator == token.QUO: // the most negative number over -1 traps in C
		return b.compute(x.kind, "$1 == -1 ? 0 - (u64)$0 : $0 / $1", x, y)
	}
	return b.compute(x.kind, "$1 == -1 ? 0 : $0 % $1", x, y)
}

func (b *builder) shift(operator token.Token, x, count *value) *value {
	if count.kind.isSigned() && (count.op != opConstant || int64(count.bits) < 0) {
		count = b.check("$0 < 0", func([]uint64) { check.NegativeShift() }, count)
	}
	bits := 8 * x.kind.size()
	switch {
	case operator == token.SHL && count.op == opConstant && count.bits < uint64(bits):
		return b.arithmetic(token.MUL, x, constant(x.kind, 1<<count.bits))
	case operator == token.SHL:
		return b.compute(x.kind, fmt.Sprintf("$1 < %d ? (u64)$0 << $1 : 0", bits), x, count)
	case x.kind.isSigned():
		return b.compute(x.kind, fmt.Sprintf("$0 >> ($1 < %d ? $1 : %d)", bits, bits-1), x, count)
	}
	return b.compute(x.kind, fmt.Sprintf("$1 < %d ? $0 >> $1 : 0", bits), x, count)
}

// complexArithmetic multiplies and divides in double precision, as Go does even for a complex64.
func (b *builder) complexArithmetic(operator token.Token, x, y operand) operand {
	parts := func(real, imaginary string) operand {
		args := []*value{b.cast(f64, x[0]), b.cast(f64, x[1]), b.cast(f64, y[0]), b.cast(f64, y[1])}
		return operand{b.compute(x[0].kind, real, args...), b.compute(x[0].kind, imaginary, args...)}
	}
	switch operator {
	case token.MUL:
		return parts("product($0, $2) - product($1, $3)", "product($0, $3) + product($1, $2)")
	case token.QUO:
		return parts("quotient($0, $1, $2, $3, 0)", "quotient($0, $1, $2, $3, 1)")
	}
	return operand{b.arithmetic(operator, x[0], y[0]), b.arithmetic(operator, x[1], y[1])}
}

func (b *builder) unary(instr *ssa.UnOp) operand {
	x := b.operand(instr.X)
	switch instr.Op {
	case token.MUL:
		return b.load(b.nonNil(x[0]), instr.Type())
	case token.NOT:
		return operand{b.not(x[0])}
	case token.XOR:
		return operand{b.compute(x[0].kind, "~$0", x[0])}
	}
	negated := make(operand, len(x))
	for i, part := range x {
		if part.kind.isInteger() {
			negated[i] = b.arithmetic(token.SUB, constant(part.kind, 0), part)
		} else {
			negated[i] = b.compute(part.kind, "-$0", part)
		}
	}
	return negated
}

func (b *builder) convert(instr *ssa.Convert) operand {
	// A bool is the untyped result of a comparison, and only the library converts pointers.
	if layout.Is(instr.Type(), types.IsBoolean) || isPointer(instr.Type()) && isPointer(instr.X.Type()) {
		return b.operand(instr.X)
	}
	if isPointer(instr.X.Type()) {
		return operand{b.compute(u64, "(u64)$0", b.scalar(instr.X))}
	}
	if !layout.Is(instr.X.Type(), types.IsNumeric) || !layout.Is(instr.Type(), types.IsNumeric) {
		b.here.refuse(noStrings)
	}
	x, to := b.operand(instr.X), kindOf(instr.Type())
	if x[0].kind.isFloat() && to.isInteger() {
		// Go leaves a value out of range unspecified, and C undefined. These give what Go gives on amd64.
		through := map[kind]string{i64: "to_i64($0)", u32: "to_i64($0)", u64: "to_u64($0)"}[to]
		return operand{b.compute(to, cmp.Or(through, "to_i32($0)"), x[0])}
	}
	converted := make(operand, len(x))
	for i, part := range x {
		converted[i] = b.cast(to, part)
	}
	return converted
}
