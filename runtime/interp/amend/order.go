package amend

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// Go does not say whether x + f() reads x before or after the call. go/ssa goes from
// left to right, but the compiler makes a statement's calls first, and programs come
// to rely on that: nodes[i].left = build() works though build appends to nodes.

// callsFirst moves the calls inside the statement at c to temporaries before it.
func callsFirst(c *astutil.Cursor, h *hoister) {
	if _, inFor := c.Parent().(*ast.ForStmt); inFor && c.Name() == "Init" || c.Name() == "Assign" {
		return // go/ssa looks at the form of these
	}
	switch s := c.Node().(type) {
	case *ast.IfStmt:
		h.inside(s.Cond)
		s.Init = h.after(s.Init)
	case *ast.SwitchStmt:
		if s.Tag != nil {
			h.inside(s.Tag)
			s.Init = h.after(s.Init)
		}
	case *ast.AssignStmt:
		h.assignment(s)
	case *ast.ReturnStmt:
		h.list(s.Results)
	case *ast.ExprStmt:
		h.inside(s.X)
	case *ast.DeferStmt:
		h.inside(s.Call)
	case *ast.DeclStmt:
		if specs := s.Decl.(*ast.GenDecl).Specs; len(specs) == 1 {
			if variables, ok := specs[0].(*ast.ValueSpec); ok {
				h.list(variables.Values)
			}
		}
	case *ast.IncDecStmt:
		h.inside(s.X)
	}
	if statement := c.Node().(ast.Stmt); len(h.hoisted) > 0 {
		c.Replace(&ast.BlockStmt{Lbrace: statement.Pos(), List: append(h.hoisted, statement), Rbrace: statement.End() - 1})
	}
}

// A hoister collects the definitions of temporaries, in the order of evaluation.
type hoister struct {
	pkg     *types.Package
	info    *types.Info
	hoisted []ast.Stmt
}

// after returns an if's or a switch's first statement, followed by what has been hoisted.
func (h *hoister) after(first ast.Stmt) ast.Stmt {
	if len(h.hoisted) == 0 {
		return first
	}
	if first != nil {
		h.hoisted = slices.Insert(h.hoisted, 0, first)
	}
	block := &ast.BlockStmt{Lbrace: h.hoisted[0].Pos(), List: h.hoisted, Rbrace: h.hoisted[0].Pos()}
	h.hoisted = nil
	return block
}

func (h *hoister) assignment(s *ast.AssignStmt) {
	onlyNames := true
	for _, target := range s.Lhs {
		_, isName := target.(*ast.Ident)
		onlyNames = onlyNames && isName
		h.inside(target)
	}
	h.list(s.Rhs)
	// An only value must come before the operands on the left, too.
	if _, isCall := ast.Unparen(s.Rhs[0]).(*ast.CallExpr); !onlyNames && len(s.Rhs) == 1 && isCall && h.isOrdered(ast.Unparen(s.Rhs[0])) {
		s.Rhs = h.temporaries(s.Rhs[0])
	}
}

func (h *hoister) list(expressions []ast.Expr) {
	for i, e := range expressions {
		h.inside(e)
		if len(expressions) > 1 && h.isOrdered(ast.Unparen(e)) {
			expressions[i] = h.temporaries(e)[0]
		}
	}
}

// inside hoists from e all that is ordered, but not e itself.
func (h *hoister) inside(e ast.Expr) {
	root := ast.Unparen(e)
	astutil.Apply(root, func(c *astutil.Cursor) bool {
		inner, _ := c.Node().(ast.Expr)
		_, isFunction := inner.(*ast.FuncLit)
		mayNotRun := c.Name() == "Y" && isLogical(c.Parent())
		return inner != nil && !isFunction && !mayNotRun && h.info.Types[inner].Value == nil
	}, func(c *astutil.Cursor) bool {
		inner := c.Node().(ast.Expr)
		// The operand of && is evaluated at once, and several values stay in the call that takes them.
		if _, several := h.info.TypeOf(inner).(*types.Tuple); inner != root && !several && !isLogical(c.Parent()) && h.isOrdered(inner) {
			c.Replace(h.temporaries(inner)[0])
		}
		return true
	})
}

func isLogical(node ast.Node) bool {
	binary, ok := node.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

// isOrdered reports whether the compiler evaluates e in its turn, and not with the rest of the statement.
func (h *hoister) isOrdered(e ast.Expr) bool {
	if h.info.Types[e].Value != nil {
		return false
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		return !h.info.Types[e.Fun].IsType()
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return true
	}
	return isLogical(e)
}

// temporaries hoists e, and returns a name for each of its values.
func (h *hoister) temporaries(e ast.Expr) (uses []ast.Expr) {
	mode := h.info.Types[e]
	valueTypes := []types.Type{types.Default(mode.Type)}
	if tuple, ok := mode.Type.(*types.Tuple); ok {
		valueTypes = nil
		for value := range tuple.Variables() {
			valueTypes = append(valueTypes, value.Type())
		}
	}
	definition := &ast.AssignStmt{TokPos: e.Pos(), Tok: token.DEFINE, Rhs: []ast.Expr{e}}
	for _, mode.Type = range valueTypes {
		name, use := &ast.Ident{NamePos: e.Pos(), Name: "value"}, &ast.Ident{NamePos: e.Pos(), Name: "value"}
		variable := types.NewVar(e.Pos(), h.pkg, name.Name, mode.Type)
		h.info.Defs[name], h.info.Uses[use], h.info.Types[use] = variable, variable, mode
		definition.Lhs, uses = append(definition.Lhs, name), append(uses, use)
	}
	h.hoisted = append(h.hoisted, definition)
	return uses
}
