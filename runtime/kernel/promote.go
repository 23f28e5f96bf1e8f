package kernel

import (
	"go/types"
	"slices"

	"stride/runtime/internal/flow"
)

// promote turns loads from variables into the values that were stored. Each round may
// free more variables, whose addresses were held by those of the round before.
func (b *builder) promote() {
	b.graph = flow.NewGraph(b.entry, successors)
	for _, from := range b.graph.Order {
		for _, to := range from.succs {
			to.preds = append(to.preds, from)
		}
	}
	for b.tidy(); b.forward(b.privateVariables()); {
		b.tidy()
	}
	for b.onGPU() && b.pruneBranches() {
		b.tidy()
	}
	b.forward(b.unaliasedPlaces())
	b.tidy()
	b.verifyAssumptions()
	b.mergeCommon()
	b.tidy()
}

func successors(from *block) []*block { return from.succs }

// pruneBranches removes the ways that are now seen never to be taken, and reports whether there were any.
// A GPU's patterns are full of those, and the barriers in them would keep loops from being optimised.
func (b *builder) pruneBranches() (pruned bool) {
	for _, from := range b.graph.Order {
		if from.cond != nil && from.cond.op == opConstant {
			from.cond, from.succs, pruned = nil, []*block{from.succs[1-from.cond.bits]}, true
		}
	}
	if !pruned {
		return false
	}
	b.graph = flow.NewGraph(b.entry, successors)
	reached := map[*block]bool{}
	for _, block := range b.graph.Order {
		reached[block] = true
	}
	for _, to := range b.graph.Order {
		for edge, from := range slices.Backward(to.preds) {
			if !reached[from] || !slices.Contains(from.succs, to) {
				to.preds = slices.Delete(to.preds, edge, edge+1)
				for _, phi := range to.phis {
					phi.args = slices.Delete(phi.args, edge, edge+1)
				}
			}
		}
	}
	return true
}

// each visits the phis and the values of the blocks that are reached.
func (b *builder) each(visit func(*value)) {
	for _, block := range b.graph.Order {
		for _, v := range block.phis {
			visit(v)
		}
		for _, v := range block.values {
			visit(v)
		}
	}
}

// tidy removes the phis that choose nothing, the checks that cannot fail and the values that nothing needs.
func (b *builder) tidy() {
	for changed := true; changed; {
		changed = false
		b.each(func(v *value) {
			if v.live = false; v.replacement != nil {
				return
			}
			if v.op == opPhi {
				v.replacement = onlyChoice(v)
			} else if v.op == opCheck && isRedundant(v) {
				v.replacement = v.args[0]
			} else if v.op == opExpression {
				v.replacement = fold(v)
			}
			changed = changed || v.replacement != nil
		})
	}
	b.each(func(v *value) {
		if v.op >= opStore && v.replacement == nil {
			keep(v)
		}
	})
	for _, block := range b.graph.Order {
		if block.cond != nil {
			block.cond = block.cond.resolved()
			keep(block.cond)
		}
	}
	for _, block := range b.graph.Order {
		isDead := func(v *value) bool { return !v.live }
		block.phis, block.values = slices.DeleteFunc(block.phis, isDead), slices.DeleteFunc(block.values, isDead)
	}
}

func keep(v *value) {
	if v.live && v.block != nil {
		return
	}
	v.live = true
	for i, arg := range v.args {
		v.args[i] = arg.resolved()
		keep(v.args[i])
	}
}

func onlyChoice(phi *value) *value {
	var only *value
	for _, arg := range phi.args {
		switch arg = arg.resolved(); {
		case arg == phi || arg == only:
		case only == nil:
			only = arg
		case arg.op != opConstant || only.op != opConstant || arg.bits != only.bits:
			return nil
		}
	}
	return only
}

// A cell is one leaf of a variable.
type cell struct {
	variable *variable
	offset   int
}

// cellOf is the cell that a load or a store uses, if its address is constant and needs no check.
func cellOf(v *value) (c cell, ok bool) {
	if v.op != opLoad && v.op != opStore {
		return c, false
	}
	base, at := v.args[0].split((*value).resolved)
	return cell{base.variable, at}, base.op == opVariable
}

// privateVariables accepts the accesses to local variables that are only ever used cell by cell.
func (b *builder) privateVariables() func(*value, cell) bool {
	exposed := map[*variable]bool{}
	var expose func(*value)
	expose = func(v *value) {
		switch v.op {
		case opVariable:
			exposed[v.variable] = true
		case opOffset, opElement:
			expose(v.args[0])
		}
	}
	// Every use of a func value in memory is a load or a store of it, so if all are direct, they are all seen.
	funcsAreSeen := b.region == nil
	b.each(func(v *value) {
		_, direct := cellOf(v)
		funcsAreSeen = funcsAreSeen && (direct || !v.leaf.isFunc())
		for i, arg := range v.args {
			if i > 0 || !direct {
				expose(arg)
			}
		}
	})
	return func(access *value, c cell) bool {
		return c.variable.place == nil && (!exposed[c.variable] || funcsAreSeen && access.leaf.isFunc())
	}
}

// unaliasedPlaces accepts the accesses to cells of the interpreter's memory that no store can reach by another name.
func (b *builder) unaliasedPlaces() func(*value, cell) bool {
	var writes []*value
	b.each(func(v *value) {
		if isWrite(v) || v.op == opCall { // an unmanaged View may lie over an array
			writes = append(writes, v)
		}
	})
	verdicts := map[cell]bool{}
	return func(access *value, c cell) bool {
		if c.variable.place == nil {
			return false
		}
		if _, known := verdicts[c]; !known {
			verdicts[c] = b.isFixed(c.variable) || access.leaf.frozen || !slices.ContainsFunc(writes, func(write *value) bool {
				return write.op == opCall || (write.op != opStore || write.leaf.kind == access.leaf.kind) && mayAlias(write, c.variable)
			})
		}
		return verdicts[c]
	}
}

func isWrite(v *value) bool {
	return v.op == opStore || v.op == opZero || v.op == opCopy || v.op == opAtomic
}

func isInView(address *value) bool {
	base, _ := address.split((*value).checked)
	return base.inView
}

// mayAlias reports whether a write may change a variable, other than by naming one of its cells.
func mayAlias(write *value, target *variable) bool {
	base, isElement := write.args[0].root()
	switch _, direct := cellOf(write); {
	case base.op == opParameter:
		return false
	case base.op != opVariable:
		return !isElement || contains(target.typ, isArray)
	case base.variable == target:
		return !direct
	}
	// A closure's variable may be one that the loop also knows by its own name.
	isCaptured := func(v *variable) bool { return v.place.kind == placeTarget && v.place.via.Place.kind == placeBinding }
	other := base.variable
	return other.place != nil && (isCaptured(other) || isCaptured(target)) && types.Identical(other.typ, target.typ)
}

// forward replaces the loads that accept allows, and reports whether there were any such accesses.
// Stores to local variables go; those to the interpreter's memory stay, so that it is right at any exit.
func (b *builder) forward(accept func(*value, cell) bool) bool {
	type cellAt struct {
		cell
		block *block
	}
	atEnd, atStart := map[cellAt]*value{}, map[cellAt]*value{}
	storedIn := map[cell][]*block{}
	var upwardLoads, entryLoads []*value
	found := false
	for _, block := range b.graph.Order {
		block.values = slices.DeleteFunc(block.values, func(v *value) bool {
			c, ok := cellOf(v)
			if !ok || !accept(v, c) {
				return false
			}
			found = true
			if v.op == opStore {
				if atEnd[cellAt{c, block}] == nil {
					storedIn[c] = append(storedIn[c], block)
				}
				atEnd[cellAt{c, block}] = v.args[1]
				return c.variable.place == nil
			}
			if v.replacement = atEnd[cellAt{c, block}]; v.replacement == nil {
				upwardLoads = append(upwardLoads, v)
			}
			return true
		})
	}

	var incoming func(load *value, at cellAt) *value
	incoming = func(load *value, at cellAt) *value {
		switch {
		case atStart[at] != nil:
		case at.block == b.entry && at.variable.place == nil:
			atStart[at] = constant(load.kind, 0)
		case at.block == b.entry:
			first := *load
			first.block, first.args = b.entry, []*value{offset(at.variable.address, at.offset)}
			atStart[at], entryLoads = &first, append(entryLoads, &first)
		case b.isFixed(at.variable) || at.variable.place != nil && load.leaf.frozen:
			return incoming(load, cellAt{at.cell, b.entry})
		default:
			phi := &value{op: opPhi, kind: load.kind, block: at.block, where: load.where}
			phi.isPartial = at.variable.inAnyOrder
			atStart[at], at.block.phis = phi, append(at.block.phis, phi)
			for _, pred := range at.block.preds {
				arg := atEnd[cellAt{at.cell, pred}]
				if arg == nil {
					arg = incoming(load, cellAt{at.cell, pred})
				}
				phi.args = append(phi.args, arg)
			}
		}
		return atStart[at]
	}
	for _, load := range upwardLoads {
		c, _ := cellOf(load)
		// Among loops made of gotos, phis that choose nothing would be left, and hide which function a variable holds.
		if sole := storedIn[c]; c.variable.place == nil && len(sole) == 1 && sole[0] != load.block && b.graph.Dominates(sole[0], load.block) {
			load.replacement = atEnd[cellAt{c, sole[0]}]
		} else {
			load.replacement = incoming(load, cellAt{c, load.block})
		}
	}
	b.entry.values = append(entryLoads, b.entry.values...)
	return found
}

func (b *builder) verifyAssumptions() {
	for _, block := range b.graph.Order {
		block.values = slices.DeleteFunc(block.values, func(v *value) bool {
			if v.op != opAssume {
				return false
			}
			if id, ok := b.identify(v.args[0], (*value).checked); !ok || id != v.assumed {
				v.where.refuse(unknownFunc)
			}
			return true
		})
	}
}
