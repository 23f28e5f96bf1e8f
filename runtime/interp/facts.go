package interp

import (
	"go/token"
	"go/types"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/layout"
	"stride/runtime/sim"
)

// facts are what a function's code shows, which the simulated GPU could not see by running it.
type facts struct {
	// isSum says that it is the Join of par.Sum.
	isSum bool
	// These are about its second parameter, if that points to a running value.
	store              token.Pos
	onlyAdds, compares bool
	// assigned and funcs number the free variables that it assigns to, and those that hold a func.
	assigned, funcs []int
	mayWrite        bool
}

func (c *Closure) facts() *facts {
	if c == nil {
		check.Nil()
	}
	if c.function.facts == nil {
		c.function.facts = factsOf(c.function.source)
	}
	return c.function.facts
}

func factsOf(fn *ssa.Function) *facts {
	f := &facts{}
	if fn == nil || fn.Blocks == nil {
		return f
	}
	f.isSum = libraryName(fn.Parent()) == "Sum"
	if len(fn.Params) > 1 && isPointer(fn.Params[1]) {
		f.studyUpdate(fn.Params[1])
	}
	for i, variable := range fn.FreeVars {
		if fn.Parent() == nil { // a method value, which holds its receiver
			f.mayWrite = isPointer(variable)
			break
		}
		may, must := writesThrough(variable)
		if f.mayWrite = f.mayWrite || may || must; must {
			f.assigned = append(f.assigned, i)
		}
		if _, isFunc := layout.Elem(variable.Type()).Underlying().(*types.Signature); isFunc {
			f.funcs = append(f.funcs, i)
		}
	}
	return f
}

func isPointer(v ssa.Value) bool {
	_, ok := v.Type().Underlying().(*types.Pointer)
	return ok
}

// variable is the address of a captured one.
func (c *Closure) variable(i int) unsafe.Pointer { return *(*unsafe.Pointer)(c.bindings[i]) }

// mayWriteCaptures looks into the captured funcs too. A kernel has no recursion.
func (c *Closure) mayWriteCaptures() bool {
	f := c.facts()
	return f.mayWrite || slices.ContainsFunc(f.funcs, func(i int) bool {
		inner := *(**Closure)(c.variable(i))
		return inner != nil && inner.mayWriteCaptures()
	})
}

// Variables lists the variables that a closure assigns to, or else those whose earlier values it may use.
func (c *Closure) Variables(assigned bool) (variables []sim.Variable) {
	if fn := c.function.source; fn != nil && fn.Parent() != nil {
		for i, variable := range fn.FreeVars {
			if !assigned && !overwritten(variable) || assigned && slices.Contains(c.facts().assigned, i) {
				variables = append(variables, sim.Variable{Name: variable.Name(), Address: c.variable(i)})
			}
		}
	}
	return variables
}

// overwritten reports whether a closure assigns to a variable before it does anything else with it.
func overwritten(variable *ssa.FreeVar) bool {
	uses := usesOf(variable)
	if len(uses) == 0 {
		return false
	}
	store, ok := uses[0].Instruction.(*ssa.Store)
	return ok && store.Addr == variable && store.Block().Index == 0
}

// A use is an instruction that has a pointer as an operand.
type use struct {
	ssa.Instruction
	pointer ssa.Value
}

// usesOf follows a pointer into the closures that capture it.
func usesOf(pointer ssa.Value) (uses []use) {
	for _, user := range *pointer.Referrers() {
		switch user := user.(type) {
		case *ssa.DebugRef:
		case *ssa.MakeClosure:
			uses = append(uses, usesOf(user.Fn.(*ssa.Function).FreeVars[slices.Index(user.Bindings, pointer)])...)
		default:
			uses = append(uses, use{user, pointer})
		}
	}
	return uses
}

// writesThrough says whether what a pointer leads to may be written, and whether what it points at is assigned to.
func writesThrough(pointer ssa.Value) (may, must bool) {
	for _, u := range usesOf(pointer) {
		switch user := u.Instruction.(type) {
		case *ssa.UnOp:
			if isPointer(user) {
				further, assigned := writesThrough(user)
				may = may || further || assigned
			}
		case *ssa.FieldAddr, *ssa.IndexAddr:
			further, assigned := writesThrough(user.(ssa.Value))
			may, must = may || further, must || assigned
		case *ssa.Store:
			may, must = true, must || user.Addr == u.pointer
		default:
			may = true
		}
	}
	return may, must
}

// copiesOf lists the uses of a parameter, which go/ssa moves to a variable if a closure captures it.
func copiesOf(parameter ssa.Value) []use {
	uses := usesOf(parameter)
	if len(uses) != 1 {
		return uses
	}
	spill, ok := uses[0].Instruction.(*ssa.Store)
	if !ok || spill.Val != parameter {
		return uses
	}
	variable, ok := spill.Addr.(*ssa.Alloc)
	if !ok {
		return uses
	}
	var copies []use
	for _, u := range usesOf(variable) {
		if load, isLoad := u.Instruction.(*ssa.UnOp); isLoad {
			copies = append(copies, usesOf(load)...)
		} else if u.Instruction != spill {
			return uses
		}
	}
	return copies
}

func (f *facts) studyUpdate(update *ssa.Parameter) {
	var stores, additions []*ssa.Store
	f.onlyAdds = true
	for _, u := range copiesOf(update) {
		switch user := u.Instruction.(type) {
		case *ssa.Store:
			stores = append(stores, user)
		case *ssa.UnOp:
			addition := additionTo(user)
			additions, f.onlyAdds = append(additions, addition), f.onlyAdds && addition != nil
			f.compares = f.compares || slices.ContainsFunc(*user.Referrers(), isComparison)
		default:
			f.onlyAdds = false
		}
	}
	// The store to blame is the first that is no addition.
	others := slices.DeleteFunc(slices.Clone(stores), func(store *ssa.Store) bool { return slices.Contains(additions, store) })
	f.onlyAdds = f.onlyAdds && len(others) == 0 && len(stores) == len(additions)
	for _, store := range slices.Concat(others, stores) {
		if f.store = store.Pos(); f.store.IsValid() {
			break
		}
	}
}

// additionTo finds the one store to which a load leads through nothing but sums, or gives nil.
func additionTo(load ssa.Value) *ssa.Store {
	users := usesOf(load)
	if len(users) != 1 {
		return nil
	}
	switch user := users[0].Instruction.(type) {
	case *ssa.BinOp:
		if user.Op == token.ADD || user.Op == token.SUB && user.X == load {
			return additionTo(user)
		}
	case *ssa.Store:
		return user
	}
	return nil
}

func isComparison(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		return slices.Contains([]token.Token{token.LSS, token.GTR, token.LEQ, token.GEQ}, instr.Op)
	case *ssa.Call:
		return slices.Contains([]string{"min", "max", "Min", "Max"}, instr.Call.Value.Name())
	}
	return false
}
