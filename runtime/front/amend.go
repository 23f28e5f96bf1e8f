package front

import (
	"go/ast"
	"go/types"
)

// amend rewrites well-typed syntax where go/ssa would give it another meaning than gc does, and adds what it makes to info.
func amend(file *ast.File, info *types.Info) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			keepDefers(node.Body, info)
		case *ast.FuncLit:
			keepDefers(node.Body, info)
		case *ast.RangeStmt:
			countOnly(node, info)
		}
	}
	orderLikeGC(file, info)
}

// countOnly turns range *p into range p if only the array's indices are wanted, since p may then be nil.
func countOnly(loop *ast.RangeStmt, info *types.Info) {
	star, ok := ast.Unparen(loop.X).(*ast.StarExpr)
	if !ok || loop.Value != nil {
		return
	}
	for node := range ast.Preorder(star) {
		if _, isCall := node.(*ast.CallExpr); isCall {
			return
		}
	}
	if _, isArray := info.TypeOf(star).Underlying().(*types.Array); isArray {
		loop.X = star.X
	}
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
