package differential

import (
	"fmt"
	"strings"
)

// expression is never a constant, which could overflow at compile time.
func (g *generator) expression(t *typ, depth int) string {
	if depth <= 0 || g.chance(10) {
		return g.leaf(t)
	}
	depth--
	switch {
	case g.chance(12):
		if call := g.call(t, depth); call != "" {
			return call
		}
		return g.leaf(t)
	case t.class == boolean:
		return g.condition(depth)
	case t.isInteger():
		return g.integerExpression(t, depth)
	case t.class == float:
		return g.floatExpression(t, depth)
	case t.class == complexNumber:
		return g.complexExpression(t, depth)
	case g.chance(40):
		return g.composite(t, func(part *typ) string { return g.operand(part, depth-1) })
	}
	return g.leaf(t)
}

// operand may be a constant.
func (g *generator) operand(t *typ, depth int) string {
	if t.isScalar() && g.chance(25) {
		return fmt.Sprintf("%s(%s)", t.name, g.literal(t))
	}
	return g.expression(t, depth)
}

func (g *generator) leaf(t *typ) string {
	if g.chance(25) {
		if v, arguments, ok := g.element(func(v variable) bool { return v.typ.elem.is(t) }); ok {
			return fmt.Sprintf("%s.At(%s)", v.text, arguments)
		}
	}
	if g.chance(92) {
		if v, ok := g.place(false, t.is); ok {
			return v.text
		}
		if t.isInteger() || t.class == float && g.chance(70) {
			return g.conversion(t, 0)
		}
	}
	return g.initial(t)
}

// binary puts an operator between two operands, of which one at most is constant.
func (g *generator) binary(t *typ, depth int, operators ...string) string {
	x, y := g.expression(t, depth), g.operand(t, depth)
	if g.chance(30) {
		x, y = y, x
	}
	return fmt.Sprintf("(%s %s %s)", x, pick(g, operators...), y)
}

func (g *generator) condition(depth int) string {
	switch g.IntN(8) {
	case 0:
		return g.binary(boolType(), max(depth, 1), "&&", "||")
	case 1:
		return "!" + g.binary(g.real(), depth, "<", ">=")
	case 2:
		return g.binary(g.valueType(), depth, "==", "!=")
	case 3:
		return fmt.Sprintf("(%s&1 == 0)", g.expression(g.integer(), depth))
	case 4:
		test := pick(g, "math.IsNaN(%s)", "math.IsInf(%s, 0)", "math.IsInf(%s, -1)", "math.Signbit(number(%s))")
		return fmt.Sprintf(test, g.expression(basic(float, 64), depth))
	}
	return g.binary(g.real(), depth, "<", "<=", ">", ">=", "==", "!=")
}

func (g *generator) integerExpression(t *typ, depth int) string {
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("(%s%s)", pick(g, "-", "^"), g.expression(t, depth))
	case 1, 2:
		return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), pick(g, "/", "%"), g.divisor(t, depth))
	case 3, 4:
		return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), pick(g, "<<", ">>"), g.shiftCount(t))
	case 5:
		return g.conversion(t, depth)
	case 6:
		return g.extremum(t, depth)
	case 7:
		return fmt.Sprintf("%s(%s)", t.name, g.bitsCall(depth))
	}
	return g.binary(t, depth, "+", "-", "*", "+", "-", "*", "&", "|", "^", "&^")
}

func (g *generator) divisor(t *typ, depth int) string {
	switch {
	case g.takeRisk():
		return fmt.Sprintf("(%s %% 4)", g.expression(t, depth))
	case t.class == signed && g.chance(25):
		return pick(g, "(-1)", t.name+g.hidden(-1))
	case g.chance(40):
		return strings.Replace(g.literal(t), "(0)", "(4)", 1)
	}
	return fmt.Sprintf("nonzero(%s)", g.expression(t, depth))
}

func (g *generator) shiftCount(of *typ) string {
	t := g.anyInteger()
	switch {
	case g.takeRisk():
		return fmt.Sprintf("(%s %% 70)", g.leaf(basic(signed, t.bits)))
	case g.chance(35):
		return fmt.Sprint(pick(g, 0, 1, 3, of.bits-1, of.bits, of.bits+1, 64, 256, 1<<32))
	case t.class == unsigned && g.chance(50):
		return g.leaf(t)
	}
	return fmt.Sprintf("(%s & %d)", g.leaf(t), pick(g, 7, of.bits-1, 2*of.bits-1))
}

// conversion gives an integer or a float.
func (g *generator) conversion(to *typ, depth int) string {
	from := g.real()
	if depth > 0 && g.chance(40) {
		from = pick(g, g.anyInteger(), g.anyInteger(), basic(float, 32), basic(float, 64))
	}
	x := g.expression(from, depth)
	if from.class != float || to.class == float {
		return fmt.Sprintf("%s(%s)", to.name, x)
	}
	low, high := to.limits()
	return fmt.Sprintf("truncate[%s](%s, %v, %v)", to.name, x, low, high)
}

func (g *generator) extremum(t *typ, depth int) string {
	operands := g.expression(t, depth)
	for range g.between(1, 2) {
		operands += ", " + g.operand(t, depth-1)
	}
	return fmt.Sprintf("%s(%s)", pick(g, "min", "max"), operands)
}

func (g *generator) bitsCall(depth int) string {
	t := basic(unsigned, 8<<g.IntN(4))
	switch g.IntN(5) {
	case 0:
		return fmt.Sprintf("bits.RotateLeft%d(%s, %s)", t.bits, g.expression(t, depth), g.operand(intType(), 0))
	case 1, 2:
		t = basic(unsigned, max(t.bits, 32))
		x, y, z := g.expression(t, depth), g.operand(t, 0), g.leaf(t)
		switch name := pick(g, "Add", "Sub", "Mul", "Div", "Rem", "ReverseBytes"); {
		case name == "ReverseBytes":
			return fmt.Sprintf("bits.ReverseBytes%d(%s)", t.bits, x)
		case name == "Mul":
			return fmt.Sprintf("both(bits.Mul%d(%s, %s))", t.bits, x, y)
		case name == "Rem":
			return fmt.Sprintf("bits.Rem%d(%s, %s, nonzero(%s))", t.bits, x, y, z)
		case name == "Div" && g.takeRisk():
			return fmt.Sprintf("both(bits.Div%d(%s>>4, %s, %s))", t.bits, x, y, z)
		case name == "Div":
			return fmt.Sprintf("both(bits.Div%d(%s>>5, %s, %s|1<<%d))", t.bits, x, y, z, t.bits-5)
		default:
			return fmt.Sprintf("both(bits.%s%d(%s, %s, %s&1))", name, t.bits, x, y, z)
		}
	}
	return fmt.Sprintf("bits.%s%d(%s)", pick(g, "LeadingZeros", "TrailingZeros", "Len", "OnesCount", "Reverse"), t.bits, g.expression(t, depth))
}

func (g *generator) floatExpression(t *typ, depth int) string {
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("(-%s)", g.expression(t, depth))
	case 1:
		return g.conversion(t, depth)
	case 2:
		return g.extremum(t, depth)
	case 3, 4, 5:
		return fmt.Sprintf("%s(%s)", t.name, g.mathCall(depth))
	case 6:
		return fmt.Sprintf("%s(%s)", pick(g, "real", "imag"), g.expression(basic(complexNumber, 2*t.bits), depth+1))
	}
	// The conversion forbids Go to fuse a product into a sum.
	return t.name + g.arithmetic(t, depth)
}

// arithmetic is for floats and complex numbers.
func (g *generator) arithmetic(t *typ, depth int) string {
	if g.chance(25) {
		return fmt.Sprintf("(%s / %s)", g.operand(t, depth), g.expression(t, depth))
	}
	return g.binary(t, depth, "+", "-", "*")
}

// mathCall calls a function whose result is exact, or correctly rounded.
func (g *generator) mathCall(depth int) string {
	x := func() string { return g.expression(basic(float, 64), depth) }
	switch g.IntN(10) {
	case 0, 1, 2:
		return fmt.Sprintf("math.%s(%s, %s)", pick(g, "Max", "Min", "Dim", "Mod", "Remainder", "Nextafter"), x(), x())
	case 3:
		return fmt.Sprintf(pick(g, "math.Copysign(%s, number(%s))", "math.Nextafter32(float32(%s), float32(%s))"), x(), x())
	case 4:
		return fmt.Sprintf("math.FMA(%s, %s, %s)", x(), x(), x())
	case 5:
		return fmt.Sprintf("math.Ldexp(%s, %s%%2200)", x(), g.leaf(intType()))
	case 6:
		return fmt.Sprintf(pick(g, "former(math.Frexp(%s))", "latter(math.Frexp(%s))", "former(math.Modf(%s))", "latter(math.Modf(%s))"), x())
	case 7:
		bits := pick(g, 32, 64)
		return fmt.Sprintf("math.Float%dfrombits(%s)", bits, g.expression(basic(unsigned, bits), depth))
	}
	return fmt.Sprintf("math.%s(%s)", pick(g, "Abs", "Ceil", "Floor", "Trunc", "Round", "RoundToEven", "Sqrt", "Logb", "Ilogb"), x())
}

func (g *generator) complexExpression(t *typ, depth int) string {
	switch part := basic(float, t.bits/2); g.IntN(7) {
	case 0, 1:
		return fmt.Sprintf("complex(%s, %s)", g.expression(part, depth), g.operand(part, depth))
	case 2:
		return fmt.Sprintf(pick(g, "%s(-%s)", "%s(cmplx.Conj(complex128(%s)))"), t.name, g.expression(t, depth))
	}
	return g.arithmetic(t, depth)
}

// call is a call that changes nothing, or is empty.
func (g *generator) call(t *typ, depth int) string {
	for _, h := range g.helpers {
		switch {
		case h.result == nil || !h.result.is(t) || g.chance(25):
		case h.receiver == nil:
			return fmt.Sprintf("%s(%s)", h.name, g.operand(h.parameter, depth))
		default:
			return fmt.Sprintf("%s.%s(%s)", g.leaf(h.receiver), h.name, g.operand(h.parameter, depth))
		}
	}
	switch {
	case g.chance(50):
		return fmt.Sprintf("either(%s, %s, %s)", g.condition(0), g.expression(t, depth), g.operand(t, depth))
	case g.tangled:
		return ""
	case g.chance(30):
		if window, ok := g.window(t, 2, false); ok {
			return fmt.Sprintf(pick(g, "[2]%s(%s)[%s]", "(*[2]%s)(%s)[%s]"), t.name, window.text, g.index(2))
		}
	}
	argument := g.expression(t, depth)
	return g.within(func() string {
		x := g.add(g.local("x"), t, false)
		return fmt.Sprintf("twice(func(%s %s) %[2]s { return %s }, %s)", x.text, t.name, g.expression(t, depth), argument)
	})
}
