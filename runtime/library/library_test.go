package library_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"stride/runtime/library"
)

// importer checks the library's source, and notes the functions that have no body.
type importer struct {
	packages map[string]*types.Package
	bodiless []*types.Func
}

func (im *importer) Import(path string) (*types.Package, error) {
	if pkg := im.packages[path]; pkg != nil {
		return pkg, nil
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, file := range library.Files(path) {
		syntax, err := parser.ParseFile(positions, file.Name, file.Source, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, syntax)
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	pkg, err := (&types.Config{Importer: im}).Check(path, positions, files, info)
	for _, file := range files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body == nil {
				im.bodiless = append(im.bodiless, info.Defs[function.Name].(*types.Func))
			}
		}
	}
	im.packages[path] = pkg
	return pkg, err
}

func load(t testing.TB, paths ...string) *importer {
	im := &importer{packages: map[string]*types.Package{"unsafe": types.Unsafe}}
	for _, path := range paths {
		if pkg, err := im.Import(path); err != nil || pkg.Scope().Len() == 0 {
			t.Fatalf("%s is empty or has an error: %v", path, err)
		}
	}
	return im
}

func loadAll(t *testing.T) *importer {
	return load(t, append(library.Importable(), "stride/runtime/exam")...)
}

func sameLayout(declared types.Type, native reflect.Type) bool {
	sizes := types.SizesFor("gc", runtime.GOARCH)
	if fields, ok := declared.Underlying().(*types.Struct); ok {
		for i, offset := range sizes.Offsetsof(slices.Collect(fields.Fields())) {
			if native.Kind() != reflect.Struct || i >= native.NumField() || native.Field(i).Offset != uintptr(offset) {
				return false
			}
		}
	}
	return sizes.Sizeof(declared) == int64(native.Size()) && types.Comparable(declared) == native.Comparable()
}

func TestNativeTypesAreLaidOutAsDeclared(t *testing.T) {
	count := 0
	for path, pkg := range loadAll(t).packages {
		for _, name := range pkg.Scope().Names() {
			if native := library.Type(path, name); native != nil {
				count++
				if !sameLayout(pkg.Scope().Lookup(name).Type(), native) {
					t.Errorf("%s.%s is not laid out as %v is", path, name, native)
				}
			}
		}
	}
	if count == 0 {
		t.Error("no type is native")
	}
}

func TestEveryBodilessFunctionIsNative(t *testing.T) {
	for _, function := range loadAll(t).bodiless {
		path, signature := function.Pkg().Path(), function.Signature()
		if !function.Exported() && library.Symbol(path, function.Name()) == nil {
			continue // the interpreter's own, which the conformance tests call
		}
		native := reflect.ValueOf(library.Symbol(path, function.Name()))
		if receiver := signature.Recv(); receiver != nil {
			named := receiver.Type()
			if pointer, ok := named.(*types.Pointer); ok {
				named = pointer.Elem()
			}
			native = reflect.New(library.Type(path, named.(*types.Named).Obj().Name())).MethodByName(function.Name())
		}
		if !native.IsValid() {
			t.Errorf("%s has no native function", function.FullName())
			continue
		}
		if !slices.EqualFunc(typesOf(signature.Params()), slices.Collect(native.Type().Ins()), sameLayout) ||
			!slices.EqualFunc(typesOf(signature.Results()), slices.Collect(native.Type().Outs()), sameLayout) {
			t.Errorf("%v is natively %v", function, native.Type())
		}
	}
}

func typesOf(tuple *types.Tuple) (list []types.Type) {
	for variable := range tuple.Variables() {
		list = append(list, variable.Type())
	}
	return list
}

func TestUnknownNames(t *testing.T) {
	for _, path := range []string{"os", "", ".", "container", "math/../fmt", "fmt/", "fmt/stub.go"} {
		if library.Files(path) != nil {
			t.Errorf("%q has files", path)
		}
	}
	if _, leftOut := library.LeftOut("time", "After"); !leftOut || library.Symbol("time", "After") != nil {
		t.Error("time.After is not left out")
	}
	if _, leftOut := library.LeftOut("time", "Aftr"); leftOut {
		t.Error("a misspelt name is said to be left out")
	}
}

func BenchmarkCheckUsualImports(b *testing.B) {
	for b.Loop() {
		load(b, "fmt", "math", "stride/runtime/par")
	}
}
