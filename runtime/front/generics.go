package front

import (
	"go/ast"
	"go/types"
)

// hideGenericBodies takes the bodies from a library's generic functions until restore is called, except
// from those that its other code uses. go/ssa would build each once in its generic form, which nothing
// runs: it builds every instance from the syntax, when a learner's code first needs it.
func hideGenericBodies(files []*ast.File, info *types.Info) (restore func()) {
	hidden := map[types.Object]*ast.FuncDecl{}
	var used []ast.Node
	for _, file := range files {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok && isGeneric(info.Defs[function.Name].(*types.Func)) {
				hidden[info.Defs[function.Name]] = function
			} else {
				used = append(used, decl)
			}
		}
	}
	byName := map[string][]types.Object{}
	for object := range hidden {
		byName[object.Name()] = append(byName[object.Name()], object)
	}
	use := func(object types.Object) {
		if decl := hidden[object]; decl != nil {
			delete(hidden, object)
			used = append(used, decl)
		}
	}
	for i := 0; i < len(used); i++ {
		for node := range ast.Preorder(used[i]) {
			name, _ := node.(*ast.Ident)
			function, ok := info.Uses[name].(*types.Func)
			if !ok {
				continue
			}
			use(function.Origin())
			// In an instance, a call through a type parameter reaches some method of that name.
			if receiver := function.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
				for _, method := range byName[function.Name()] {
					use(method)
				}
			}
		}
	}
	bodies := map[*ast.FuncDecl]*ast.BlockStmt{}
	for _, decl := range hidden {
		bodies[decl], decl.Body = decl.Body, nil
	}
	return func() {
		for decl, body := range bodies {
			decl.Body = body
		}
	}
}

func isGeneric(function *types.Func) bool {
	return function.Signature().TypeParams() != nil || function.Signature().RecvTypeParams() != nil
}
