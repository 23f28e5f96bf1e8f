// Package amend rewrites well-typed syntax where go/ssa would give it another
// meaning than Go's compiler does.
//
// The result is for go/ssa alone, which finds variables through types.Info and
// ignores scopes. So a block may stand for a statement that declares something.
package amend

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"
)

// File rewrites a file that has no type errors, and adds what it makes to info.
func File(file *ast.File, pkg *types.Package, info *types.Info) {
	astutil.Apply(file, nil, func(c *astutil.Cursor) bool {
		switch node := c.Node().(type) {
		case *ast.FuncDecl:
			keepDefers(node.Body, info)
		case *ast.FuncLit:
			keepDefers(node.Body, info)
		case ast.Stmt:
			callsFirst(c, &hoister{pkg: pkg, info: info})
		}
		return true
	})
}

// keepDefers gives a function an empty defer of its own if it defers in a range
// over a function. Otherwise go/ssa takes it for one that has no calls to run.
func keepDefers(body *ast.BlockStmt, info *types.Info) {
	if body == nil || !defersInYield(body, info) {
		return
	}
	at := body.Lbrace
	nothing := &ast.FuncLit{Type: &ast.FuncType{Func: at, Params: &ast.FieldList{}}, Body: &ast.BlockStmt{Lbrace: at, Rbrace: at}}
	signature := types.TypeAndValue{Type: types.NewSignatureType(nil, nil, nil, nil, nil, false)}
	info.Types[nothing], info.Types[nothing.Type] = signature, signature
	call := &ast.CallExpr{Fun: nothing, Lparen: at, Rparen: at}
	body.List = append([]ast.Stmt{&ast.DeferStmt{Defer: at, Call: call}}, body.List...)
}

func defersInYield(body *ast.BlockStmt, info *types.Info) (found bool) {
	ast.PreorderStack(body, nil, func(node ast.Node, stack []ast.Node) bool {
		if _, isDefer := node.(*ast.DeferStmt); isDefer {
			for _, outer := range stack {
				if loop, ok := outer.(*ast.RangeStmt); ok {
					switch info.TypeOf(loop.X).Underlying().(type) {
					case *types.Signature, *types.Interface: // a type parameter may stand for a function
						found = true
					}
				}
			}
		}
		_, isExpression := node.(ast.Expr)
		return !isExpression
	})
	return found
}
