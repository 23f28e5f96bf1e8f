package kernel

import (
	"fmt"
	"go/token"
)

// uncheckedCopy writes, at the top of a loop's header, a copy that runs the next stretch of iterations without
// the checks that are sure to pass. If any might fail, the ordinary copy that follows runs in its place, so a panic
// comes exactly where Go's would. Only a loop of several stretches comes back to the top, to poll and test again.
func (p *printer) uncheckedCopy(c *countedLoop) {
	ordinary := fmt.Sprint("goto C", p.labels[c.Header], ";")
	more := "0" // a GPU does not poll, so it has one stretch
	if !p.onGPU() {
		more = p.newScalar(boolean, "more")
		p.line("%s = 0;", more)
	}
	p.resumes[c.Header] = more
	p.inUncheckedCopy = true
	defer func() { p.inUncheckedCopy = false }()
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
	if later := fmt.Sprintf("(%s) / %d", distance, max(c.step, -c.step)); p.onGPU() {
		p.line("if (RARELY(%s >> 30)) %s", later, ordinary)
		p.line("%s = %s + 1;", trips, later)
	} else {
		p.line("STRETCH(%s, %s, %s);", trips, more, later)
	}
	p.line("%s = %s;", limit, p.affine(c, c.tested, trips))
	p.testRanges(c, trips, ordinary)

	again := p.deferChecks(c, ordinary)
	if !p.onGPU() {
		p.sumInLanes(c, trips)
	}
	for _, b := range c.Nodes {
		if p.isPassage(b) {
			continue
		}
		fmt.Fprintf(&p.code, "U%d:\n", p.labels[b])
		if b == c.Header && !p.onGPU() && c.gathers() {
			p.line("OPAQUE(%s);", p.ref(c.counter))
		}
		p.uncheckedValues(c, b)
		if b == c.test {
			p.line("if (%s != %s) { %s }", p.ref(c.tested), limit, p.jump(b, b.succs[c.onward], c))
			if !p.onGPU() {
				p.line("if (RARELY(%s)) { %s }", more, p.jump(b, b.succs[c.onward], nil))
			}
			p.line("%s%s", again, p.jump(b, b.succs[1-c.onward], nil))
		} else {
			p.terminator(b, c)
		}
	}
	fmt.Fprintf(&p.code, "C%d:\n", p.labels[c.Header])
}

// testRanges tests each index once, against the least of the lengths that it is used with.
func (p *printer) testRanges(c *countedLoop, trips, onFailure string) {
	var ranges []string
	lengths := map[string]string{}
	for _, check := range c.ranged {
		last := trips
		if check.block != c.test && p.graph.Dominates(c.test, check.block) {
			last = "(" + trips + " - 1)"
		}
		index, length := check.args[0], p.ref(check.args[1])
		values := fmt.Sprintf("%s, %s, %s", p.affine(c, index, "0"), p.affine(c, index, "1"), p.affine(c, index, last))
		if other, seen := lengths[values]; seen {
			length = fmt.Sprintf("least(%s, %s)", other, length)
		} else {
			ranges = append(ranges, values)
		}
		lengths[values] = length
	}
	for _, values := range ranges {
		p.line("if (RARELY(leaves(%s, %s))) %s", values, lengths[values], onFailure)
	}
}

func (p *printer) uncheckedValues(c *countedLoop, b *block) {
	if c.strayed == "" {
		p.statements(c.remaining(b))
		return
	}
	for _, v := range c.remaining(b) {
		if v.op == opCheck {
			p.line("if (%s) %s = 1, %s = 0;", p.expand(v), c.strayed, p.ref(v))
		} else {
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
		return p.wrapping(i64, p.ref(v), token.ADD, fmt.Sprintf("(%s * %d)", iterations, c.step))
	}
	return p.wrapping(i64, p.affine(c, v.args[0], iterations), v.operator, p.affine(c, v.args[1], iterations))
}
