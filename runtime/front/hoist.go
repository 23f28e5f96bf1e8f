package front

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// hoist rewrites the checked statements so that they assign to global
// variables, and note their progress after each one that declares any.
func (c *Cell) hoist(progress *types.Var) {
	body := c.body().Body
	var list []ast.Stmt
	for i, statement := range body.List {
		last := i == len(body.List)-1
		declares := len(topLevel(statement)) > 0
		if last && c.last != nil {
			statement = c.keepLast(statement)
		}
		list = append(list, c.assignGlobals(statement))
		if declares || last {
			step := &ast.BasicLit{Kind: token.INT}
			c.info.Types[step] = types.TypeAndValue{Type: progress.Type(), Value: constant.MakeInt64(int64(i + 1))}
			list = append(list, assign([]ast.Expr{use(c.info, progress)}, step))
		}
	}
	body.List = list
}

func (c *Cell) assignGlobals(statement ast.Stmt) ast.Stmt {
	if labeled, ok := statement.(*ast.LabeledStmt); ok {
		labeled.Stmt = c.assignGlobals(labeled.Stmt)
		return labeled
	}
	names := topLevel(statement)
	for _, name := range names {
		if local := c.info.Defs[name]; local != nil {
			c.info.Uses[name] = local
			delete(c.info.Defs, name)
		}
	}
	if len(names) == 0 {
		return statement
	}
	if define, ok := statement.(*ast.AssignStmt); ok {
		define.Tok = token.ASSIGN
		return define
	}
	block := &ast.BlockStmt{Lbrace: statement.Pos(), Rbrace: statement.End() - 1}
	for _, spec := range statement.(*ast.DeclStmt).Decl.(*ast.GenDecl).Specs {
		spec := spec.(*ast.ValueSpec)
		var targets []ast.Expr
		values := spec.Values
		for _, name := range spec.Names {
			targets = append(targets, name)
			if spec.Values == nil {
				// To go/ssa, nil is the zero of whatever type it is given.
				zero := use(c.info, types.Universe.Lookup("nil"))
				c.info.Types[zero] = types.TypeAndValue{Type: c.info.TypeOf(spec.Type)}
				values = append(values, zero)
			}
		}
		block.List = append(block.List, assign(targets, values...))
	}
	return block
}

func assign(targets []ast.Expr, values ...ast.Expr) *ast.AssignStmt {
	return &ast.AssignStmt{Lhs: targets, TokPos: values[0].Pos(), Tok: token.ASSIGN, Rhs: values}
}

// use makes an identifier that refers to an object.
func use(info *types.Info, object types.Object) *ast.Ident {
	id := &ast.Ident{NamePos: object.Pos(), Name: object.Name()}
	info.Uses[id], info.Types[id] = object, types.TypeAndValue{Type: object.Type()}
	return id
}

// globals declares the variables that the cell brings.
func (c *Cell) globals(progress *types.Var) ast.Decl {
	spec := &ast.ValueSpec{}
	declare := func(variable types.Object) {
		name := ast.NewIdent(variable.Name())
		c.info.Defs[name], spec.Names = variable, append(spec.Names, name)
	}
	declare(progress)
	for _, value := range c.values {
		declare(value)
	}
	for _, made := range c.changes {
		if made.isVariable() && made.isNew() {
			declare(made.object)
		}
	}
	return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}
}

// adopt makes a function that was checked for its body the cell's own, under a name that no learner can write.
func (c *Cell) adopt(decl *ast.FuncDecl, name string) *types.Func {
	f := types.NewFunc(decl.Name.Pos(), c.pkg, name, c.info.Defs[decl.Name].(*types.Func).Signature())
	c.info.Defs[decl.Name] = f
	return f
}

// rehome moves the cell's functions and variables to a package of its own, by which go/ssa finds them.
func (c *Cell) rehome() {
	for _, made := range c.changes {
		switch object := c.info.Defs[made.name].(type) {
		case *types.Func:
			*object = *types.NewFunc(object.Pos(), c.pkg, object.Name(), object.Signature())
		case *types.Var:
			*object = *types.NewVar(object.Pos(), c.pkg, object.Name(), object.Type())
		}
	}
}

// resolve points each identifier at the object that stands for its own, and has the imported packages initialised.
func (c *Cell) resolve() {
	imports := map[*types.Package]bool{}
	for id, object := range c.info.Uses {
		if other := c.standsFor[object]; other != nil {
			c.info.Uses[id] = other
		} else if pkg := object.Pkg(); pkg != nil && pkg.Path() != "main" {
			imports[pkg] = true
		}
	}
	c.pkg.SetImports(slices.SortedFunc(maps.Keys(imports), func(a, b *types.Package) int { return cmp.Compare(a.Path(), b.Path()) }))
}
