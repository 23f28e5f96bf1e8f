package differential

import (
	"fmt"
	"slices"
)

// A variable is a name, or a path from one. That of a pointer or a slice is writable if what it points to is.
type variable struct {
	text     string
	typ      *typ
	writable bool
}

// A counter is the int variable of a loop, whose values are known: first, first+step and so on.
type counter struct {
	name               string
	first, step, trips int
}

func (g *generator) add(name string, t *typ, writable bool) variable {
	g.variables = append(slices.Clip(g.variables), variable{name, t, writable})
	return g.variables[len(g.variables)-1]
}

// choose picks one of the variables that match accepts, and favours the newest.
func (g *generator) choose(match func(variable) bool) (variable, bool) {
	candidates := slices.DeleteFunc(slices.Clone(g.variables), func(v variable) bool { return !match(v) })
	if len(candidates) == 0 {
		return variable{}, false
	}
	return candidates[max(g.IntN(len(candidates)), g.IntN(len(candidates)+1)-1)], true
}

// place picks an addressable operand of a type that match accepts.
func (g *generator) place(toWrite bool, match func(*typ) bool) (variable, bool) {
	v, ok := g.choose(func(v variable) bool { return (v.writable || !toWrite) && v.typ.reaches(match) })
	if !ok {
		return v, false
	}
	return g.partOf(v, match), true
}

func (g *generator) partOf(v variable, match func(*typ) bool) variable {
	for !match(v.typ) {
		switch v.typ.class {
		case pointer:
			if g.takeRisk() {
				v.text = fmt.Sprintf("nilIf(%s, %s)", g.rarely(), v.text)
			}
			v.text, v.typ = "(*"+v.text+")", v.typ.elem
		case structure:
			if i := g.IntN(len(v.typ.fields)); v.typ.fields[i].reaches(match) {
				v.text, v.typ = fmt.Sprintf("%s.f%d", v.text, i), v.typ.fields[i]
			}
		default:
			v.text, v.typ = fmt.Sprintf("%s[%s]", v.text, g.index(v.typ.length)), v.typ.elem
		}
	}
	return v
}

// index is below length, unless it takes the statement's risk.
func (g *generator) index(length int) string {
	if len(g.counters) > 0 && g.chance(75) {
		if index := g.affine(g.counters[max(g.IntN(len(g.counters)), g.IntN(len(g.counters)))], length); index != "" {
			return index
		}
	}
	switch {
	case g.takeRisk():
		t := g.integer()
		return fmt.Sprintf("%s %% %d", g.simple(t), length+1)
	case g.chance(40):
		return fmt.Sprint(g.IntN(length))
	case g.chance(25):
		return g.hidden(g.IntN(length))
	}
	t := basic(unsigned, 8<<g.IntN(4))
	return fmt.Sprintf("%s(%s) %% %d", t.name, g.simple(g.integer()), length)
}

// affine is an index that moves with a counter and touches an end of its range, or passes it by one.
// It is empty if the counter goes too far.
func (g *generator) affine(c counter, length int) string {
	factor := pick(g, 1, 1, 1, -1, 2, -3)
	travel := factor * c.step * max(c.trips-1, 0)
	if max(travel, -travel) >= length {
		return ""
	}
	start, beyond := max(0, -travel), -1
	if g.chance(50) {
		start, beyond = length-1-max(0, travel), 1
	}
	if g.takeRisk() {
		start += beyond
	}
	if factor == 1 && start == c.first {
		return c.name
	}
	shift := start - factor*c.first // it wraps, as the program's sum will
	return pick(g,
		fmt.Sprintf("%s*%s + %s", c.name, g.perhapsHidden(factor), g.perhapsHidden(shift)),
		fmt.Sprintf("%s - %s*%s", g.perhapsHidden(shift), g.perhapsHidden(-factor), c.name),
		fmt.Sprintf("(%s - %s)*%s + %s", c.name, g.perhapsHidden(c.first), g.perhapsHidden(factor), g.perhapsHidden(start)))
}

// hidden is an int that no compiler knows.
func (g *generator) hidden(n int) string { return fmt.Sprintf("(zero + %d)", n) }

func (g *generator) perhapsHidden(n int) string {
	if g.chance(40) {
		return g.hidden(n)
	}
	return fmt.Sprintf("(%d)", n)
}

// simple is the simplest operand of a scalar type, which needs no index.
func (g *generator) simple(t *typ) string {
	if v, ok := g.choose(func(v variable) bool { return v.typ.is(t) }); ok {
		return v.text
	}
	return fmt.Sprintf("%s(sum >> 7)", t.name)
}

// rarely is a condition that holds about one time in five.
func (g *generator) rarely() string {
	return fmt.Sprintf("(sum>>3+uint64(%s))%%5 == %d", g.simple(intType()), g.IntN(5))
}

// element picks a View, and gives the arguments that name one of its elements.
func (g *generator) element(match func(variable) bool) (v variable, arguments string, ok bool) {
	if v, ok = g.choose(func(v variable) bool { return v.typ.class == view && match(v) }); ok {
		arguments = fmt.Sprintf(v.typ.access, "int("+g.index(v.typ.length)+")")
	}
	return v, arguments, ok
}

// window is a slice of so many elements of an array or of a longer slice.
func (g *generator) window(elem *typ, length int, toWrite bool) (variable, bool) {
	whole, ok := g.place(toWrite, func(t *typ) bool {
		return (t.class == array || t.class == slice) && t.elem.is(elem) && t.length >= length
	})
	if !ok {
		return whole, false
	}
	low := g.hidden(g.IntN(whole.typ.length - length + 1))
	if g.chance(50) {
		low = fmt.Sprintf("int(uint(%s) %% %d)", g.simple(intType()), whole.typ.length-length+1)
	}
	if g.takeRisk() {
		low = fmt.Sprintf("%s %% %d", g.simple(intType()), whole.typ.length+2)
	}
	format := pick(g, "%s[%s:%[2]s+%d]", "%s[%s:%[2]s+%d:%[2]s+%[3]d]")
	return variable{fmt.Sprintf(format, whole.text, low, length), sliceOf(elem, length), whole.writable}, true
}

// reference is a new pointer or slice to some variable in sight.
func (g *generator) reference() (variable, bool) {
	if g.tangled {
		return variable{}, false
	}
	if g.chance(40) {
		return g.window(g.scalar(), g.between(1, 8), false)
	}
	target, ok := g.place(false, g.valueType().is)
	if !ok {
		return target, false
	}
	return variable{"&" + target.text, pointerTo(target.typ), target.writable}, true
}
