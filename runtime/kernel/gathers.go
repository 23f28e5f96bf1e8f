package kernel

import (
	"fmt"
	"go/token"
	"slices"
	"strconv"
)

// A loop gathers if it uses indices that it has loaded. Their checks stay, so no CPU's compiler vectorises it.

// gathers reports whether the unchecked copy still checks an index that comes from memory.
func (c *countedLoop) gathers() bool {
	return slices.ContainsFunc(c.remaining(c.Nodes...), func(v *value) bool {
		return v.op == opCheck && v.operator == token.LSS && c.loadBehind(v.args[0]) != nil
	})
}

// loadBehind is the load in the loop of which v is a conversion, or nil.
func (c *countedLoop) loadBehind(v *value) *value {
	for v = v.checked(); v.op == opExpression && v.text == "$0"; {
		v = v.args[0].checked()
	}
	if v.op != opLoad || c.isInvariant(v) {
		return nil
	}
	return v
}

// prefetch begins an iteration that has an atomic operation on a gathered element. That waits for its cache line
// with nothing else under way, so the line for a later iteration is asked for now. A small View is in the caches
// already, and asking early would only take lines from the other cores.
func (p *printer) prefetch(c *countedLoop, atomic *value, limit string) {
	const distance, large = 16, 256 << 10
	element := atomic.args[0].checked()
	for element.op == opElement && element.args[1].op == opConstant { // a View0's own element
		element = element.args[0].checked()
	}
	if element.op != opElement || element.args[1].operator != token.MUL || c.step != 1 || !c.isInvariant(element.args[0]) {
		return
	}
	check, stride := element.args[1].args[0], element.args[1].args[1]
	load := c.loadBehind(check)
	if check.op != opCheck || load == nil || !load.kind.isInteger() || !c.allInvariant([]*value{stride, check.args[1]}) {
		return
	}
	// Only a load whose range has been tested may be made early.
	source := load.args[0]
	if source.op != opElement || !c.isInvariant(source.args[0]) || !c.alwaysRuns(load.block) || !c.isTested(source.args[1]) {
		return
	}
	index := fmt.Sprintf("*(%v *)(%s + %s * %d)", load.kind, p.ref(source.args[0]), p.affine(c, source.args[1], strconv.Itoa(distance)), source.bits)
	p.line("if (%s >= %d && %s - %s > %d) PREFETCH(%s + (i64)%s * %s * %d);", p.ref(check.args[1]), large/max(1, element.bits),
		limit, p.affine(c, c.tested, "0"), distance, p.ref(element.args[0]), index, p.ref(stride), element.bits)
}

// isTested reports whether a position is made of invariants and of indices whose whole range has been tested.
func (c *countedLoop) isTested(position *value) bool {
	switch {
	case c.isInvariant(position) || slices.Contains(c.ranged, position):
		return true
	case position.op != opExpression || !c.isAffine(position, 0):
		return false
	}
	return c.isTested(position.args[0]) && c.isTested(position.args[1])
}
