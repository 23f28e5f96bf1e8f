package differential

import (
	"fmt"
	"math"
	"slices"
)

// A body writes the statements of a loop.
type body func() string

func (g *generator) loop() string {
	inner := func() string { return g.block(3) }
	switch {
	case g.chance(25):
		return g.sweep("")
	case g.tangled && g.chance(50):
		return g.tangle(inner)
	case !g.tangled && g.chance(12):
		return g.rangeOverFunc(inner)
	}
	return g.naturalLoop(g.IntN(6), inner)
}

// naturalLoop runs its body about so many times, and at least once unless trips is 0.
func (g *generator) naturalLoop(trips int, inner body) string {
	return g.within(func() string {
		forms := []func(int, body) string{
			g.counted, g.counted, g.counted, g.narrow, g.while, g.backwardGoto, g.rangeOverInt, g.rangeWithoutVariable, g.rangeOverElements,
		}
		return g.first(func() string { return pick(g, forms...)(trips, inner) })
	})
}

// forStatement lets the body break and continue, with a label or without.
func (g *generator) forStatement(clauses string, inner body) string {
	label, used := g.local("loop"), new(bool)
	g.jumps = append(g.jumps, jump{"break", new(bool)}, jump{"continue", new(bool)}, jump{"break " + label, used}, jump{"continue " + label, used})
	text := fmt.Sprintf("for %s {\n%s}", clauses, inner())
	if *used {
		return label + ":\n" + text
	}
	return text
}

func (g *generator) count(first, step, trips int) string {
	name := g.add(g.local("i"), intType(), false).text
	g.counters = append(slices.Clip(g.counters), counter{name, first, step, trips})
	return name
}

// counted is the loop that the translator gives an unchecked copy. It may run up to the end of int, and past it.
func (g *generator) counted(trips int, inner body) string {
	direction := pick(g, 1, 1, -1)
	size := pick(g, 1, 1, 1, 1, 2, 3, 7, 1<<20, 1<<20+1, 1<<40)
	step, end := direction*size, max(direction, 0)*math.MaxInt+max(-direction, 0)*math.MinInt
	first := pick(g, 0, 0, 1, -3, trips, end-step*trips, end-step*max(trips-1, 0), -end)
	i := g.count(first, step, trips)

	// The test sees the counter plus a constant, which may wrap where the counter does not.
	added, slack := pick(g, 0, 0, 0, 1, -2), g.IntN(size)
	bound, relation := first+added+step*trips-direction*slack, pick(g, "<", "<=", "<", "<=", "!=")
	switch relation {
	case "<=":
		bound -= direction
	case "!=":
		bound += direction * slack
	}
	holds := func(x int) bool {
		return relation == "!=" && x != bound || relation == "<=" && x == bound || relation != "!=" && x != bound && (x < bound) == (direction > 0)
	}
	if trips > 0 && !holds(first+added) {
		g.variables, g.counters = g.variables[:len(g.variables)-1], g.counters[:len(g.counters)-1]
		return ""
	}
	left, right := i, g.perhapsHidden(bound)
	if added != 0 {
		left = fmt.Sprintf("%s + %d", i, added)
	}
	mirrored, written := g.chance(25), relation
	if mirrored {
		left, right = right, left
	}
	if relation != "!=" && mirrored == (direction > 0) {
		written = ">" + relation[1:]
	}
	post := pick(g, fmt.Sprintf("%s += %d", i, step), fmt.Sprintf("%s -= %d", i, -step), fmt.Sprintf("%s += %s", i, g.perhapsHidden(step)))
	return g.forStatement(fmt.Sprintf("%s := %s; %s %s %s; %s", i, g.perhapsHidden(first), left, written, right, post), func() string {
		if holds(first + added + step*trips) {
			return fmt.Sprintf("if %s == %d {\nbreak\n}\n%s", i, first+step*trips, inner())
		}
		return inner()
	})
}

// narrow counts in another integer type, across the point at which it wraps.
func (g *generator) narrow(trips int, inner body) string {
	t := g.integer()
	_, high := t.limits()
	i := g.add(g.local("i"), t, false).text
	return g.forStatement(fmt.Sprintf("%s := %s(%v - 2); %[1]s != %[2]s(%[3]v - 2)+%[2]s%[4]s; %[1]s++", i, t.name, high, g.hidden(trips)), inner)
}

func (g *generator) rangeWithoutVariable(trips int, inner body) string {
	return g.forStatement(fmt.Sprintf("range %s%s", g.integer().name, g.hidden(trips)), inner)
}

func (g *generator) rangeOverInt(trips int, inner body) string {
	i := g.count(0, 1, trips)
	return g.forStatement(fmt.Sprintf("%s := range %s", i, g.perhapsHidden(trips)), func() string { return "_ = " + i + "\n" + inner() })
}

// rangeOverElements leaves the body free to change the elements, of which Go has copied an array's and not a slice's.
func (g *generator) rangeOverElements(_ int, inner body) string {
	const longest = 12
	whole, ok := g.place(false, func(t *typ) bool {
		return (t.class == array || t.class == slice) && (t.length <= longest || g.depth == 0)
	})
	if !ok {
		return ""
	}
	if whole.typ.class == array && !g.tangled {
		whole.text = fmt.Sprintf(pick(g, "%s", "%s", "&%s", "%s[:]"), whole.text)
	}
	i, element := g.count(0, 1, whole.typ.length), g.add(g.local("e"), whole.typ.elem, true)
	return g.forStatement(fmt.Sprintf("%s, %s := range %s", i, element.text, whole.text), func() string {
		return fmt.Sprintf("_ = %s\n%s%s\n", i, inner(), g.observe(element))
	})
}

func (g *generator) rangeOverFunc(inner body) string {
	return g.within(func() string {
		trips := g.IntN(5)
		i := g.count(0, 1, trips)
		g.mayExit = false
		return g.forStatement(fmt.Sprintf("%s := range upTo(%s)", i, g.perhapsHidden(trips)), func() string { return "_ = " + i + "\n" + inner() })
	})
}

// while steps first, so that the body may continue.
func (g *generator) while(trips int, inner body) string {
	i, limit := g.count(1, 1, trips), g.perhapsHidden(trips)
	clause, step := i+" < "+limit, i+"++\n"
	if g.chance(50) {
		clause, step = "", fmt.Sprintf("if %s++; %[1]s > %s {\nbreak\n}\n", i, limit)
	}
	return fmt.Sprintf("{\n%s := 0\n%s\n}", i, g.forStatement(clause, func() string { return step + inner() }))
}

// backwardGoto has its test at the bottom.
func (g *generator) backwardGoto(trips int, inner body) string {
	i, label := g.count(0, 1, max(trips, 1)), g.local("again")
	return fmt.Sprintf("{\n%s := 0\n%s:\n{\n%s}\nif %[1]s++; %[1]s < %[4]s {\ngoto %[2]s\n}\n}", i, label, inner(), g.perhapsHidden(trips))
}

// tangle is a cycle with two entries, which is no natural loop.
func (g *generator) tangle(inner body) string {
	const format = "{\n%s := 0\nif %s {\ngoto %s\n}\n%s:\n{\n%s}\n%[3]s:\n{\n%[6]s}\nif %[1]s++; %[1]s < 3 {\ngoto %[4]s\n}\n}"
	return fmt.Sprintf(format, g.local("i"), g.condition(0), g.local("middle"), g.local("top"), inner(), inner())
}
