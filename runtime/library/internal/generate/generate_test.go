package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	const folder = "../.."
	files, err := generate(folder)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		current := string(got) == string(want)
		if filepath.Base(name) == stubName && !strings.Contains(name, "stride") {
			// A patch release of Go may rename a parameter, but it adds no names.
			// The library's own tests compare signatures and layouts.
			current = slices.Equal(declaredNames(t, got), declaredNames(t, want))
		}
		if !current {
			t.Errorf("%s is out of date: run go generate ./runtime/library", name)
		}
	}
}

func declaredNames(t *testing.T, source []byte) []string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(maps.Keys(declarations([]*ast.File{file})))
}
