package kernel

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"stride/runtime/internal/flow"
)

// A GPU's thread starts no load until the branches before it are decided, and those wait for the loads that
// they follow. So a check between two loads costs a trip to memory. This file takes checks out of their way.

// joinBlocks makes one of each run of blocks that inlining has left, so that its checks can be taken together.
func (b *builder) joinBlocks() {
	for _, first := range b.graph.Order {
		for len(first.succs) == 1 && len(first.succs[0].preds) == 1 {
			next := first.succs[0]
			for _, v := range next.values {
				v.block = first
			}
			for _, after := range next.succs {
				after.preds[slices.Index(after.preds, next)] = first
			}
			first.values, first.cond, first.succs = append(first.values, next.values...), next.cond, next.succs
			next.succs = nil
		}
	}
	b.graph = flow.NewGraph(b.entry, successors)
}

// statements writes some of a block's values. On a GPU, the checks between two effects come first, under few branches.
func (p *printer) statements(values []*value) {
	for len(values) > 0 {
		run := 0
		for p.onGPU() && run < len(values) && (values[run].op == opExpression || values[run].op == opLoad || values[run].op == opCheck) {
			run++
		}
		p.checksFirst(values[:run])
		if values = values[run:]; len(values) > 0 {
			p.statement(values[0])
			values = values[1:]
		}
	}
}

// checksFirst keeps the checks in their order. One joins those before it unless it needs what they protect.
func (p *printer) checksFirst(run []*value) {
	unwritten := map[*value]bool{}
	for _, v := range run {
		unwritten[v] = true
	}
	var batch []*value
	flush := func() {
		p.checkTogether(batch)
		for _, check := range batch {
			delete(unwritten, check)
		}
		batch = nil
	}
	var require func(v *value)
	require = func(v *value) {
		if v.block != nil && !unwritten[v] {
			if v.op == opCheck { // which may have been left out, and then stands for its subject
				require(v.args[0])
			}
			return
		}
		for _, arg := range v.args {
			require(arg)
		}
		// A load may rely on a check that it does not use: an element's extent may be what is checked.
		if v.op == opCheck || v.op == opLoad {
			flush()
		}
		if unwritten[v] {
			p.statement(v)
			delete(unwritten, v)
		}
	}
	for _, v := range run {
		if v.op == opCheck {
			for _, arg := range v.args {
				require(arg)
			}
			batch = append(batch, v)
		}
	}
	flush()
	for _, v := range run {
		require(v)
	}
}

func (p *printer) checkTogether(checks []*value) {
	if len(checks) > 1 {
		conditions := make([]string, len(checks))
		for i, check := range checks {
			conditions[i] = "(" + p.expand(check) + ")"
		}
		p.line("if (RARELY(%s)) {", strings.Join(conditions, " | "))
		defer p.line("__builtin_unreachable(); }")
	}
	for _, check := range checks {
		p.statement(check)
	}
}

// remaining lists what an iteration of a loop's unchecked copy does.
func (c *countedLoop) remaining(blocks ...*block) (values []*value) {
	for _, b := range blocks {
		for _, v := range b.values {
			if !c.invariant[v] && !slices.Contains(c.ranged, v) {
				values = append(values, v)
			}
		}
	}
	return values
}

func (c *countedLoop) isStraight() bool {
	return !slices.ContainsFunc(c.Nodes, func(b *block) bool { return b.cond != nil && b != c.test })
}

// deferChecks is for a loop that changes no memory, and uses indices that it has loaded, as a sparse product does.
// Such a loop can go on with 0 in place of a bad index, and run again with its checks if it has met one.
// It returns the statement that does so, for the loop's end.
func (p *printer) deferChecks(c *countedLoop, ordinary string) (again string) {
	var checks []*value
	for _, v := range c.remaining(c.Nodes...) {
		if v.op == opCheck && v.operator == token.LSS && c.isInvariant(v.args[1]) && !c.isInvariant(v.args[0].checked()) {
			checks = append(checks, v)
		} else if v.op >= opStore {
			return ""
		}
	}
	if !p.onGPU() || checks == nil || !c.isStraight() {
		return ""
	}
	for _, check := range checks {
		p.line("if (RARELY(%s == 0)) %s", p.ref(check.args[1]), ordinary)
	}
	c.strayed = p.newScalar(boolean, "strayed")
	p.line("%s = 0;", c.strayed)
	for _, phi := range c.Header.phis {
		saved := p.newScalar(phi.kind, "t")
		p.line("%s = %s;", saved, p.ref(phi))
		again += fmt.Sprintf("%s = %s; ", p.ref(phi), saved)
	}
	return fmt.Sprintf("if (RARELY(%s)) { %s%s }", c.strayed, again, ordinary)
}
