package front

import (
	"go/ast"
	"go/token"
	"slices"
)

const (
	// maxParts bounds a type when it is written out in full, as go/types and go/ssa walk it.
	maxParts       = 50_000
	maxTotalParts  = 10 * maxParts // of all the structs
	maxStringBytes = 4 << 20

	tooManyParts = "this type is too complex: written out in full, it has too many parts; use an array or a slice for what repeats"
)

// growth measures, from syntax alone, the constants and types that double from
// one declaration to the next, on which go/types would never finish. It knows
// nothing of scopes, so a name weighs as much as its heaviest declaration.
type growth struct {
	constants map[string][]ast.Expr
	types     map[string][]*ast.TypeSpec
	lengths   map[string]float64
	weights   map[*ast.TypeSpec]weight
}

// weight is the number of parts of a type: fixed ones, and copies of its type arguments.
type weight struct{ fixed, copies float64 }

func (s *Session) checkGrowth(file *ast.File) Rejection {
	g := growth{map[string][]ast.Expr{}, map[string][]*ast.TypeSpec{}, map[string]float64{}, map[*ast.TypeSpec]weight{}}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			g.types[node.Name.Name] = append(g.types[node.Name.Name], node)
		case *ast.GenDecl:
			g.addConstants(node)
		}
	}
	var faults Rejection
	total := 0.0
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if faults != nil {
			return false
		}
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if outer, ok := stack[len(stack)-1].(*ast.BinaryExpr); (!ok || outer.Op != token.ADD) && g.length(node) > maxStringBytes {
				faults = Rejection{s.diagnose(node.Pos(), "this constant is too large: the limit is %d bytes; build it with strings.Repeat", maxStringBytes)}
			}
		case *ast.StructType, *ast.InterfaceType, *ast.IndexExpr, *ast.IndexListExpr, *ast.FuncType, *ast.MapType:
			parts := g.weigh(node.(ast.Expr), nil, true).fixed
			if _, isStruct := node.(*ast.StructType); isStruct {
				total += parts
			}
			if parts > maxParts || total > maxTotalParts {
				faults = Rejection{s.diagnose(node.Pos(), tooManyParts)}
			}
		}
		return true
	})
	return faults
}

func (g growth) addConstants(decl *ast.GenDecl) {
	if decl.Tok != token.CONST {
		return
	}
	var values []ast.Expr
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if spec.Values != nil {
			values = spec.Values
		}
		for i, name := range spec.Names[:min(len(spec.Names), len(values))] {
			g.constants[name.Name] = append(g.constants[name.Name], values[i])
		}
	}
}

// length bounds the bytes of a constant string.
func (g growth) length(expr ast.Expr) float64 {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if expr.Kind == token.STRING {
			return float64(len(expr.Value))
		}
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return g.length(expr.X) + g.length(expr.Y)
		}
	case *ast.CallExpr:
		if name, ok := expr.Fun.(*ast.Ident); ok && name.Name != "len" && len(expr.Args) > 0 {
			return max(4, g.length(expr.Args[0])) // a conversion, perhaps of a rune
		}
	case *ast.Ident:
		if _, known := g.lengths[expr.Name]; !known {
			g.lengths[expr.Name] = 0
			for _, value := range g.constants[expr.Name] {
				g.lengths[expr.Name] = max(g.lengths[expr.Name], g.length(value))
			}
		}
		return g.lengths[expr.Name]
	}
	return 0
}

// weigh counts the parts of a type inside the declaration within. A defined
// type is opened only where it is inline, and not behind a pointer or the like.
func (g growth) weigh(expr ast.Expr, within *ast.TypeSpec, inline bool) weight {
	total := weight{fixed: 1}
	add := func(part ast.Expr, inline bool) {
		w := g.weigh(part, within, inline)
		total = weight{total.fixed + w.fixed, total.copies + w.copies}
	}
	addFields := func(fields *ast.FieldList, inline bool) {
		if fields == nil {
			return
		}
		for _, field := range fields.List {
			w, n := g.weigh(field.Type, within, inline), float64(max(1, len(field.Names)))
			total = weight{total.fixed + n*w.fixed, total.copies + n*w.copies}
		}
	}
	instantiate := func(generic ast.Expr, arguments ...ast.Expr) {
		name, ok := generic.(*ast.Ident)
		if !ok {
			return
		}
		outer := g.named(name.Name, inline)
		total.fixed = outer.fixed
		for _, argument := range arguments {
			w, copies := g.weigh(argument, within, inline), max(1, outer.copies/float64(len(arguments)))
			total = weight{total.fixed + copies*w.fixed, total.copies + copies*w.copies}
		}
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if isTypeParam(within, expr.Name) {
			return weight{copies: 1}
		}
		total.fixed = g.named(expr.Name, inline).fixed
	case *ast.StructType:
		addFields(expr.Fields, inline)
	case *ast.InterfaceType:
		addFields(expr.Methods, inline)
	case *ast.FuncType:
		addFields(expr.Params, false)
		addFields(expr.Results, false)
	case *ast.ArrayType:
		add(expr.Elt, inline && expr.Len != nil)
	case *ast.StarExpr:
		add(expr.X, false)
	case *ast.MapType:
		add(expr.Key, false)
		add(expr.Value, false)
	case *ast.IndexExpr:
		instantiate(expr.X, expr.Index)
	case *ast.IndexListExpr:
		instantiate(expr.X, expr.Indices...)
	}
	return total
}

func (g growth) named(name string, inline bool) weight {
	heaviest := weight{fixed: 1}
	for _, spec := range g.types[name] {
		if !inline && !spec.Assign.IsValid() {
			continue
		}
		if _, known := g.weights[spec]; !known {
			g.weights[spec] = weight{fixed: 1} // a cycle is for go/types to judge
			g.weights[spec] = g.weigh(spec.Type, spec, true)
		}
		heaviest = weight{max(heaviest.fixed, g.weights[spec].fixed), max(heaviest.copies, g.weights[spec].copies)}
	}
	return heaviest
}

func isTypeParam(spec *ast.TypeSpec, name string) bool {
	return spec != nil && spec.TypeParams != nil && slices.ContainsFunc(spec.TypeParams.List, func(field *ast.Field) bool {
		return slices.ContainsFunc(field.Names, func(id *ast.Ident) bool { return id.Name == name })
	})
}
