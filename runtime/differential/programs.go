package differential

import (
	"fmt"
	"slices"
	"strings"
)

// statementsEach is about the size of a kernel or of a host loop.
const statementsEach = 9

// declareHelpers may declare a function, a method that reads its receiver, and one that changes it.
func (g *generator) declareHelpers() {
	small := g.aggregates[0]
	var actions []helper
	if g.chance(30) {
		g.helpers = append(g.helpers, g.declareHelper(helper{g.name("compute"), nil, g.valueType(), g.valueType()}))
	}
	if g.chance(20) {
		g.helpers = append(g.helpers, g.declareHelper(helper{"read", small, g.scalar(), g.scalar()}))
	}
	if g.chance(25) && !g.tangled {
		actions = append(actions, g.declareHelper(helper{"change", small, g.scalar(), nil}))
	}
	g.actions = actions
}

func (g *generator) declareHelper(h helper) helper {
	g.declare("%s", g.within(func() string {
		g.depth, g.statementsLeft = 1, 3
		receiver, result, end := "", "", "return"
		if t := h.receiver; t != nil {
			if h.result == nil {
				t = pointerTo(t)
			}
			receiver = fmt.Sprintf("(%s %s)", g.add("r", t, true).text, t.name)
		}
		g.add("x", h.parameter, true)
		if h.result != nil {
			result, end = fmt.Sprintf("(%s %s)", g.add("result", h.result, true).text, h.result.name), "return "+g.expression(h.result, 2)
		}
		g.jumps, g.inHostHelper = []jump{{"return", new(bool)}}, !IsKernel(g.seed)
		const form = "func %s %s(x %s%s) %s {\nvar sum uint64\n_ = sum\n%s%s\n}"
		switch {
		case !g.inHostHelper:
		case g.chance(40):
			return g.recursiveHelper(h, receiver, result, func(name, level, first string) string {
				g.inHostHelper = false
				return fmt.Sprintf(form, receiver, name, h.parameter.name, level, result, first+g.block(2), end)
			})
		case g.chance(60):
			end = g.sideExit() + "\n" + end
		}
		return fmt.Sprintf(form, receiver, h.name, h.parameter.name, "", result, g.block(2), end)
	}))
	return h
}

// recursiveHelper has a helper call a deeper one, which begins by calling itself.
func (g *generator) recursiveHelper(h helper, receiver, result string, declare func(name, level, first string) string) string {
	deeper, lead := h.name+"Deeper", ""
	if h.receiver != nil {
		lead = "r."
	}
	if h.result != nil {
		lead = "result = " + lead
	}
	outer := fmt.Sprintf("func %s %s(x %s) %s {\n%s%s(x, 2)\nreturn\n}\n\n", receiver, h.name, h.parameter.name, result, lead, deeper)
	return outer + declare(deeper, ", level int", fmt.Sprintf("if level > 0 {\n%s%s(%s, level-1)\n}\n", lead, deeper, g.operand(h.parameter, 1)))
}

// setup collects the statements that come before a kernel or a loop, and what is to be printed after it.
type setup struct {
	strings.Builder
	shown []string
}

func (s *setup) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// someTypes has each scalar type once, and an aggregate or two.
func (g *generator) someTypes() []*typ {
	return append(slices.Clone(g.scalars), slices.DeleteFunc(slices.Clone(g.aggregates), func(*typ) bool { return g.chance(25) })...)
}

// declareOuter declares a global or a local variable, outside the code that will be compiled.
func (g *generator) declareOuter(s *setup, t *typ, global, writable bool) string {
	if global {
		g.declare("var %s = %s", g.add(g.name("global"), t, writable).text, g.initial(t))
	} else {
		s.line("%s := %s\n_ = %[1]s", g.add(g.local("v"), t, writable).text, g.initial(t))
	}
	return g.variables[len(g.variables)-1].text
}

// declareView makes a View of rank 2 if it is given the index of a row to use. It is pinned, so that a GPU can use it too.
func (g *generator) declareView(s *setup, row string, rows int, writable bool) {
	t := &typ{class: view, elem: g.real(), length: g.between(3, 8), access: "%s"}
	name := g.add(g.local("view"), t, writable).text
	if row == "" {
		s.line("%s := par.NewView1[%s](%[1]q, %[3]d, par.PinnedSpace)", name, t.elem.name, t.length)
	} else {
		t.access = row + ", %s"
		s.line("%s := par.NewView2[%s](%[1]q, %[3]d, %d, par.Layout%s, par.PinnedSpace)", name, t.elem.name, rows, t.length, pick(g, "Left", "Right"))
	}
	for range 2 {
		position := fmt.Sprint(g.IntN(t.length))
		if row != "" {
			position = fmt.Sprint(g.IntN(rows), ", ", position)
		}
		s.line("%s.Set(%s, %s)", name, position, g.initial(t.elem))
	}
	if writable {
		s.shown = append(s.shown, fmt.Sprintf("elements%d(%s)", 1+min(len(row), 1), name))
	}
}

// kernel gives each iteration its own variables and its own row of a View, and leaves a digest of the variables in another.
func (g *generator) kernel() string {
	const iterations = 4
	var s, locals setup
	for _, t := range g.someTypes() {
		g.declareOuter(&s, t, g.chance(25), false)
	}
	if g.chance(40) {
		g.declareView(&s, "", 0, false)
	}
	i := g.count(0, 1, iterations)
	if g.chance(50) {
		g.declareView(&s, i, iterations, true)
	}
	var digests strings.Builder
	for _, t := range g.someTypes() {
		value := g.expression(t, 1)
		v := g.add(g.local("v"), t, true)
		locals.line("%s := %s", v.text, value)
		digests.WriteString(g.observeAll(v))
	}
	g.statementsLeft = statementsEach
	const frame = "sum := uint64(%s)\n%s{\n%s}\n%sresults.Set(%[1]s, sum)\nwitness.Set(%[1]s, either(runsCompiled(), 1, 0))\n"
	work := fmt.Sprintf(frame, i, &locals, g.block(statementsEach), &digests)

	s.line(`results, witness := par.NewView1[uint64]("results", %d, par.PinnedSpace), par.NewView1[int]("witness", %[1]d, par.PinnedSpace)`, iterations)
	if g.chance(40) {
		s.line("fmt.Println(par.Reduce(\"kernel\", %d, func(%s int, update *uint64) {\n%s*update += sum\n}))", iterations, i, work)
	} else {
		s.line("par.For(\"kernel\", %d, func(%s int) {\n%s})", iterations, i, work)
	}
	s.line("par.Fence()\ncompiled = witness.At(0) == 1")
	s.line("fmt.Println(elements1(results), %s)", strings.Join(s.shown, ", "))
	return s.String()
}

// hostLoop shows some variables from a deferred call, so after a panic too. The rest can stay in registers.
func (g *generator) hostLoop() string {
	var s setup
	registers := []string{"sum"}
	s.line("var sum uint64")
	if g.hasSums = g.chance(50); g.hasSums {
		s.line("sums := make([]uint64, 0, %d)", g.IntN(4))
		registers = append(registers, "sums")
	}
	if g.chance(60) {
		s.shown = append(s.shown, "sum")
	}
	for _, t := range append(g.someTypes(), g.scalar()) {
		global := g.chance(25)
		if name := g.declareOuter(&s, t, global, true); global || g.chance(50) {
			s.shown = append(s.shown, name)
		} else {
			registers = append(registers, name)
		}
	}
	if g.chance(50) {
		t := sliceOf(g.valueType(), g.between(4, 12))
		backing := g.local("backing")
		s.line("%s := append(make(%s, %d), %s)", backing, t.name, t.length-1, g.initial(t.elem))
		s.line("%s := %s\n_ = %[1]s", g.add(g.local("p"), t, true).text, backing+"[:len("+backing+"):len("+backing+")]")
		s.shown = append(s.shown, backing)
	}
	if g.chance(35) {
		g.declareView(&s, pick(g, "", "1"), 2, true)
	}
	for range g.IntN(3) {
		g.declareAlias(&s)
	}
	for range g.IntN(3) {
		if definition := g.defineReference(); definition != "" {
			s.line("%s\n_ = %s", definition, g.variables[len(g.variables)-1].text)
		}
	}
	g.mayPanic, g.mayExit = g.chance(65), g.chance(60)
	for range g.IntN(5) - 2 {
		g.statementsLeft = 2
		s.line("%s", g.declareClosure())
	}
	s.line("defer func() { fmt.Println(%s) }()", strings.Join(s.shown, ", "))
	g.statementsLeft = statementsEach
	const witness = "compiled = runsCompiled()\n"
	if g.chance(30) {
		s.line("%s", g.sweep(witness))
	} else {
		s.line("%s", g.naturalLoop(g.between(3, 7), func() string { return witness + g.block(g.between(2, 6)) }))
	}
	s.line("fmt.Println(%s)", strings.Join(registers, ", "))
	return s.String()
}
