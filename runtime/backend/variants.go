package backend

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/kernel"
)

// variants is a decision tree: it asks which function each slot holds until one routine is left.
type variants struct {
	slot    kernel.Slot
	next    map[*ssa.Function]*variants
	routine *routine
}

func (v *variants) find(memory kernel.Memory) *routine {
	for v != nil && v.next != nil {
		v = v.next[v.slot.Function(memory)]
	}
	if v == nil {
		return nil
	}
	return v.routine
}

// add returns the routine for a variant, and whether the tree lacked it.
func (v *variants) add(variant *kernel.Variant) (r *routine, isNew bool) {
	for _, assumption := range variant.Assumptions {
		if v.next == nil {
			v.slot, v.next = assumption.Slot, map[*ssa.Function]*variants{}
		}
		if v.next[assumption.Function] == nil {
			v.next[assumption.Function] = new(variants)
		}
		v = v.next[assumption.Function]
	}
	if isNew = v.routine == nil; isNew {
		v.routine = &routine{Variant: variant}
	}
	return v.routine, isNew
}

// forget empties the tree if anything in it may depend on the code of fn, and reports whether it did.
func (v *variants) forget(fn *ssa.Function) bool {
	depends := v.dependsOn(fn)
	if depends {
		*v = variants{}
	}
	return depends
}

func (v *variants) dependsOn(fn *ssa.Function) bool {
	for _, next := range v.next {
		if next.dependsOn(fn) {
			return true
		}
	}
	return v.routine != nil && slices.Contains(v.routine.Inlined, fn)
}
