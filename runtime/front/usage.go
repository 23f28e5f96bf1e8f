package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// usage is what some code mentions.
type usage struct {
	all        set
	inherited  set // not counting a variable that the code has just declared
	inClosures set
}

// trace notes what the statements and each declaration use. It reads the syntax as it was checked.
func (c *Cell) trace() {
	pending := map[types.Object]*definition{}
	for _, made := range c.changes {
		pending[made.object] = made.definition
	}
	find := func(object types.Object) *definition {
		if f, ok := object.(*types.Func); ok {
			object = f.Origin()
		}
		if other := c.standsFor[object]; other != nil {
			object = other
		}
		if d := pending[object]; d != nil && d.imported == nil {
			return d
		}
		return c.session.notebook.objects[object]
	}

	c.run = c.usageOf(nil, find)
	if body := c.body(); body != nil {
		c.run = c.usageOf(body, find)
	}
	usages := map[ast.Node]set{}
	for _, made := range c.changes {
		if made.isVariable() && !c.program {
			made.mentions = set{}
		} else {
			if _, done := usages[made.syntax]; !done {
				usages[made.syntax] = c.usageOf(made.syntax, find).all
			}
			made.mentions = usages[made.syntax]
		}
		if _, isConstant := made.object.(*types.Const); !isConstant {
			made.mentions = maps.Clone(made.mentions)
		}
		if made.isVariable() {
			walkType(made.object.Type(), map[types.Type]bool{}, func(t types.Type) {
				if named, ok := t.(*types.Named); ok && find(named.Obj()) != nil {
					made.mentions[find(named.Obj())] = true
				}
			})
		}
		// What runs unasked is part of the run.
		if name := made.name.Name; c.program || !isMethod(made.syntax) && (name == "main" || name == "init") {
			c.run.all[made.definition], c.run.inherited[made.definition] = true, true
		}
	}
}

func (c *Cell) usageOf(root ast.Node, find func(types.Object) *definition) usage {
	u := usage{set{}, set{}, set{}}
	if root == nil {
		return u
	}
	closureEnd := token.NoPos
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			closureEnd = max(closureEnd, node.End())
		case *ast.Ident:
			object := c.info.Uses[node]
			d := find(object)
			if d == nil {
				break
			}
			u.all[d] = true
			if !d.isVariable() || object == d.object {
				u.inherited[d] = true
			}
			if node.Pos() < closureEnd {
				u.inClosures[d] = true
			}
			if d.isVariable() && c.mayBeAddressed(node, stack) {
				d.addressed = true
			}
		}
		return true
	})
	return u
}

// mayBeAddressed reports whether a variable, or a part of it, is the operand of &, is sliced, or is a pointer receiver.
func (c *Cell) mayBeAddressed(operand ast.Node, stack []ast.Node) bool {
	for _, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.UnaryExpr:
			return parent.Op == token.AND
		case *ast.SliceExpr:
			return parent.X == operand
		case *ast.SelectorExpr:
			if selection := c.info.Selections[parent]; selection != nil && selection.Kind() == types.MethodVal {
				_, isPointer := types.Unalias(selection.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer)
				return isPointer
			}
		case *ast.IndexExpr, *ast.ParenExpr:
		default:
			return false
		}
		operand = parent
	}
	return false
}

// walkType visits t and every type that its values are made of. A View is opaque.
func walkType(t types.Type, seen map[types.Type]bool, visit func(types.Type)) {
	if t = types.Unalias(t); seen[t] {
		return
	}
	seen[t] = true
	visit(t)
	_, inner := components(t)
	if named, ok := t.(*types.Named); ok {
		inner = slices.Collect(named.TypeArgs().Types())
		if _, isView := asView(t); !isView {
			inner = append(inner, named.Underlying())
		}
	}
	for _, part := range inner {
		walkType(part, seen, visit)
	}
}

// contents says whether a value of type t can hold code, in a closure or an interface, and the address of a variable.
func contents(t types.Type) (code, pointers bool) {
	walkType(t, map[types.Type]bool{}, func(t types.Type) {
		switch t.(type) {
		case *types.Signature, *types.Interface:
			code = true
		case *types.Pointer, *types.Slice:
			pointers = true
		}
	})
	return code, pointers
}

// updateHolds assumes that each variable within the run's reach was given all
// that it could hold, and returns what was within reach.
func (c *Cell) updateHolds(changes []*change) set {
	inherited, roots := reach(c.run.inherited), maps.Clone(c.run.all)
	for _, made := range changes {
		if made.isVariable() {
			if roots[made.definition] = true; !inherited[made.definition] {
				made.holds = nil
			}
		}
	}
	reached := reach(roots)
	code, addressed := maps.Clone(c.run.inClosures), set{}
	var codeHolders, pointerHolders []*definition
	for d := range reached {
		if d.addressed {
			addressed[d] = true
		}
		if !d.isVariable() {
			code[d] = true
		} else if holdsCode, holdsPointers := contents(d.object.Type()); holdsCode {
			codeHolders = append(codeHolders, d)
			maps.Copy(code, d.holds)
		} else if holdsPointers {
			pointerHolders = append(pointerHolders, d)
		}
	}
	maps.Copy(code, addressed)
	for _, d := range codeHolders {
		d.holds = code
	}
	for _, d := range pointerHolders {
		d.holds = addressed
	}
	return reached
}
