package differential

import (
	"fmt"
	"slices"
	"strings"
)

// maxDepth bounds the nesting of blocks, and so the number of iterations.
const maxDepth = 3

// block writes up to so many statements, and then adds the variables that they declared to the sum.
func (g *generator) block(statements int) string {
	return g.within(func() string {
		var text strings.Builder
		g.depth++
		outer := len(g.variables)
		for i := 0; i == 0 || i < statements && g.statementsLeft > 0; i++ {
			g.statementsLeft--
			text.WriteString(g.statement() + "\n")
		}
		for _, v := range g.variables[outer:] {
			text.WriteString(g.observe(v) + "\n")
		}
		return text.String()
	})
}

func (g *generator) statement() string {
	if g.depth < maxDepth && g.statementsLeft > 0 && g.chance(40) {
		return g.first(g.loop, g.loop, g.loop, g.ifStatement, g.ifStatement, g.switchStatement, g.forwardGoto, g.closure)
	}
	if g.chance(15) {
		return g.first(g.swap, g.aliased, g.aliased, g.jumpStatement, g.jumpStatement, g.jumpStatement)
	}
	g.risk = g.mayPanic && g.chance(35)
	defer func() { g.risk = false }()
	return g.first(g.assignment, g.assignment, g.update, g.update, g.update, g.observation, g.observation, g.definition, g.definition,
		g.viewStore, g.repoint, g.bulk, g.action, g.sideExit)
}

// observe makes the program's output depend on some part of a variable.
func (g *generator) observe(v variable) string {
	return g.addToSum(g.partOf(v, (*typ).isScalar))
}

// observeAll is like observe, for every element of an array and the last few fields of a struct.
func (g *generator) observeAll(v variable) (text string) {
	switch v.typ.class {
	case array:
		element := variable{text: g.local("e"), typ: v.typ.elem}
		return fmt.Sprintf("for _, %s := range %s {\n%s}\n", element.text, v.text, g.observeAll(element))
	case structure:
		for i := max(0, len(v.typ.fields)-4); i < len(v.typ.fields); i++ {
			text += g.observeAll(variable{text: fmt.Sprintf("%s.f%d", v.text, i), typ: v.typ.fields[i]})
		}
		return text
	}
	return g.addToSum(v) + "\n"
}

func (g *generator) addToSum(v variable) string {
	format := map[class]string{boolean: "either[uint64](%s, 1, 2)", float: "digest(float64(%s))", complexNumber: "digestComplex(complex128(%s))"}[v.typ.class]
	if v.typ.isInteger() {
		format = "uint64(%s)"
	}
	return "sum = sum*1000003 + " + fmt.Sprintf(format, v.text)
}

func (g *generator) observation() string {
	t := g.scalar()
	return g.addToSum(variable{text: g.expression(t, 2), typ: t})
}

func (g *generator) assignment() string {
	target, ok := g.place(true, g.valueType().is)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s = %s", target.text, g.expression(target.typ, 2))
}

func (g *generator) update() string {
	t := g.scalar()
	target, ok := g.place(true, t.is)
	switch {
	case !ok || t.class == boolean:
		return ""
	case g.chance(15):
		return target.text + pick(g, "++", "--")
	case !t.isInteger():
		return fmt.Sprintf("%s %s= %s", target.text, pick(g, "+", "-", "*", "/"), g.expression(t, 1))
	case g.chance(15):
		return fmt.Sprintf("%s %s= %s", target.text, pick(g, "/", "%"), g.divisor(t, 1))
	case g.chance(15):
		return fmt.Sprintf("%s %s= %s", target.text, pick(g, "<<", ">>"), g.shiftCount(t))
	}
	return fmt.Sprintf("%s %s= %s", target.text, pick(g, "+", "+", "-", "*", "^"), g.expression(t, 1))
}

func (g *generator) swap() string {
	t := g.valueType()
	x, ok := g.place(true, t.is)
	if !ok {
		return g.observation()
	}
	y, _ := g.place(true, t.is)
	return fmt.Sprintf("%s, %s = %s, %[1]s", x.text, y.text, pick(g, y.text, y.text, g.expression(t, 1)))
}

func (g *generator) definition() string {
	if g.chance(40) {
		return g.defineReference()
	}
	t := g.valueType()
	if g.chance(15) {
		return fmt.Sprintf("var %s %s", g.add(g.local("v"), t, true).text, t.name)
	}
	value := g.expression(t, 2)
	return fmt.Sprintf("%s := %s", g.add(g.local("v"), t, true).text, value)
}

func (g *generator) defineReference() string {
	target, ok := g.reference()
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s := %s", g.add(g.local("p"), target.typ, target.writable).text, target.text)
}

// repoint turns a pointer or a slice to a variable that is older than it, and so lives as long.
func (g *generator) repoint() string {
	v, ok := g.choose(func(v variable) bool { return v.writable && (v.typ.class == pointer || v.typ.class == slice) })
	if !ok {
		return ""
	}
	return g.within(func() string {
		g.variables = g.variables[:slices.Index(g.variables, v)]
		if v.typ.class == slice {
			if window, ok := g.window(v.typ.elem, v.typ.length, true); ok {
				return fmt.Sprintf("%s = %s", v.text, window.text)
			}
		} else if target, ok := g.place(true, v.typ.elem.is); ok {
			return fmt.Sprintf("%s = &%s", v.text, target.text)
		}
		return ""
	})
}

func (g *generator) viewStore() string {
	v, arguments, ok := g.element(func(v variable) bool { return v.writable })
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s.Set(%s, %s)", v.text, arguments, g.expression(v.typ.elem, 2))
}

// bulk copies between slices, which may overlap, or clears one.
func (g *generator) bulk() string {
	elem := g.scalar()
	to, ok := g.window(elem, g.between(1, 4), true)
	if !ok {
		return ""
	}
	if from, ok := g.window(elem, g.between(1, 4), false); ok && g.chance(80) {
		return fmt.Sprintf("copy(%s, %s)", to.text, from.text)
	}
	return fmt.Sprintf("clear(%s)", to.text)
}

// closure declares a func that may change any variable in sight, and calls it.
func (g *generator) closure() string {
	if g.tangled {
		return ""
	}
	return g.declareClosure() + "\n" + g.callAction(g.actions[len(g.actions)-1])
}

// declareClosure may make one that calls itself, if it is for the host.
func (g *generator) declareClosure() string {
	h, level := helper{name: g.local("act"), parameter: g.scalar()}, ""
	if !IsKernel(g.seed) && g.depth == 0 && g.chance(40) {
		level = g.local("level")
	}
	text := g.within(func() string {
		g.jumps, g.mayExit, g.depth = []jump{{"return", new(bool)}}, g.mayExit && g.depth == 0, max(g.depth, 1)
		x := g.add(g.local("x"), h.parameter, true)
		if level == "" {
			return fmt.Sprintf("%s := func(%s %s) {\n%s}\n_ = %[1]s", h.name, x.text, x.typ.name, g.block(2))
		}
		again := fmt.Sprintf("if %s < 2 {\n%[1]s++\n%s(%s)\n%[1]s--\n}\n", level, h.name, g.operand(h.parameter, 1))
		return fmt.Sprintf("%s := 0\nvar %s func(%s)\n%[2]s = func(%[4]s %[3]s) {\n{\n%[5]s}\n%s%s}", level, h.name, x.typ.name, x.text, g.block(1), again, g.block(2))
	})
	g.actions = append(slices.Clip(g.actions), h)
	return text
}

func (g *generator) action() string {
	if len(g.actions) == 0 {
		return ""
	}
	return g.callAction(pick(g, g.actions...))
}

func (g *generator) callAction(h helper) string {
	callee := h.name
	if h.receiver != nil {
		receiver, ok := g.place(true, h.receiver.is)
		if !ok {
			return ""
		}
		callee = receiver.text + "." + h.name
	}
	argument := g.operand(h.parameter, 1)
	if g.tangled || g.chance(60) {
		return fmt.Sprintf("%s(%s)", callee, argument)
	}
	return fmt.Sprintf("repeat(%s, %s, %s)", g.perhapsHidden(g.IntN(3)), callee, argument)
}

// sideExit is a rare branch that leaves compiled code.
func (g *generator) sideExit() string {
	if g.inHostHelper {
		return fmt.Sprintf("if %s {\nx = either(len(fmt.Sprint(sum, %s)) > 0, x, x)\n}", g.condition(0), g.leaf(g.scalar()))
	}
	if !g.mayExit {
		return ""
	}
	x := g.leaf(g.scalar())
	exits := []string{"fmt.Println(sum, %s)", "notes[sum%%3] = %s", "trail = append(trail, %s)"}
	if g.hasSums && g.chance(40) {
		return "sums = append(sums, sum)"
	}
	if g.mayPanic {
		exits = append(exits, "panic(%s)")
	}
	return fmt.Sprintf("if %s {\n%s\n}", g.rarely(), fmt.Sprintf(pick(g, exits...), x))
}

func (g *generator) jumpStatement() string {
	if len(g.jumps) == 0 {
		return ""
	}
	j := pick(g, g.jumps...)
	*j.used = true
	return fmt.Sprintf("if %s {\n%s\n}", pick(g, g.rarely(), g.rarely(), g.condition(0)), j.text)
}

func (g *generator) ifStatement() string {
	text := fmt.Sprintf("if %s {\n%s}", g.condition(1), g.block(2))
	if g.chance(40) {
		text += fmt.Sprintf(" else {\n%s}", g.block(2))
	}
	return text
}

func (g *generator) switchStatement() string {
	return g.within(func() string {
		tag, cases := "", []string{"case " + g.condition(0), "case " + g.condition(0), "default"}
		if g.chance(60) {
			tag, cases = g.expression(g.integer(), 1)+" % 5", []string{"case 0, 3", "case 1", pick(g, "default", "case 2, 4")}
		}
		g.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
		g.jumps = append(g.jumps, jump{"break", new(bool)})
		var text strings.Builder
		for i, label := range cases {
			fmt.Fprintf(&text, "%s:\n%s", label, g.block(1))
			if i < len(cases)-1 && g.chance(25) {
				text.WriteString("fallthrough\n")
			}
		}
		return fmt.Sprintf("switch %s {\n%s}", tag, &text)
	})
}

func (g *generator) forwardGoto() string {
	return g.within(func() string {
		label := g.local("skip")
		g.jumps = append(g.jumps, jump{"goto " + label, new(bool)})
		return fmt.Sprintf("{\nif %s {\ngoto %s\n}\n{\n%s}\n%[2]s:\n}", g.condition(0), label, g.block(3))
	})
}
