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

// countOnly has a loop that wants only an array's indices range over a nil pointer to one. Unless the
// expression makes a call, Go does not evaluate it, so it can neither panic nor copy the array.
func countOnly(loop *ast.RangeStmt, info *types.Info) {
	// With a blank for the value Go does evaluate it, which for a bare name makes no difference.
	_, isName := loop.X.(*ast.Ident)
	if value, _ := loop.Value.(*ast.Ident); loop.Value != nil && (value == nil || value.Name != "_" || !isName) {
		return
	}
	array := info.TypeOf(loop.X)
	if pointer, ok := array.Underlying().(*types.Pointer); ok {
		array = pointer.Elem()
	}
	if _, isArray := array.Underlying().(*types.Array); !isArray || makesCall(loop.X, info) {
		return
	}
	none := &ast.Ident{NamePos: loop.X.Pos(), Name: "nil"}
	info.Uses[none], info.Types[none] = types.Universe.Lookup("nil"), types.TypeAndValue{Type: types.NewPointer(array)}
	loop.X = none
}

// makesCall does not count conversions and constants.
func makesCall(expr ast.Expr, info *types.Info) bool {
	for node := range ast.Preorder(expr) {
		if call, ok := node.(*ast.CallExpr); ok && !info.Types[call.Fun].IsType() && info.Types[call].Value == nil {
			return true
		}
	}
	return false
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
