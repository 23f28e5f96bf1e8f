package kernel

import (
	"go/token"
	"slices"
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
