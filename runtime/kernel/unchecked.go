package kernel

import (
	"fmt"
	"go/token"
	"slices"
)

// uncheckedCopy writes, at the top of a loop's header, a copy that runs the next stretch of iterations without
// the checks that are sure to pass. If any might fail, the ordinary copy that follows runs one iteration.
// So a panic comes exactly where Go's would, and the header's poll is made once in each stretch.
func (p *printer) uncheckedCopy(c *countedLoop) {
	ordinary := fmt.Sprint("goto C", p.labels[c.Header], ";")
	for _, v := range c.hoisted {
		if v.op == opCheck {
			p.line("if (RARELY(%s)) %s", p.expand(v), ordinary)
		} else {
			p.statement(v)
		}
	}

	// The test will say "go on" trips times, and then see the value limit.
	first, bound := p.affine(c, c.tested, "0"), p.ref(c.bound)
	distance := fmt.Sprintf("(u64)%s - (u64)%s", bound, first)
	if !c.ascends() {
		distance = fmt.Sprintf("(u64)%s - (u64)%s", first, bound)
	}
	if c.relation == token.LSS || c.relation == token.GTR {
		distance += " - 1"
	}
	trips, limit := p.newScalar(i64, "trips"), p.newScalar(i64, "limit")
	p.line("if (RARELY(!(%s %v %s))) %s", first, c.relation, bound, ordinary)
	p.line("%s = stretch((%s) / %d);", trips, distance, max(c.step, -c.step))
	p.line("%s = %s;", limit, p.affine(c, c.tested, trips))

	var guards []string
	for _, check := range c.ranged {
		last := trips
		if check.block != c.test && p.graph.Dominates(c.test, check.block) {
			last = "(" + trips + " - 1)"
		}
		index := check.args[0]
		guard := fmt.Sprintf("%s, %s, %s, %s", p.affine(c, index, "0"), p.affine(c, index, "1"), p.affine(c, index, last), p.ref(check.args[1]))
		if !slices.Contains(guards, guard) {
			guards = append(guards, guard)
			p.line("if (RARELY(leaves(%s))) %s", guard, ordinary)
		}
	}

	p.sumInLanes(c, trips)
	for _, b := range c.Nodes {
		if p.isPassage(b) {
			continue
		}
		fmt.Fprintf(&p.code, "U%d:\n", p.labels[b])
		p.uncheckedValues(c, b)
		if b == c.test {
			p.line("if (%s != %s) { %s }", p.ref(c.tested), limit, p.jump(b, b.succs[c.onward], c))
			p.terminator(b, nil)
		} else {
			p.terminator(b, c)
		}
	}
	fmt.Fprintf(&p.code, "C%d:\n", p.labels[c.Header])
}

func (p *printer) uncheckedValues(c *countedLoop, b *block) {
	for _, v := range b.values {
		if !c.invariant[v] && !slices.Contains(c.ranged, v) {
			p.statement(v)
		}
	}
}

// affine writes what v will be so many iterations from now.
func (p *printer) affine(c *countedLoop, v *value, iterations string) string {
	switch v = v.checked(); {
	case c.isInvariant(v) || v == c.counter && iterations == "0":
		return p.ref(v)
	case v == c.counter:
		return fmt.Sprintf("(%s + %s * %d)", p.ref(v), iterations, c.step)
	}
	return fmt.Sprintf("(%s %v %s)", p.affine(c, v.args[0], iterations), v.operator, p.affine(c, v.args[1], iterations))
}
