package front

import (
	"bytes"
	"go/ast"
	"slices"
	"strings"
	"unicode"

	"stride/runtime/protocol"
)

// Expect promises that these files are all that the Session will be given.
// It then checks and builds only the parts of par that they can reach, which saves most of a short run's time.
func (s *Session) Expect(files ...protocol.File) {
	// fmt finds the methods String and Error by itself, and chart takes a Rate.
	s.mentioned = map[string]bool{"string": true, "error": true, "rate": true}
	for _, file := range files {
		if bytes.Contains(file.Source, []byte("runtime/fad")) { // which uses much of par
			s.mentioned = nil
			return
		}
		for word := range bytes.FieldsFuncSeq(file.Source, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			// A name in the wrong case counts, so that the error can give the right one.
			s.mentioned[strings.ToLower(string(word))] = true
		}
	}
}

// prune drops the functions and types that no mentioned name leads to.
func prune(files []*ast.File, mentioned map[string]bool) {
	used := map[string]bool{}
	isUsed := func(name *ast.Ident) bool {
		return used[name.Name] || name.IsExported() && mentioned[strings.ToLower(name.Name)]
	}
	isNeeded := func(decl ast.Decl) bool {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			return isUsed(decl.Name) && (decl.Recv == nil || isUsed(firstName(decl.Recv.List[0].Type)))
		case *ast.GenDecl:
			if spec, ok := decl.Specs[0].(*ast.TypeSpec); ok && len(decl.Specs) == 1 {
				return isUsed(spec.Name)
			}
		}
		return true
	}
	kept := map[ast.Decl]bool{}
	for before := -1; len(kept) > before; {
		before = len(kept)
		for _, file := range files {
			for _, decl := range file.Decls {
				if kept[decl] || !isNeeded(decl) {
					continue
				}
				kept[decl] = true
				for node := range ast.Preorder(decl) {
					if name, ok := node.(*ast.Ident); ok {
						used[name.Name] = true
					}
				}
			}
		}
	}
	for _, file := range files {
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool { return !kept[decl] })
	}
}

func firstName(expr ast.Expr) *ast.Ident {
	for node := range ast.Preorder(expr) {
		if name, ok := node.(*ast.Ident); ok {
			return name
		}
	}
	return nil
}
