package kernel

import (
	"fmt"
	"go/token"
	"strings"
)

// mergeCommon replaces an operation by an earlier one that must give the same. A stencil repeats
// most of its checks, and the C compiler takes far longer to see that than this does.
func (b *builder) mergeCommon() {
	earlier := map[string][]*value{}
	for _, block := range b.graph.Order {
	values:
		for _, v := range block.values {
			args := v.args
			switch {
			case v.op == opCheck && v.operator == token.LSS:
				args = args[:2] // the rest only describe a failure
			case v.op == opExpression || v.op == opCheck || v.op == opLoad && b.isInFixedPlace(v.args[0]):
			default:
				continue
			}
			var key strings.Builder
			fmt.Fprint(&key, v.op, v.kind, v.text)
			describe(&key, args)
			for _, same := range earlier[key.String()] {
				if b.graph.Dominates(same.block, block) {
					v.replacement = same
					continue values
				}
			}
			earlier[key.String()] = append(earlier[key.String()], v)
		}
	}
}

func describe(key *strings.Builder, values []*value) {
	for _, v := range values {
		switch v = v.resolved(); v.op {
		case opConstant, opParameter, opOffset, opElement:
			fmt.Fprint(key, "(", v.op, v.kind, v.bits, v.text)
			describe(key, v.args)
			key.WriteString(")")
		default:
			fmt.Fprintf(key, "%p,", v)
		}
	}
}

func (b *builder) isInFixedPlace(address *value) bool {
	base, _ := address.root()
	return base.op == opVariable && b.isFixed(base.variable)
}
