package editor

import (
	"cmp"
	"go/ast"
	"go/types"
	"strings"

	"stride/runtime/front"
	"stride/runtime/protocol"
)

// signature describes the name at the cursor, or else the function whose arguments hold it.
func (c *cursor) signature() *protocol.Symbol {
	if id := innermost(c, func(id *ast.Ident) bool { return id.Name != "_" }); id != nil {
		var name ast.Expr = id
		if selector := innermost(c, func(s *ast.SelectorExpr) bool { return s.Sel == id }); selector != nil {
			name = selector
		}
		if object := c.named(name); object != nil {
			return c.describe(object)
		}
	}
	call := innermost(c, func(call *ast.CallExpr) bool { return call.Lparen < c.pos && c.pos <= call.Rparen })
	if call == nil {
		return nil
	}
	if object := c.named(call.Fun); object != nil {
		return c.describe(object)
	}
	return nil
}

// named is the object that a name, a selector or an instance of either stands for, or nil.
func (c *cursor) named(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return c.objectOf(expr)
	case *ast.IndexExpr:
		return c.named(expr.X)
	case *ast.IndexListExpr:
		return c.named(expr.X)
	case *ast.SelectorExpr:
		if pkg := c.packageOf(expr.X); pkg != nil && expr.Sel.IsExported() {
			return pkg.Scope().Lookup(expr.Sel.Name)
		}
		return c.Info.Uses[expr.Sel]
	}
	return nil
}

// objectOf falls back on the scope, since go/types skips parts of faulty code.
func (c *cursor) objectOf(id *ast.Ident) types.Object {
	if object := c.Info.ObjectOf(id); object != nil {
		return object
	}
	_, object := c.Scope(id.Pos()).LookupParent(id.Name, id.Pos())
	return object
}

func (c *cursor) describe(object types.Object) *protocol.Symbol {
	symbol := &protocol.Symbol{Name: object.Name(), Declaration: front.Describe(object), Doc: c.Doc(object)}
	switch object := object.(type) {
	case *types.Func:
		symbol.Kind = "function"
		if object.Signature().Recv() != nil {
			// The receiver may be a hidden, embedded type.
			symbol.Kind = "method"
			symbol.Declaration = front.Describe(types.NewFunc(0, nil, object.Name(), withoutReceiver(object.Signature())))
		} else if object.Pkg() != nil {
			symbol.Doc = cmp.Or(symbol.Doc, libraryDoc(object.Pkg().Path()+"."+object.Name()))
		}
	case *types.Builtin:
		symbol.Kind = "function"
		symbol.Declaration, symbol.Doc, _ = strings.Cut(builtinDoc(object.Name()), "\n")
	case *types.Var:
		if symbol.Kind = "variable"; object.IsField() {
			symbol.Kind = "field"
		}
	case *types.Const:
		symbol.Kind = "constant"
		symbol.Declaration += " = " + object.Val().String()
	case *types.TypeName:
		symbol.Kind = "type"
		if _, isStruct := object.Type().Underlying().(*types.Struct); isStruct && object.Pkg().Path() != "main" {
			symbol.Declaration, _, _ = strings.Cut(symbol.Declaration, " struct{") // its fields are hidden
		}
	case *types.PkgName:
		symbol.Kind, symbol.Declaration = "package", `import "`+object.Imported().Path()+`"`
	default:
		symbol.Kind = "constant"
	}
	return symbol
}

func withoutReceiver(s *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, s.Params(), s.Results(), s.Variadic())
}
