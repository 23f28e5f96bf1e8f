package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// orderLikeGC settles what Go leaves open in x + f(), where f changes x.
//
// go/ssa evaluates from left to right. gc first evaluates a statement's calls,
// and a few things like them, into temporaries, and reads variables last. So a
// statement that reads a variable before a call is given those temporaries.
// The first two clauses of a for statement, case lists, the right side of && and ||, and
// package-level initialisers keep go/ssa's order.
func orderLikeGC(file *ast.File, info *types.Info) {
	var results []*types.Tuple // of the enclosing functions
	astutil.Apply(file, func(c *astutil.Cursor) bool {
		switch node := c.Node().(type) {
		case *ast.FuncDecl:
			results = append(results, info.Defs[node.Name].Type().(*types.Signature).Results())
		case *ast.FuncLit:
			results = append(results, info.TypeOf(node).(*types.Signature).Results())
		}
		return true
	}, func(c *astutil.Cursor) bool {
		o := ordering{info: info}
		switch node := c.Node().(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			results = results[:len(results)-1]
		case *ast.IfStmt:
			o.visit(&node.Cond, nil)
			node.Init = o.after(node.Init)
		case *ast.SwitchStmt:
			o.visit(&node.Tag, nil)
			node.Init = o.after(node.Init)
		case ast.Stmt:
			// go/ssa looks into these two, for the variables that they declare.
			if _, inLoop := c.Parent().(*ast.ForStmt); inLoop && c.Name() == "Init" || c.Name() == "Assign" {
				break
			}
			o.statement(node, results[len(results)-1])
			if block, ok := o.after(nil).(*ast.BlockStmt); ok {
				block.List = append(block.List, node) // go/ssa has no scopes, so the block hides nothing
				c.Replace(block)
			}
		}
		return true
	})
}

// ordering walks the operands of one statement.
type ordering struct {
	info    *types.Info
	early   []*ast.Expr     // what gc puts in temporaries, in order
	spread  *ast.AssignStmt // whose right side is one call with several results
	pending bool            // a variable to the left has yet to be read
	differs bool
}

// after returns a statement that runs first, if it is not nil, and then fills any temporaries.
func (o *ordering) after(first ast.Stmt) ast.Stmt {
	if !o.differs {
		return first
	}
	block := &ast.BlockStmt{}
	if first != nil {
		block.List = append(block.List, first)
	}
	for _, operand := range o.early {
		*operand = o.save(block, *operand)[0]
	}
	if o.spread != nil {
		o.spread.Rhs = o.save(block, o.spread.Rhs[0])
	}
	return block
}

// save adds to a block the evaluation of an expression, and returns a temporary for each of its values.
func (o *ordering) save(block *ast.BlockStmt, expr ast.Expr) (temporaries []ast.Expr) {
	define := &ast.AssignStmt{Tok: token.DEFINE, Rhs: []ast.Expr{expr}}
	for _, t := range valuesOf(o.info.TypeOf(expr)) {
		temporary, name := types.NewVar(expr.Pos(), nil, "operand", t), ast.NewIdent("operand")
		o.info.Defs[name] = temporary
		define.Lhs, temporaries = append(define.Lhs, name), append(temporaries, use(o.info, temporary))
	}
	block.List = append(block.List, define)
	return temporaries
}

// valuesOf gives the types of the variables that could hold the values of an expression of type t.
func valuesOf(t types.Type) []types.Type {
	if kind, inner := components(t); kind == "tuple" {
		return inner
	}
	return []types.Type{types.Default(t)}
}

func (o *ordering) statement(statement ast.Stmt, results *types.Tuple) {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		o.operands(ast.Unparen(statement.X))
	case *ast.DeferStmt:
		o.operands(statement.Call)
	case *ast.IncDecStmt:
		o.visit(&statement.X, nil)
	case *ast.ReturnStmt:
		for i := range statement.Results {
			o.visit(&statement.Results[i], results.At(i).Type())
		}
	case *ast.AssignStmt:
		for i, target := range statement.Lhs {
			if _, isName := target.(*ast.Ident); !isName {
				o.visit(&statement.Lhs[i], nil)
			}
		}
		if _, isCall := ast.Unparen(statement.Rhs[0]).(*ast.CallExpr); isCall && o.pending && len(statement.Lhs) > len(statement.Rhs) {
			o.spread, o.differs = statement, true
		}
		for i := range statement.Rhs {
			o.visit(&statement.Rhs[i], o.info.TypeOf(statement.Lhs[i]))
		}
	case *ast.DeclStmt:
		if decl := statement.Decl.(*ast.GenDecl); decl.Tok == token.VAR && len(decl.Specs) == 1 {
			spec := decl.Specs[0].(*ast.ValueSpec)
			for i := range spec.Values {
				o.visit(&spec.Values[i], o.info.TypeOf(spec.Names[i]))
			}
		}
	}
}

// visit walks an operand that is to be converted to the wanted type, if that is known.
func (o *ordering) visit(operand *ast.Expr, wanted types.Type) {
	expr, before := *operand, o.pending
	value := o.info.Types[expr]
	if expr == nil || value.Value != nil || value.IsType() || value.IsNil() {
		return
	}
	o.operands(expr)
	if _, isTuple := value.Type.(*types.Tuple); isTuple || value.Type == nil {
		return
	}
	isEarly, isCall := o.classify(expr)
	if isEarly || wanted != nil && types.IsInterface(wanted) && !value.Addressable() && passedByAddress(value.Type) {
		o.early, o.pending = append(o.early, operand), before
		o.differs = o.differs || isCall && before
	}
}

func (o *ordering) operands(expr ast.Expr) {
	visit := func(operands ...*ast.Expr) {
		for _, operand := range operands {
			o.visit(operand, nil)
		}
	}
	switch expr := expr.(type) {
	case *ast.Ident:
		_, isVariable := o.info.Uses[expr].(*types.Var)
		o.pending = o.pending || isVariable
	case *ast.ParenExpr:
		visit(&expr.X)
	case *ast.StarExpr:
		visit(&expr.X)
	case *ast.UnaryExpr:
		visit(&expr.X) // go/ssa takes the address of a temporary as it would that of the literal in it
	case *ast.SelectorExpr:
		visit(&expr.X)
	case *ast.TypeAssertExpr:
		visit(&expr.X)
	case *ast.IndexExpr:
		visit(&expr.X, &expr.Index)
	case *ast.SliceExpr:
		visit(&expr.X, &expr.Low, &expr.High, &expr.Max)
	case *ast.BinaryExpr:
		if visit(&expr.X); expr.Op != token.LAND && expr.Op != token.LOR {
			visit(&expr.Y)
		}
	case *ast.CallExpr:
		visit(&expr.Fun)
		for i := range expr.Args {
			o.visit(&expr.Args[i], o.parameter(expr, i))
		}
	case *ast.CompositeLit:
		o.elements(expr)
	}
}

// elements walks a literal of a struct, an array or a slice. Any other is evaluated whole, in its turn.
func (o *ordering) elements(literal *ast.CompositeLit) {
	if !o.isPlain(literal) {
		return
	}
	kind, inner := components(o.info.TypeOf(literal).Underlying())
	for i := range literal.Elts {
		element, wanted := &literal.Elts[i], inner[min(i, len(inner)-1)]
		if pair, ok := (*element).(*ast.KeyValueExpr); ok {
			if element = &pair.Value; kind == "struct" {
				wanted = o.info.TypeOf(pair.Key)
			}
		}
		o.visit(element, wanted)
	}
}

func (o *ordering) isPlain(literal *ast.CompositeLit) bool {
	switch o.info.TypeOf(literal).Underlying().(type) {
	case *types.Struct, *types.Array, *types.Slice:
		return true
	}
	return false
}

// parameter is the type that a call's argument must take, or nil.
func (o *ordering) parameter(call *ast.CallExpr, i int) types.Type {
	signature, ok := o.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if o.info.Types[call.Fun].IsType() {
		return o.info.TypeOf(call.Fun)
	} else if !ok || signature.Params().Len() == 0 {
		return nil
	}
	last := signature.Params().Len() - 1
	t := signature.Params().At(min(i, last)).Type()
	if slice, ok := t.(*types.Slice); ok && i >= last && signature.Variadic() && !call.Ellipsis.IsValid() {
		return slice.Elem()
	}
	return t
}

// classify says whether gc evaluates an expression in its turn, and whether that may change a variable.
func (o *ordering) classify(expr ast.Expr) (isEarly, isCall bool) {
	switch expr := expr.(type) {
	case *ast.CallExpr:
		if o.info.Types[expr.Fun].IsType() {
			_, toSlice := o.info.TypeOf(expr).Underlying().(*types.Slice)
			_, fromString := o.info.TypeOf(expr.Args[0]).Underlying().(*types.Basic)
			return toSlice && fromString, false
		}
		builtin, isBuiltin := typeutil.Callee(o.info, expr).(*types.Builtin)
		return true, !isBuiltin || builtin.Name() == "copy" || builtin.Name() == "append"
	case *ast.BinaryExpr:
		logical := expr.Op == token.LAND || expr.Op == token.LOR
		return logical, logical
	case *ast.CompositeLit:
		return !o.isPlain(expr), !o.isPlain(expr)
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return true, false
	}
	return false, false
}

// passedByAddress reports whether gc needs the address of a value to put it in an interface, and so copies one that has none.
func passedByAddress(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsComplex) != 0 || t.Kind() == types.Int8 || t.Kind() == types.Uint8
	case *types.Slice, *types.Interface:
		return false
	case *types.Struct:
		return t.NumFields() != 1 || passedByAddress(t.Field(0).Type())
	case *types.Array:
		return t.Len() != 1 || passedByAddress(t.Elem())
	}
	return true
}
