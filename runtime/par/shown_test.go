package par_test

import (
	"go/ast"
	"go/doc"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// A name is shown if an Example with an Output uses it, itself or through a declaration of its tests.
func TestEveryPublicNameIsShownByAnExample(t *testing.T) {
	mode := packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedImports
	loaded := must(packages.Load(&packages.Config{Mode: mode, Tests: true}, "stride/runtime/par", "stride/runtime/fad"))
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages did not load")
	}
	missing := map[string]bool{}
	for _, p := range loaded {
		if p.ID == p.PkgPath && p.Name != "main" {
			eachPublic(p.Types, func(object types.Object) { missing[nameOf(object)] = true })
		}
	}
	if len(missing) < 100 {
		t.Fatalf("found only %d public names", len(missing))
	}
	for _, p := range loaded {
		if strings.HasSuffix(p.Name, "_test") {
			eachShown(p, func(object types.Object) { delete(missing, nameOf(object)) })
		}
	}
	if len(missing) > 0 {
		t.Errorf("no Example shows:\n%s", strings.Join(slices.Sorted(maps.Keys(missing)), "\n"))
	}
}

func eachPublic(p *types.Package, visit func(types.Object)) {
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		visit(object)
		if _, isType := object.(*types.TypeName); isType {
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				if name := method.Obj().Name(); method.Obj().Exported() && name != "String" { // which printing calls
					visit(method.Obj())
				}
			}
		}
	}
}

// eachShown visits the names in the examples, and the types of their expressions.
func eachShown(p *packages.Package, visit func(types.Object)) {
	helpers := map[types.Object]ast.Node{}
	for _, file := range p.Syntax {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				helpers[p.TypesInfo.Defs[node.Name]] = node
			case *ast.TypeSpec:
				helpers[p.TypesInfo.Defs[node.Name]] = node
			}
			return true
		})
	}
	var walk func(node ast.Node) bool
	walk = func(node ast.Node) bool {
		if expr, ok := node.(ast.Expr); ok {
			t := p.TypesInfo.TypeOf(expr)
			if pointer, ok := t.(*types.Pointer); ok {
				t = pointer.Elem()
			}
			if named, ok := t.(*types.Named); ok {
				visit(named.Obj())
			}
		}
		if name, ok := node.(*ast.Ident); ok && p.TypesInfo.Uses[name] != nil {
			object := p.TypesInfo.Uses[name]
			visit(object)
			eachConstraint(object, visit)
			if helper := helpers[object]; helper != nil {
				delete(helpers, object)
				ast.Inspect(helper, walk)
			}
		}
		return true
	}
	for _, example := range doc.Examples(p.Syntax...) {
		if example.Output != "" {
			ast.Inspect(example.Code, walk)
		}
	}
}

// eachConstraint visits the constraints that a use of a generic function or type meets.
func eachConstraint(object types.Object, visit func(types.Object)) {
	if generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		for parameter := range generic.TypeParams().TypeParams() {
			if named, ok := parameter.Constraint().(*types.Named); ok {
				visit(named.Obj())
			}
		}
	}
}

// nameOf is one name for all ranks. Reduce2 and Reduce3 count results, and so stay apart.
func nameOf(object types.Object) string {
	name := object.Name()
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		receiver := types.TypeString(function.Signature().Recv().Type(), func(*types.Package) string { return "" })
		receiver, _, _ = strings.Cut(strings.TrimPrefix(receiver, "*"), "[")
		name = receiver + "." + name
	}
	if object.Pkg() != nil {
		name = object.Pkg().Name() + "." + name
	}
	return regexp.MustCompile(`(?i)(view|unmanaged|scratch|over)[0-6]\b`).ReplaceAllString(name, "${1}N")
}
