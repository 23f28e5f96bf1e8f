package kernel

import (
	"go/token"
	"slices"

	"stride/runtime/internal/flow"
)

// A countedLoop is an innermost loop that goes on while a counter, stepped by a constant, has not reached a bound.
type countedLoop struct {
	*flow.Loop[*block]
	graph *flow.Graph[*block]

	counter *value // a phi of the header
	step    int64
	// test goes on to its successor numbered onward while "tested relation bound". Tested is the counter plus a constant.
	test          *block
	onward        int
	tested, bound *value
	relation      token.Token

	// hoisted are the values that are the same in every iteration, in order. Their checks are made once.
	hoisted   []*value
	invariant map[*value]bool
	// ranged are the index checks that one test of the counter's first and last values can replace.
	ranged []*value
	// strayed names the flag that stands in for the other checks, if they are deferred.
	strayed string
}

// analyseLoop returns nil unless the loop is a counted one.
func (b *builder) analyseLoop(loop *flow.Loop[*block]) *countedLoop {
	// Lanes that must meet could not do so in different copies of a loop, and a call may change anything.
	meets := func(b *block) bool {
		return slices.ContainsFunc(b.values, func(v *value) bool { return v.op == opExchange || v.op == opSync || v.op == opCall })
	}
	if len(loop.Children) > 0 || !b.graph.Reducible || slices.ContainsFunc(loop.Nodes, meets) {
		return nil
	}
	c := &countedLoop{Loop: loop, graph: b.graph, invariant: map[*value]bool{}}
	c.findInvariants(b.region != nil)
	if !slices.ContainsFunc(loop.Nodes, c.adoptTest) {
		return nil
	}
	for _, block := range loop.Nodes {
		for _, v := range block.values {
			if v.op == opCheck && v.operator == token.LSS && !c.invariant[v] && c.alwaysRuns(block) &&
				c.isInvariant(v.args[1]) && c.isAffine(v.args[0], 0) {
				c.ranged = append(c.ranged, v)
			}
		}
	}
	return c
}

func (c *countedLoop) alwaysRuns(b *block) bool {
	return !slices.ContainsFunc(c.Latches, func(latch *block) bool { return !c.graph.Dominates(b, latch) })
}

func (c *countedLoop) isInvariant(v *value) bool {
	if v.block == nil {
		return c.allInvariant(v.args)
	}
	return c.invariant[v] || !c.Contains(v.block)
}

func (c *countedLoop) allInvariant(values []*value) bool {
	return !slices.ContainsFunc(values, func(v *value) bool { return !c.isInvariant(v) })
}

// findInvariants fills in hoisted. On the host, an unmanaged View and a slice may share elements.
func (c *countedLoop) findInvariants(onHost bool) {
	var writes []*value
	for _, block := range c.Nodes {
		for _, v := range block.values {
			if isWrite(v) {
				writes = append(writes, v)
			}
		}
	}
	mayChange := func(load *value) bool {
		return slices.ContainsFunc(writes, func(write *value) bool {
			return (isInView(write.args[0]) == isInView(load.args[0]) || onHost && !load.leaf.frozen) &&
				(write.op != opStore || write.leaf.kind == load.kind && (write.leaf.frozen || !load.leaf.frozen))
		})
	}
	for _, block := range c.Nodes {
		always := c.alwaysRuns(block)
		for _, v := range block.values {
			if always && (v.op == opExpression || v.op == opCheck || v.op == opLoad && !mayChange(v)) && c.allInvariant(v.args) {
				c.invariant[v] = true
				c.hoisted = append(c.hoisted, v)
			}
		}
	}
}

// plusConstant separates v into a value and a constant that is added to it.
func plusConstant(v *value) (base *value, added int64) {
	for v = v.checked(); v.op == opExpression && len(v.args) == 2 && v.args[1].op == opConstant; v = v.args[0].checked() {
		switch v.operator {
		case token.ADD:
			added += int64(v.args[1].bits)
		case token.SUB:
			added -= int64(v.args[1].bits)
		default:
			return v, added
		}
	}
	return v, added
}

// adoptTest reports whether a block ends in the test of a counted loop, and if so takes it.
func (c *countedLoop) adoptTest(b *block) bool {
	if b.cond == nil || b.cond.op != opExpression || !c.alwaysRuns(b) || c.Contains(b.succs[0]) == c.Contains(b.succs[1]) {
		return false
	}
	mirrored := map[token.Token]token.Token{token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ}
	negated := map[token.Token]token.Token{token.LSS: token.GEQ, token.GEQ: token.LSS, token.LEQ: token.GTR, token.GTR: token.LEQ}
	if c.relation = b.cond.operator; mirrored[c.relation] == token.ILLEGAL {
		return false
	}
	c.test, c.onward, c.tested, c.bound = b, 0, b.cond.args[0], b.cond.args[1]
	if !c.Contains(b.succs[0]) {
		c.onward, c.relation = 1, negated[c.relation]
	}
	if !c.isInvariant(c.bound) {
		c.tested, c.bound, c.relation = c.bound, c.tested, mirrored[c.relation]
	}
	c.counter, _ = plusConstant(c.tested)
	if c.counter.op != opPhi || c.counter.block != c.Header || c.counter.kind != i64 || !c.isInvariant(c.bound) {
		return false
	}
	c.step = 0
	for i, pred := range c.Header.preds {
		if c.Contains(pred) {
			base, step := plusConstant(c.counter.args[i])
			if base != c.counter || step == 0 || c.step != 0 && step != c.step {
				return false
			}
			c.step = step
		}
	}
	const largestStep = 1 << 20
	return c.ascends() == (c.step > 0) && -largestStep <= c.step && c.step <= largestStep
}

func (c *countedLoop) ascends() bool { return c.relation == token.LSS || c.relation == token.LEQ }

// isAffine reports whether v is an invariant multiple of the counter plus an invariant.
func (c *countedLoop) isAffine(v *value, depth int) bool {
	const deepest = 8 // each use of an index writes its whole expression out
	switch v = v.checked(); {
	case v == c.counter || c.isInvariant(v):
		return true
	case v.op != opExpression || v.kind != i64 || depth > deepest:
		return false
	case v.operator == token.ADD || v.operator == token.SUB:
		return c.isAffine(v.args[0], depth+1) && c.isAffine(v.args[1], depth+1)
	case v.operator == token.MUL:
		return c.isInvariant(v.args[0]) && c.isAffine(v.args[1], depth+1) || c.isInvariant(v.args[1]) && c.isAffine(v.args[0], depth+1)
	}
	return false
}

// isBrief reports whether the loop runs a few times, known now. The C compiler unrolls it and sees through its checks.
func (c *countedLoop) isBrief() bool {
	const few = 16
	small := func(v *value) bool { return v.op == opConstant && -few <= int64(v.bits) && int64(v.bits) <= few }
	_, added := plusConstant(c.tested)
	for i, pred := range c.Header.preds {
		if !c.Contains(pred) && !small(c.counter.args[i]) {
			return false
		}
	}
	return small(c.bound) && small(integer(int(added)))
}

// gains reports whether a second copy of the loop would have fewer checks.
func (c *countedLoop) gains() bool {
	return len(c.ranged) > 0 || slices.ContainsFunc(c.hoisted, func(v *value) bool { return v.op == opCheck })
}
