package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// change is a definition that a cell makes, and that Commit will bring into force.
type change struct {
	*definition // an earlier one, if that serves
	name        *ast.Ident
	syntax      ast.Node
	text        string      // of a function, type or constant; the same text changes nothing
	body        *types.Func // the function that calls of the definition are to reach
	mentions    set         // what the definition is to use
	step        int64       // the Progress from which a variable has its value
}

func mentions(roots ...ast.Node) map[string]bool {
	names := map[string]bool{}
	for _, root := range roots {
		for node := range ast.Preorder(root) {
			if id, ok := node.(*ast.Ident); ok {
				names[id.Name] = true
			}
		}
	}
	return names
}

// check runs the stages, and carries on past faults for an editor's sake.
func (c *Cell) check() error {
	if c.program {
		return c.checkProgram()
	}
	c.mentioned = mentions(c.declarations, c.statements)
	for _, stage := range []func() error{c.declareImports, c.checkDeclarations, c.checkStatements, c.checkBodies} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

// checkIn checks a file as the whole of the notebook's package, whose scope lies in outer.
//
// All cells share one types.Package, because go/types goes by its address to
// decide whose unexported fields a literal may set. Names cannot be taken out of
// a scope, so the package's is overwritten with an empty one.
func (c *Cell) checkIn(outer *types.Scope, file *ast.File, options checkOptions) error {
	pkg := c.session.notebook.pkg
	*pkg.Scope() = *types.NewScope(outer, token.NoPos, token.NoPos, "cell")
	faults, err := c.session.check(&checked{file, pkg, c.info}, options)
	if err == nil {
		c.faults, c.stages = append(c.faults, faults...), append(c.stages, *pkg.Scope())
	}
	return err
}

// stage checks declarations that see the names of the notebook and of the stages so far.
func (c *Cell) stage(decls []ast.Decl, options checkOptions) error {
	pkg, outer := c.session.notebook.pkg, types.NewScope(types.Universe, token.NoPos, token.NoPos, "notebook")
	names := c.mentioned
	if c.everyName {
		names = maps.Clone(names)
		for name := range c.session.notebook.names {
			names[name] = true
		}
		for name := range c.declared {
			names[name] = true
		}
	}
	for name := range names {
		d := c.lookup(name)
		if d == nil {
			continue
		}
		if imported, ok := d.object.(*types.PkgName); ok {
			outer.Insert(types.NewPkgName(imported.Pos(), pkg, name, imported.Imported()))
		} else {
			outer.Insert(d.object)
		}
	}
	file := &ast.File{Package: c.declarations.Package, Name: c.declarations.Name, Decls: decls,
		FileStart: c.src.file.Pos(0), FileEnd: c.src.file.Pos(c.src.file.Size())}
	return c.checkIn(outer, file, options)
}

func (c *Cell) lookup(name string) *definition {
	if change := c.declared[name]; change != nil {
		return change.definition
	}
	return c.session.notebook.names[name]
}

// declare records a change. Methods, and the names that Go does not declare, enter no scope.
func (c *Cell) declare(name *ast.Ident, syntax ast.Node, d *definition) *change {
	made := &change{definition: d, name: name, syntax: syntax}
	if isNamed(d.object) {
		if other := c.declared[name.Name]; other != nil {
			place, _ := c.session.Position(min(other.name.Pos(), name.Pos()))
			c.refuse(max(other.name.Pos(), name.Pos()), "%s redeclared in this cell\n\t%v: other declaration of %[1]s", name.Name, place)
		}
		c.declared[name.Name] = made
	}
	c.changes = append(c.changes, made)
	return made
}

func isNamed(object types.Object) bool {
	f, isFunc := object.(*types.Func)
	return object.Name() != "_" && (!isFunc || f.Name() != "init" && f.Signature().Recv() == nil)
}

func (c *Cell) declareImports() error {
	file := c.imports
	if c.program {
		file = c.declarations
	}
	for _, spec := range file.Imports {
		if !importable(importPath(spec)) {
			continue
		}
		pkg, err := c.session.Import(importPath(spec))
		if err != nil {
			return err
		}
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		objects := []types.Object{types.NewPkgName(spec.Pos(), nil, name, pkg)}
		if name == "." {
			objects = nil
			for _, member := range pkg.Scope().Names() {
				if token.IsExported(member) {
					objects = append(objects, pkg.Scope().Lookup(member))
				}
			}
		}
		for _, object := range objects {
			d := c.lookup(object.Name())
			if d == nil || d.imported != pkg {
				d = &definition{object: object, imported: pkg}
			} else if c.declared[object.Name()] != nil {
				continue
			}
			c.declare(&ast.Ident{NamePos: spec.Pos(), Name: object.Name()}, spec, d)
		}
	}
	return nil
}

// declaredBy lists the names that a declaration gives, a method's included.
func declaredBy(decl ast.Node) []*ast.Ident {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{decl.Name}
	case *ast.TypeSpec:
		return []*ast.Ident{decl.Name}
	case *ast.ValueSpec:
		return decl.Names
	case *ast.GenDecl:
		var names []*ast.Ident
		for _, spec := range decl.Specs {
			names = append(names, declaredBy(spec)...)
		}
		return names
	}
	return nil
}

func isMethod(decl ast.Node) bool {
	f, ok := decl.(*ast.FuncDecl)
	return ok && f.Recv != nil
}

// checkDeclarations is the first stage.
func (c *Cell) checkDeclarations() error {
	kept := c.unchanged()
	for _, decl := range c.declarations.Decls {
		for _, name := range declaredBy(decl) {
			if kept[decl] && name.Name != "_" {
				d := c.session.notebook.names[name.Name]
				c.declare(name, decl, d).text = d.text
			}
		}
	}
	decls := slices.DeleteFunc(slices.Clone(c.declarations.Decls), func(decl ast.Decl) bool { return kept[decl] })
	if err := c.stage(decls, checkOptions{signaturesOnly: true}); err != nil {
		return err
	}
	for _, decl := range decls {
		text := c.tokens(c.outline(decl)...)
		for _, name := range declaredBy(decl) {
			if object := c.info.Defs[name]; object != nil && object.Type() != nil {
				made := c.declare(name, decl, &definition{object: object})
				made.text = text
				if f, ok := object.(*types.Func); ok {
					c.redefine(made, f)
				}
			}
		}
	}
	return nil
}

// topLevel yields the names that a statement may declare in the scope that holds it.
func topLevel(statement ast.Stmt) []*ast.Ident {
	var names []*ast.Ident
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		return topLevel(statement.Stmt)
	case *ast.DeclStmt:
		if decl, ok := statement.Decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			return declaredBy(decl)
		}
	case *ast.AssignStmt:
		for _, target := range statement.Lhs {
			if name, ok := target.(*ast.Ident); ok && statement.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	}
	return names
}

// checkStatements is the second stage. A variable takes over the storage of an earlier one of its name and type.
func (c *Cell) checkStatements() error {
	body := c.body()
	if body == nil {
		return nil
	}
	statements := body.Body.List
	variables := map[token.Pos]bool{}
	for _, statement := range statements {
		for _, name := range topLevel(statement) {
			variables[name.Pos()] = true
		}
	}
	c.findLast(statements)
	err := c.stage([]ast.Decl{body}, checkOptions{excused: func(e types.Error) bool {
		return variables[e.Pos] && strings.HasPrefix(e.Msg, "declared and not used") ||
			c.last != nil && e.Pos >= c.last.Pos() && e.Pos <= ast.Unparen(c.last).Pos() && strings.HasSuffix(e.Msg, " is not used")
	}})
	if err != nil {
		return err
	}
	c.steps = int64(len(statements))
	for i, statement := range statements {
		for _, name := range topLevel(statement) {
			local := c.info.Defs[name]
			if local == nil || local.Type() == nil || name.Name == "_" {
				continue
			}
			d := c.session.notebook.names[name.Name]
			if d == nil || !d.isVariable() || !types.Identical(d.object.Type(), local.Type()) {
				d = &definition{object: types.NewVar(name.Pos(), c.pkg, name.Name, local.Type())}
			}
			c.standsFor[local] = d.object
			c.declare(name, statement, d).step = int64(i + 1)
		}
	}
	return nil
}

func (c *Cell) functions() []ast.Decl {
	return slices.DeleteFunc(slices.Clone(c.declarations.Decls), func(decl ast.Decl) bool {
		_, ok := decl.(*ast.FuncDecl)
		return !ok
	})
}

// checkBodies is the third stage. It declares each function afresh, and settles which of the two objects counts.
func (c *Cell) checkBodies() error {
	if err := c.stage(c.functions(), checkOptions{}); err != nil {
		return err
	}
	for _, made := range c.changes {
		_, isFunction := made.syntax.(*ast.FuncDecl)
		body, isChecked := c.info.Defs[made.name].(*types.Func)
		if !isFunction || !isChecked {
			continue
		}
		if made.isNew() {
			// Types and statements already point at the first object, so it becomes the second.
			first := made.object.(*types.Func)
			*first = *body
			c.info.Defs[made.name], made.body = first, first
		} else {
			made.body = body
		}
		c.standsFor[body] = made.object
	}
	return nil
}

// checkProgram checks a whole program, which sees nothing of earlier cells, as a file.
func (c *Cell) checkProgram() error {
	if err := c.checkIn(types.Universe, c.declarations, checkOptions{unusedImports: !c.isFile}); err != nil || c.isFile {
		return err
	}
	for _, decl := range c.declarations.Decls {
		for _, name := range declaredBy(decl) {
			if object := c.info.Defs[name]; object != nil && object.Type() != nil {
				c.declare(name, decl, &definition{object: object})
			}
		}
	}
	return c.declareImports()
}
