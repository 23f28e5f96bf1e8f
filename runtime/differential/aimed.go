package differential

import (
	"fmt"
	"strings"
)

// These statements are aimed at the translator's optimisations, whose preconditions chance alone seldom meets.

// sweep is an innermost loop whose indices move with its counter, so that its bounds checks are hoisted.
// It also passes values round between variables, which must all change at once.
func (g *generator) sweep(start string) string {
	return g.within(func() string {
		t := g.scalar()
		initial := g.leaf(t) + ", " + g.edge(t)
		a, b := g.add(g.local("v"), t, true), g.add(g.local("v"), t, true)
		trips := g.between(1, 4)
		loop := g.within(func() string {
			return g.first(func() string {
				return pick(g, g.counted, g.counted, g.rangeOverInt, g.while, g.backwardGoto)(trips, func() string {
					var text strings.Builder
					for range g.between(1, 3) {
						text.WriteString(g.first(g.sweepAccess, g.sweepAccess, g.sweepAccess, g.aliased, g.observation) + "\n")
					}
					next := pick(g, a.text, a.text, g.expression(t, 1))
					return fmt.Sprintf("%s%s%s, %s = %[4]s, %s\n", start, &text, a.text, b.text, next)
				})
			})
		})
		return fmt.Sprintf("{\n%s, %s := %s\n%s\n%s\n%s\n}", a.text, b.text, initial, loop, g.observe(a), g.observe(b))
	})
}

// sweepAccess reads or writes the element that the innermost counter picks.
func (g *generator) sweepAccess() string {
	whole, ok := g.choose(func(v variable) bool { return v.typ.length > 1 && v.typ.elem.isScalar() })
	if !ok {
		return ""
	}
	g.risk = g.mayPanic && g.chance(40)
	index := g.affine(g.counters[len(g.counters)-1], whole.typ.length)
	if g.risk = false; index == "" {
		return ""
	}
	read, write := whole.text+"["+index+"]", whole.text+"["+index+"] = %s"
	if whole.typ.class == view {
		arguments := fmt.Sprintf(whole.typ.access, index)
		read, write = whole.text+".At("+arguments+")", whole.text+".Set("+arguments+", %s)"
	}
	if whole.writable && g.chance(50) {
		return fmt.Sprintf(write, g.expression(whole.typ.elem, 1))
	}
	return g.addToSum(variable{text: read, typ: whole.typ.elem})
}

// aliased changes a variable by one name, and reads it by another.
func (g *generator) aliased() string {
	if len(g.aliases) == 0 {
		return ""
	}
	names := pick(g, g.aliases...)
	reader := g.IntN(2)
	written := names[1-reader]
	return fmt.Sprintf("%s = %s\n%s", written.text, g.expression(written.typ, 1), g.addToSum(names[reader]))
}

// declareAlias gives a second name to a scalar outside a host loop, by way of a call that hides the connection.
func (g *generator) declareAlias(s *setup) {
	whole, _ := g.choose(func(v variable) bool { return v.typ.isValue() })
	target, holder := whole, whole
	for !target.typ.isScalar() {
		if holder = target; target.typ.class == array {
			target.text, target.typ = target.text+"[0]", target.typ.elem
		} else {
			i := g.IntN(len(target.typ.fields))
			target.text, target.typ = fmt.Sprintf("%s.f%d", target.text, i), target.typ.fields[i]
		}
	}
	name, other := g.local("p"), target
	switch {
	case holder.typ.class == array && g.chance(50):
		s.line("%s := same(%s[:])", g.add(name, sliceOf(target.typ, holder.typ.length), true).text, holder.text)
		other.text = name + "[" + g.perhapsHidden(0) + "]"
	case g.chance(50):
		s.line("%s := same(&%s)", g.add(name, pointerTo(whole.typ), true).text, whole.text)
		other.text = "(*" + name + ")" + strings.TrimPrefix(target.text, whole.text)
	default:
		s.line("%s := func() *%s { return &%s }", name, target.typ.name, target.text)
		other.text = "(*" + name + "())"
	}
	s.line("_ = %s", name)
	g.aliases = append(g.aliases, [2]variable{target, other})
}
