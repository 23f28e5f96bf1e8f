package front

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"stride/runtime/library"
)

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // a malformed path is empty, which is not importable
	return path
}

func importable(path string) bool { return slices.Contains(library.Importable(), path) }

// refuse finds what is Go but not Stride's language, and what gc rejects after parsing.
func (s *Session) refuse(file *ast.File) Rejection {
	var faults Rejection
	refuse := func(pos token.Pos, format string, args ...any) {
		if len(faults) < 10*maxDiagnostics {
			faults = append(faults, s.diagnose(pos, format, args...))
		}
	}
	const noChannels = "channels are not available; share data through a View, and combine results with par.Reduce"
	if file.Name.Name != "main" {
		refuse(file.Name.Pos(), "the package is named %s; write package main", file.Name.Name)
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.ImportSpec:
			if path := importPath(node); path == "C" {
				refuse(node.Path.Pos(), "cgo is not available; write the code in Go, and Stride compiles its kernels and hot loops")
			} else if !importable(path) {
				refuse(node.Path.Pos(), "package %s is not available; you may import %s", node.Path.Value, strings.Join(library.Importable(), ", "))
			}
		case *ast.FuncDecl:
			if node.Body == nil {
				refuse(node.Name.Pos(), "missing function body: %s needs { ... }, with the brace on the same line", node.Name.Name)
			}
		case *ast.GoStmt:
			refuse(node.Pos(), "go statements (goroutines) are not available; run work in parallel with par.For")
		case *ast.SelectStmt:
			refuse(node.Pos(), "select is not available, since there are no channels; wait for kernels with par.Fence")
		case *ast.ChanType:
			refuse(node.Pos(), noChannels)
		case *ast.SendStmt:
			refuse(node.Arrow, noChannels)
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				refuse(node.Pos(), noChannels)
			}
		}
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if message := directiveFault(file, comment); message != "" {
				refuse(comment.Pos(), "%s", message)
			}
		}
	}
	return faults
}

// directiveFault says what is wrong with a comment that speaks to the compiler.
func directiveFault(file *ast.File, comment *ast.Comment) string {
	text, ok := strings.CutPrefix(comment.Text, "//go:")
	if !ok {
		return ""
	}
	name, _, _ := strings.Cut(text, " ")
	misplaced := "misplaced compiler directive //go:" + name
	switch name {
	case "build":
		if comment.Pos() > file.Package {
			return misplaced + "; it belongs above the package clause"
		}
	case "noinline", "nosplit", "norace", "nocheckptr", "uintptrescapes":
		next, _ := slices.BinarySearchFunc(file.Decls, comment.Pos(), func(d ast.Decl, pos token.Pos) int { return int(d.End() - 1 - pos) })
		if next < len(file.Decls) && comment.Pos() > file.Package {
			if f, ok := file.Decls[next].(*ast.FuncDecl); ok && f.Pos() > comment.Pos() {
				return ""
			}
		}
		return misplaced + "; it belongs above a function"
	case "embed", "linkname", "noescape", "debug", "wasmimport", "wasmexport", "systemstack", "uintptrkeepalive",
		"nowritebarrier", "nowritebarrierrec", "yeswritebarrierrec":
		return "the directive //go:" + name + " is not available; delete it"
	}
	if strings.HasPrefix(name, "cgo_") {
		return "cgo is not available; delete this directive"
	}
	return ""
}
