package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// receiverName is the name of the type to which a method belongs, as it is written.
func receiverName(method *ast.FuncDecl) string {
	for _, field := range method.Recv.List {
		for node := range ast.Preorder(field.Type) {
			if id, ok := node.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}

// methodsOf lists the cell's methods of the types that a declaration names.
func (c *Cell) methodsOf(decl ast.Decl) []*ast.FuncDecl {
	if general, ok := decl.(*ast.GenDecl); !ok || general.Tok != token.TYPE {
		return nil
	}
	if c.methods == nil {
		c.methods = map[string][]*ast.FuncDecl{}
		for _, other := range c.declarations.Decls {
			if method, ok := other.(*ast.FuncDecl); ok && isMethod(method) {
				c.methods[receiverName(method)] = append(c.methods[receiverName(method)], method)
			}
		}
	}
	var methods []*ast.FuncDecl
	for _, name := range declaredBy(decl) {
		methods = append(methods, c.methods[name.Name]...)
	}
	return methods
}

// outline is a type or constant declaration with the signatures of its methods.
func (c *Cell) outline(decl ast.Decl) []ast.Node {
	nodes := []ast.Node{decl}
	for _, method := range c.methodsOf(decl) {
		nodes = append(nodes, &ast.FuncDecl{Recv: method.Recv, Name: method.Name, Type: method.Type})
	}
	return nodes
}

// tokens is the text of some nodes, without comments or layout.
func (c *Cell) tokens(nodes ...ast.Node) string {
	var text strings.Builder
	for _, node := range nodes {
		for l := range Lexemes(c.text(node)) {
			if l.Kind != token.COMMENT {
				text.WriteString(l.Kind.String() + " " + l.Literal + "\x00")
			}
		}
	}
	return text.String()
}

// unchanged finds the declarations of types and constants that only repeat the
// notebook's, so that running a cell again leaves its types as they were.
func (c *Cell) unchanged() map[ast.Decl]bool {
	kept := map[ast.Decl]map[string]*definition{}
	replaced := map[string]bool{}
	replace := func(decl ast.Decl) {
		delete(kept, decl)
		for _, name := range declaredBy(decl) {
			replaced[name.Name] = replaced[name.Name] || !isMethod(decl)
		}
	}
	for _, decl := range c.declarations.Decls {
		if earlier := c.repeated(decl); earlier != nil {
			kept[decl] = earlier.meanings
		} else {
			replace(decl)
		}
	}
	for before := -1; before != len(kept); {
		before = len(kept)
		for decl, names := range kept {
			for name := range names {
				if replaced[name] {
					replace(decl)
				}
			}
		}
	}
	unchanged := map[ast.Decl]bool{}
	for decl := range kept {
		unchanged[decl] = true
	}
	return unchanged
}

// repeated returns a definition whose declaration read as decl does, in names that still mean the same, or nil.
func (c *Cell) repeated(decl ast.Decl) *definition {
	names := slices.DeleteFunc(declaredBy(decl), func(name *ast.Ident) bool { return name.Name == "_" })
	if _, ok := decl.(*ast.GenDecl); !ok || len(names) == 0 {
		return nil
	}
	text := c.tokens(c.outline(decl)...)
	for _, name := range names {
		d := c.session.notebook.names[name.Name]
		if d == nil || d.text != text || d.extended {
			return nil
		}
		// The methods of a generic type cannot be given new bodies.
		if named, ok := d.object.Type().(*types.Named); ok && named.TypeParams().Len() > 0 && named.NumMethods() > 0 {
			return nil
		}
	}
	earlier := c.session.notebook.names[names[0].Name]
	for name, meant := range earlier.meanings {
		if c.lookup(name) != meant {
			return nil
		}
	}
	return earlier
}

// redefine lets an earlier function or method of the same signature stand for a new one, which takes its calls.
func (c *Cell) redefine(made *change, f *types.Func) {
	earlier := c.session.notebook.names[f.Name()]
	if isMethod(made.syntax) {
		earlier = c.attach(made, f)
	} else if !isNamed(f) {
		return
	}
	if earlier == nil || earlier.imported != nil {
		return
	}
	if old, ok := earlier.object.(*types.Func); ok && old.Signature().TypeParams().Len() == 0 && types.Identical(old.Type(), f.Type()) {
		made.definition = earlier
	}
}

// attach adds a method to an earlier cell's type, or returns the method that it is to replace.
func (c *Cell) attach(made *change, method *types.Func) *definition {
	receiver, named := method.Signature().Recv(), receiverType(method)
	if named == nil || method.Name() == "_" {
		return nil
	}
	owner := c.session.notebook.objects[named.Obj()]
	if _, isPointer := named.Underlying().(*types.Pointer); owner == nil || isPointer || types.IsInterface(named) {
		return nil // go/types has attached it, or objected
	}
	refuse := func(format string, args ...any) *definition {
		c.refuse(made.name.Pos(), format, args...)
		return nil
	}
	name := named.Obj().Name()
	if named.TypeParams().Len() > 0 {
		return refuse("%s is generic, so its methods must be in the cell that declares it (%s)", name, owner.cell)
	}
	if slices.ContainsFunc(c.changes, func(other *change) bool {
		f, ok := other.object.(*types.Func)
		return ok && other != made && f.Name() == method.Name() && receiverType(f) == named
	}) {
		return refuse("method %s.%s already declared in this cell", name, method.Name())
	}
	if declared := c.declared[name]; declared == nil || declared.definition != owner {
		c.undo, owner.extended = append(c.undo, snapshot(&owner.extended)), true
	}

	found, path, _ := types.LookupFieldOrMethod(named, true, method.Pkg(), method.Name())
	old, isOldMethod := found.(*types.Func)
	switch {
	case len(path) != 1:
		c.undo = append(c.undo, snapshot(named))
		named.AddMethod(method)
		return nil
	case !isOldMethod:
		return refuse("field and method with the same name %s", method.Name())
	case !types.Identical(old.Type(), method.Type()) || !types.Identical(old.Signature().Recv().Type(), receiver.Type()):
		return refuse("%s already has the method %s; to change its signature or receiver, move it to the cell that declares %[1]s (%[3]s)",
			name, Describe(old), owner.cell)
	}
	return c.session.notebook.objects[old]
}

// snapshot returns a function that puts *p back as it is now.
func snapshot[T any](p *T) (restore func()) {
	saved := *p
	return func() { *p = saved }
}
