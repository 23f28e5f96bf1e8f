package kernel

import (
	"go/token"
	"slices"
)

// lanes is the number of sums that are kept apart, enough to fill vector registers and hide an addition's latency.
const lanes = 16

// sumInLanes runs most of a stretch of a reduction with its running sums split into lanes, which
// a pattern allows and the learner's own arithmetic would not. The iterations keep their order.
func (p *printer) sumInLanes(c *countedLoop, trips string) {
	if len(c.Latches) != 1 || !c.isStraight() {
		return
	}
	back := slices.Index(c.Header.preds, c.Latches[0])
	sums := slices.DeleteFunc(slices.Clone(c.Header.phis), func(phi *value) bool { return phi == c.counter })
	if len(sums) == 0 || slices.ContainsFunc(sums, func(phi *value) bool { return !c.isPlainSum(phi, phi.args[back]) }) {
		return
	}
	lane := p.newScalar(i64, "lane")
	eachLane := func(statement string, args ...any) {
		p.line("for (%s = 0; %[1]s < %d; %[1]s++)", lane, lanes)
		p.line("\t"+statement, args...)
	}
	p.line("if (%s >= %d) {", trips, 2*lanes)
	for _, sum := range sums {
		p.line("%v %s_lanes[%d];", sum.kind, p.ref(sum), lanes)
		eachLane("%s_lanes[%s] = %[2]s ? -0.0 : %[1]s;", p.ref(sum), lane)
	}
	p.line("for (; %s >= %d; %[1]s -= %[2]d) {", trips, lanes)
	p.line("const i64 first = %s;", p.ref(c.counter))
	p.line("UNROLL_VECTORS")
	eachLane("{ %s = first + %s * %d;", p.ref(c.counter), lane, c.step)
	for _, sum := range sums {
		p.line("%s = %[1]s_lanes[%s];", p.ref(sum), lane)
	}
	for _, b := range c.Nodes {
		p.uncheckedValues(c, b)
	}
	for _, sum := range sums {
		p.line("%s_lanes[%s] = %s;", p.ref(sum), lane, p.ref(sum.args[back]))
	}
	p.line("}")
	p.line("%s = first + %d;", p.ref(c.counter), lanes*c.step)
	p.line("}")
	for _, sum := range sums {
		for half := lanes / 2; half > 0; half /= 2 {
			p.line("for (%s = 0; %[1]s < %d; %[1]s++) %[3]s_lanes[%[1]s] += %[3]s_lanes[%[1]s + %[2]d];", lane, half, p.ref(sum))
		}
		p.line("%s = %[1]s_lanes[0];", p.ref(sum))
	}
	p.line("}")
}

// isPlainSum reports whether all that the loop does with a pattern's running value is to add to it, once, giving next.
func (c *countedLoop) isPlainSum(phi, next *value) bool {
	adds := next.operator == token.ADD && slices.Contains(next.args, phi) || next.text == mathFormulas("FMA") && next.args[2] == phi
	if !phi.isPartial || !phi.kind.isFloat() || next.op != opExpression || !adds {
		return false
	}
	uses := 0
	for _, b := range c.Nodes {
		for _, v := range slices.Concat(b.phis, b.values) {
			for _, arg := range v.args {
				if arg == phi || arg == next {
					uses++
				}
			}
		}
	}
	return uses == 2 // each by the other
}
