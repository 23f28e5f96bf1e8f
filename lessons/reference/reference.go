// Package reference is the manual of the packages that Stride offers to learners, made from their own source.
package reference

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/printer"
	"go/token"
	"html/template"
	"path"
	"slices"
	"strings"
	"sync"

	"stride/runtime/library"
)

// Package is a page of the manual. Its first Symbol, which has no name, is about the package itself.
type Package struct {
	Name, Path string
	Symbols    []Symbol
}

// Symbol is an exported name. A method's is Type.Method.
type Symbol struct {
	Name string
	// Others are declared together with it, as constants are.
	Others      []string
	Declaration string
	Text        string
	HTML        template.HTML
	// Member says that it belongs to the type before it.
	Member bool
}

var packages = sync.OnceValue(func() (all []Package) {
	for _, importPath := range slices.Backward(library.Importable()) {
		if strings.HasPrefix(importPath, "stride/") {
			all = append(all, read(importPath))
		}
	}
	return all
})

// Packages returns the manual, which the caller must not change.
func Packages() []Package { return packages() }

// Has says whether the manual has a name such as par, par.For or par.View1.At.
func Has(name string) bool {
	packageName, name, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(packages(), func(p Package) bool {
		return p.Name == packageName && slices.ContainsFunc(p.Symbols, func(s Symbol) bool { return s.Name == name || slices.Contains(s.Others, name) })
	})
}

// The source is embedded and is compiled into this binary, so reading it cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(importPath string) Package {
	positions := token.NewFileSet()
	var files []*ast.File
	for _, file := range library.Files(importPath) {
		files = append(files, must(parser.ParseFile(positions, file.Name, file.Source, parser.ParseComments)))
	}
	docs := must(doc.NewFromFiles(positions, files, importPath))
	html := docs.Printer()
	html.HeadingLevel, html.DocLinkBaseURL = 2, "https://pkg.go.dev"

	p := Package{Name: path.Base(importPath), Path: importPath}
	add := func(names []string, declaration ast.Node, text string, member bool) {
		var code strings.Builder
		if declaration != nil {
			_ = (&printer.Config{Mode: printer.UseSpaces | printer.TabIndent, Tabwidth: 4}).Fprint(&code, positions, declaration) // a Builder never fails
		}
		rendered := strings.ReplaceAll(string(html.HTML(docs.Parser().Parse(text))), "<pre>", `<pre tabindex="0">`)
		p.Symbols = append(p.Symbols, Symbol{names[0], names[1:], code.String(), text, template.HTML(rendered), member})
	}
	addAll := func(values []*doc.Value, functions []*doc.Func, owner string) {
		for _, value := range values {
			add(value.Names, value.Decl, value.Doc, owner != "")
		}
		for _, function := range functions {
			name := function.Name
			if function.Recv != "" {
				name = owner + "." + name
			}
			add([]string{name}, function.Decl, function.Doc, owner != "")
		}
	}
	add([]string{""}, nil, docs.Doc, false)
	addAll(append(docs.Consts, docs.Vars...), docs.Funcs, "")
	for _, t := range docs.Types {
		add([]string{t.Name}, t.Decl, t.Doc, false)
		addAll(append(t.Consts, t.Vars...), append(t.Funcs, t.Methods...), t.Name)
	}
	return p
}
