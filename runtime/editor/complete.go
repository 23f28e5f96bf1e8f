package editor

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"stride/runtime/front"
	"stride/runtime/library"
	"stride/runtime/protocol"
)

const maxCompletions = 500

// complete lists what may replace the text that has been typed before the cursor, nearest scope first.
func (c *cursor) complete() (symbols []protocol.Symbol, typed string) {
	typed = lastWord(c.before)
	switch {
	case c.inside == token.STRING && innermost(c, func(*ast.ImportSpec) bool { return true }) != nil:
		typed = string(c.before[bytes.LastIndexAny(c.before, "\"`")+1:])
		for _, path := range library.Importable() {
			symbols = append(symbols, protocol.Symbol{Name: path, Kind: "package"})
		}
	case c.inside != token.ILLEGAL, strings.IndexFunc(typed, unicode.IsDigit) == 0:
	case bytes.HasSuffix(bytes.TrimSpace(c.before[:len(c.before)-len(typed)]), []byte(".")):
		if selector := innermost(c, func(s *ast.SelectorExpr) bool { return s.Sel.Pos() <= c.pos }); selector != nil {
			symbols = c.describeAll(c.members(selector.X))
		}
	default:
		symbols = append(c.describeAll(append(c.literalFields(), c.inScope()...)), c.otherWords()...)
	}

	seen := map[string]bool{"_": true}
	symbols = slices.DeleteFunc(symbols, func(s protocol.Symbol) bool {
		hidden := seen[s.Name]
		seen[s.Name] = true
		return hidden || !strings.HasPrefix(strings.ToLower(s.Name), strings.ToLower(typed))
	})
	return symbols[:min(len(symbols), maxCompletions)], typed
}

func (c *cursor) describeAll(objects []types.Object) []protocol.Symbol {
	var symbols []protocol.Symbol
	for _, object := range objects {
		if object.Exported() || object.Pkg() == nil || object.Pkg().Path() == "main" {
			symbols = append(symbols, *c.describe(object))
		}
	}
	return symbols
}

func (c *cursor) inScope() []types.Object {
	var objects []types.Object
	innermost := c.Scope(c.pos)
	for scope := innermost; scope != nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); c.isVisible(object, scope) && name != "close" {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// isVisible is false for a local name before its declaration has ended, and for the name being declared.
func (c *cursor) isVisible(object types.Object, scope *types.Scope) bool {
	if object.Pos() <= c.pos && c.pos <= object.Pos()+token.Pos(len(object.Name())) {
		return false
	}
	if scope.Parent() == types.Universe {
		return true // it may be an earlier cell's
	}
	found, _ := scope.LookupParent(object.Name(), c.pos-1)
	return found == scope
}

// otherWords lists the packages that could be imported, and the keywords.
func (c *cursor) otherWords() []protocol.Symbol {
	var symbols []protocol.Symbol
	for _, path := range library.Importable() {
		symbols = append(symbols, protocol.Symbol{
			Name: front.PackageName(path), Kind: "package", Declaration: `import "` + path + `"`, Doc: "Not imported yet.",
		})
	}
	for keyword := token.BREAK; keyword.IsKeyword(); keyword++ {
		if keyword != token.GO && keyword != token.CHAN && keyword != token.SELECT {
			symbols = append(symbols, protocol.Symbol{Name: keyword.String(), Kind: "keyword"})
		}
	}
	return symbols
}

// packageOf is the package that an expression names, even if it has not been imported.
func (c *cursor) packageOf(expr ast.Expr) *types.Package {
	id, ok := expr.(*ast.Ident)
	if !ok {
		return nil
	}
	switch object := c.objectOf(id).(type) {
	case *types.PkgName:
		return object.Imported()
	case nil:
		for _, path := range library.Importable() {
			if front.PackageName(path) == id.Name {
				pkg, _ := c.Import(path) // without it there is only less to offer
				return pkg
			}
		}
	}
	return nil
}

// members lists what may follow an expression and a dot.
func (c *cursor) members(expr ast.Expr) []types.Object {
	var objects []types.Object
	if pkg := c.packageOf(expr); pkg != nil {
		for _, name := range pkg.Scope().Names() {
			objects = append(objects, pkg.Scope().Lookup(name))
		}
		return objects
	}
	t := c.Info.TypeOf(expr)
	if id, ok := expr.(*ast.Ident); ok && t == nil && c.objectOf(id) != nil {
		t = c.objectOf(id).Type()
	}
	if t == nil {
		return nil
	}
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		objects = append(objects, method.Obj())
	}
	if !c.Info.Types[expr].IsType() {
		for _, field := range fields(t, map[types.Type]bool{}) {
			if found, _, _ := types.LookupFieldOrMethod(t, true, c.Package(), field.Name()); found == field {
				objects = append(objects, field)
			}
		}
	}
	slices.SortFunc(objects, func(a, b types.Object) int { return cmp.Compare(a.Name(), b.Name()) })
	return objects
}

// fields lists those of a struct, or of the struct pointed at, and of all that it embeds.
func fields(t types.Type, seen map[types.Type]bool) []types.Object {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	structure, ok := t.Underlying().(*types.Struct)
	if !ok || seen[structure] {
		return nil
	}
	seen[structure] = true
	var objects []types.Object
	for field := range structure.Fields() {
		if objects = append(objects, field); field.Embedded() {
			objects = append(objects, fields(field.Type(), seen)...)
		}
	}
	return objects
}

// literalFields lists a struct's fields, if the cursor is where a literal of it may have a key.
func (c *cursor) literalFields() []types.Object {
	literal := innermost(c, func(l *ast.CompositeLit) bool { return l.Lbrace < c.pos && c.pos <= l.Rbrace })
	if literal == nil || c.Info.TypeOf(literal) == nil {
		return nil
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && pair.Colon < c.pos && c.pos <= pair.End() {
			return nil
		}
	}
	var objects []types.Object
	if structure, ok := c.Info.TypeOf(literal).Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			objects = append(objects, field)
		}
	}
	return objects
}
