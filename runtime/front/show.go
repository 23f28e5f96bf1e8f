package front

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"stride/runtime/protocol"
)

const (
	maxElements     = 100
	maxDisplayBytes = 16 << 10
)

// findLast notes a last expression. Unless it is a call, which may have any
// number of results, it becomes an assignment, which gives it its default type.
func (c *Cell) findLast(statements []ast.Stmt) {
	if len(statements) == 0 {
		return
	}
	last, ok := statements[len(statements)-1].(*ast.ExprStmt)
	if !ok {
		return
	}
	c.last = last.X
	if _, isCall := ast.Unparen(last.X).(*ast.CallExpr); !isCall {
		statements[len(statements)-1] = assign([]ast.Expr{&ast.Ident{NamePos: last.Pos(), Name: "_"}}, last.X)
	}
}

// keepLast gives the statement that saves the values of the last expression, if they are worth showing.
func (c *Cell) keepLast(statement ast.Stmt) ast.Stmt {
	results := valuesOf(c.info.TypeOf(c.last))
	if len(results) == 0 {
		return statement
	}
	var targets []ast.Expr
	for i, t := range results {
		if c.quiet || c.isNoise() {
			targets = append(targets, ast.NewIdent("_"))
			continue
		}
		c.values = append(c.values, types.NewVar(c.last.Pos(), c.pkg, fmt.Sprint("cell$value", i), t))
		targets = append(targets, use(c.info, c.values[i]))
	}
	return assign(targets, c.last)
}

// isNoise reports whether the last expression is a call made for its effect, whose results only count things.
func (c *Cell) isNoise() bool {
	call, ok := ast.Unparen(c.last).(*ast.CallExpr)
	if !ok {
		return false
	}
	switch callee := typeutil.Callee(c.info, call).(type) {
	case *types.Builtin:
		return callee.Name() == "copy"
	case *types.Func:
		return callee.Pkg() != nil && callee.Pkg().Path() != "main" && slices.ContainsFunc(
			[]string{"Print", "Fprint", "Write", "Sscan", "Fscan"}, func(prefix string) bool { return strings.HasPrefix(callee.Name(), prefix) })
	}
	return false
}

func (c *Cell) shownView() (viewType, bool) {
	if len(c.values) != 1 {
		return viewType{}, false
	}
	return asView(c.values[0].Type())
}

// showSource writes the body of a function that describes the values v0, v1 and so on.
// It is Go, run like the cell, so that a learner's String method has its say.
func (c *Cell) showSource() string {
	if view, ok := c.shownView(); ok {
		return view.showSource()
	}
	var source strings.Builder
	for i, value := range c.values {
		format := `text += " " + fmt.Sprint(v%d)`
		switch t := value.Type().Underlying().(type) {
		case *types.Signature:
			format = "text += " + strings.ReplaceAll(strconv.Quote(" "+types.TypeString(value.Type(), qualifier)), "%", "%%") + "; _ = v%d"
		case *types.Slice, *types.Array:
			if types.NewMethodSet(value.Type()).Len() == 0 {
				format = `if n, most := len(v%[1]d), ` + strconv.Itoa(maxElements) + `; n > most {
					head := fmt.Sprint(v%[1]d[:most])
					text += fmt.Sprint(" ", head[:len(head)-1], " …] (", n, " elements)")
				} else { text += " " + fmt.Sprint(v%[1]d) }`
			}
		case *types.Interface:
			if t == types.Universe.Lookup("error").Type().Underlying() {
				format = `if v%[1]d != nil { text += " " + fmt.Sprint(v%[1]d) }`
			}
		}
		fmt.Fprintf(&source, format+"\n", i)
	}
	return source.String()
}

// checkShow is a fourth stage, for source of our own.
func (c *Cell) checkShow() (*ast.FuncDecl, error) {
	s, pkg := c.session, newPackage()
	for i, value := range c.values {
		alias := types.NewVar(token.NoPos, pkg, fmt.Sprint("v", i), value.Type())
		pkg.Scope().Insert(alias)
		c.standsFor[alias] = value
	}
	source := `package main; import "fmt"; func show() (text string) {` + c.showSource() + "\nreturn }"
	file, err := parser.ParseFile(s.fset, "show.go", source, parser.SkipObjectResolution)
	if err == nil {
		config := newConfig(s)
		config.DisableUnusedImportCheck = true
		err = types.NewChecker(config, s.fset, pkg, c.info).Files([]*ast.File{file})
	}
	if err != nil {
		return nil, fmt.Errorf("showing a cell's value: %w", err)
	}
	return file.Decls[1].(*ast.FuncDecl), nil
}

// Shows reports whether a cell with the given Progress has a value for Show.
func (c *Cell) Shows(progress int) bool { return c.Show != nil && int64(progress) == c.steps }

// Display turns what Show returned into a display, or nil if there is nothing to see.
func (c *Cell) Display(shown string) *protocol.Display {
	if view, ok := c.shownView(); ok {
		return view.display(shown)
	}
	switch shown {
	case "":
		return nil
	case " ":
		return &protocol.Display{Text: `""`}
	}
	return &protocol.Display{Text: shorten(shown[1:], maxDisplayBytes)}
}
