package kernel

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// predictor is an oracle that reads the SSA. Root is the share of a launch, and its context holds the registers.
func predictor(root term) oracle {
	var contents func(Slot) term
	contents = func(slot Slot) term {
		switch place := slot.Place; {
		case slot.Offset != 0:
		case place.kind == placeShare:
			return root
		case place.kind == placeRegister:
			return term{place.value, root.in}
		case place.kind == placeTarget:
			return contents(place.via).target()
		case place.kind == placeBinding:
			if _, bindings := contents(place.via).closure(); bindings != nil {
				return bindings[place.index]
			}
		}
		return term{}
	}
	return func(slot Slot) *ssa.Function {
		fn, _ := contents(slot).closure()
		if fn == nil {
			panic(errUnknown)
		}
		return fn
	}
}

// origin follows a term back through parameters, captures and variables that are assigned once.
func (t term) origin() term {
	const patience = 100 // a variable may be assigned to itself
	for range patience {
		switch v := t.value.(type) {
		case *ssa.ChangeType:
			t.value = v.X
		case *ssa.Parameter:
			if t.in.args == nil {
				return term{}
			}
			t = t.in.args[slices.Index(v.Parent().Params, v)]
		case *ssa.FreeVar:
			t = t.in.binding(slices.Index(v.Parent().FreeVars, v))
		case *ssa.UnOp:
			if _, isLoad := v.X.(*ssa.UnOp); isLoad || v.Op != token.MUL {
				return term{}
			}
			t = term{v.X, t.in}.target()
		default:
			return t
		}
	}
	return term{}
}

func (c *context) binding(i int) term {
	if c.bindings != nil {
		return c.bindings[i]
	}
	if makers := c.function.Referrers(); makers != nil && len(*makers) == 1 {
		if maker, ok := (*makers)[0].(*ssa.MakeClosure); ok {
			return term{maker.Bindings[i], &context{function: maker.Parent()}}
		}
	}
	return term{}
}

// target is the value of the variable that t points to, if that is assigned once.
func (t term) target() term {
	t = t.origin()
	variable, ok := t.value.(*ssa.Alloc)
	if !ok {
		return term{}
	}
	stored := assignments(variable)
	if len(stored) != 1 || stored[0] == nil || stored[0].Parent() != variable.Parent() {
		return term{}
	}
	return term{stored[0].Val, t.in}
}

// assignments lists the stores through a pointer, with a nil for each use that might hide more.
func assignments(pointer ssa.Value) []*ssa.Store {
	var stores []*ssa.Store
	for _, user := range *pointer.Referrers() {
		switch user := user.(type) {
		case *ssa.UnOp, *ssa.DebugRef:
		case *ssa.Store:
			if stores = append(stores, user); user.Addr != pointer {
				stores = append(stores, nil)
			}
		case *ssa.MakeClosure:
			stores = append(stores, assignments(user.Fn.(*ssa.Function).FreeVars[slices.Index(user.Bindings, pointer)])...)
		default:
			stores = append(stores, nil)
		}
	}
	return stores
}

// closure is the function that t holds, with its bindings, or nil if that is unknown.
func (t term) closure() (*ssa.Function, []term) {
	switch t = t.origin(); v := t.value.(type) {
	case *ssa.Function:
		return v, nil
	case *ssa.MakeClosure:
		return v.Fn.(*ssa.Function), t.in.terms(v.Bindings)
	}
	return nil, nil
}
