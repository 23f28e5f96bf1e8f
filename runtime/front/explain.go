package front

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"stride/runtime/internal/intrinsic"
	"stride/runtime/library"
)

const parPath = intrinsic.ParPath

// PackageName is the name by which an importable package goes.
func PackageName(importPath string) string { return path.Base(strings.TrimSuffix(importPath, "/v2")) }

// explainSyntax words the parser's complaint about the given offset of text.
func explainSyntax(message string, text []byte, offset int) string {
	if message == "exceeded max nesting depth" {
		return tooDeep
	}
	if strings.HasPrefix(message, "expected 'package'") || len(bytes.TrimSpace(text)) == 0 {
		return "syntax error: a file must begin with package main"
	}
	if strings.Contains(message, "'ILLEGAL'") && offset < len(text) {
		return "syntax error: " + explainCharacter(text[offset:])
	}
	if strings.HasSuffix(message, "newline before {") {
		return "syntax error: an opening { belongs at the end of the line above"
	}
	if offset == len(text) {
		message = strings.NewReplacer("found '}'", "found the end of the text", "found 'EOF'", "found the end of the text").Replace(message)
	}
	if strings.HasPrefix(message, "expected declaration") && !bytes.HasPrefix(text[offset:], []byte("}")) {
		message += "; in a file, statements belong inside a function"
	}
	return "syntax error: " + message
}

// explainCharacter names the character that text begins with, for which Go has no use.
func explainCharacter(text []byte) string {
	r, _ := utf8.DecodeRune(text)
	message := fmt.Sprintf("the character %#U has no meaning in Go", r)
	if r == '#' {
		message += "; a comment begins with //, and a package is brought in with import"
	}
	return message
}

// explainClash explains a mismatch between a type and the one of the same name that replaced it.
func explainClash(message string) string {
	clash := regexp.MustCompile(`type (\S+)\) as (\S+) value|mismatched types (\S+) and (\S+)\)`).FindStringSubmatch(message)
	if clash != nil && clash[1]+clash[3] == clash[2]+clash[4] {
		message += fmt.Sprintf("; two types are named %s, one of which replaced or hides the other (in a notebook, run the stale cells again)", clash[1]+clash[3])
	}
	return message
}

// explain gives a type error's message, with advice for the mistakes that Kokkos's users make in Go.
func (c *checked) explain(e types.Error) string {
	// A cell's last expression is checked as such an assignment, which the learner did not write.
	e.Msg = strings.Replace(e.Msg, " in assignment to _ identifier", "", 1)
	enclosing := c.enclosing(e.Pos)
	if name, ok := strings.CutPrefix(e.Msg, "undefined: "); ok {
		if letter := foreignLetter(name); letter != "" {
			return e.Msg + "; " + letter
		}
		if reason := c.leftOut(enclosing); reason != "" {
			return name + " is not available: " + reason
		}
		for _, importPath := range library.Importable() {
			if PackageName(importPath) == name {
				return fmt.Sprintf("%s; add import %q", e.Msg, importPath)
			}
		}
	}
	for i, node := range enclosing {
		var advice string
		switch node := node.(type) {
		case *ast.CallExpr:
			if advice = c.explainCount(node, e); advice == "" && strings.Contains(e.Msg, "cannot call") {
				advice = c.explainAccess(node, node.Fun, enclosing[i+1:])
			}
		case *ast.IndexExpr:
			advice = c.explainAccess(node, node.X, enclosing[i+1:])
		case *ast.IndexListExpr:
			advice = c.explainAccess(node, node.X, enclosing[i+1:])
		case *ast.SelectorExpr:
			advice = c.explainConst(node, e)
		case ast.Stmt:
			return explainClash(e.Msg)
		}
		if advice != "" {
			return advice
		}
	}
	return explainClash(e.Msg)
}

// enclosing lists the nodes that hold pos, innermost first.
func (c *checked) enclosing(pos token.Pos) []ast.Node {
	var nodes []ast.Node
	ast.Inspect(c.file, func(node ast.Node) bool {
		holds := node == c.file || node != nil && node.Pos() <= pos && pos < node.End()
		if holds {
			nodes = append(nodes, node)
		}
		return holds
	})
	slices.Reverse(nodes)
	return nodes
}

// leftOut says why the library lacks the member of a package that a selector names.
func (c *checked) leftOut(enclosing []ast.Node) string {
	for _, node := range enclosing[:min(2, len(enclosing))] {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			qualifier, _ := selector.X.(*ast.Ident)
			if name, ok := c.info.Uses[qualifier].(*types.PkgName); ok {
				reason, _ := library.LeftOut(name.Imported().Path(), selector.Sel.Name)
				return reason
			}
		}
	}
	return ""
}

// explainCount explains a count such as 1e6, which is a floating-point constant.
func (c *checked) explainCount(call *ast.CallExpr, e types.Error) string {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) < 2 || !strings.Contains(e.Msg, "float64 does not satisfy") {
		return ""
	}
	pattern := c.info.Uses[selector.Sel]
	if pattern == nil || pattern.Pkg() == nil || pattern.Pkg().Path() != parPath || !isPattern(pattern.Name()) {
		return ""
	}
	count := types.ExprString(call.Args[1])
	return fmt.Sprintf("the count of par.%s must be an int, but %s is a floating-point number, as anything written like 1e6 is; "+
		"write int(%[2]s) here, or declare it as in const n int = 1e6", pattern.Name(), count)
}

func isPattern(name string) bool {
	return name == "For" || strings.HasPrefix(name, "Reduce") || strings.HasPrefix(name, "Scan")
}

// explainAccess explains A(i, j), A[i][j] and A[i, j], where A is a View.
func (c *checked) explainAccess(access, view ast.Expr, enclosing []ast.Node) string {
	v, ok := asView(c.info.TypeOf(view))
	if !ok {
		return ""
	}
	name, indices := types.ExprString(view), strings.Split("ijklmn", "")[:v.rank]
	var given []ast.Expr
	switch access := access.(type) {
	case *ast.CallExpr:
		given = access.Args
	case *ast.IndexExpr:
		given = []ast.Expr{access.Index}
	case *ast.IndexListExpr:
		given = access.Indices
	}
	if len(given) == v.rank {
		for d, index := range given {
			indices[d] = types.ExprString(index)
		}
	}
	read := fmt.Sprintf("read an element with %s.At(%s)", name, strings.Join(indices, ", "))
	set := fmt.Sprintf("%s.Set(%s)", name, strings.Join(append(indices, "value"), ", "))
	if v.readOnly {
		return fmt.Sprintf("%s is a const View, which cannot be called, indexed or written; %s", name, read)
	}
	if assign, ok := enclosing[0].(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN && assign.Lhs[0] == access {
		return fmt.Sprintf("%s is a View, which cannot be called or indexed; write an element with %s", name, set)
	}
	return fmt.Sprintf("%s is a View, which cannot be called or indexed; %s, and write one with %s", name, read, set)
}

// explainConst explains a write through a const View, to which Go says only that a method is missing.
func (c *checked) explainConst(selector *ast.SelectorExpr, e types.Error) string {
	view, _ := asView(c.info.TypeOf(selector.X))
	if !view.readOnly || e.Pos != selector.Sel.Pos() || !slices.Contains([]string{"Set", "Element", "Resize", "Realloc"}, selector.Sel.Name) {
		return ""
	}
	return fmt.Sprintf("%s is a const View, so it has no %s; use the View that it was made from", types.ExprString(selector.X), selector.Sel.Name)
}
