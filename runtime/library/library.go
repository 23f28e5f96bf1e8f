// Package library gives every package that a program can import as source, so
// that no Go toolchain is needed at run time.
//
// A function with a body is interpreted. A function without one is native: it
// is compiled into this binary, and [Symbol] finds it. A package may mix both.
// The files named stub.go under _source are generated, and declare what is
// native; the others are written by hand, for what is generic, calls back into
// the program, or holds an interface in a field.
//
// A native struct is declared with its exported fields, and with padding that
// gives it the size, the offsets and the pointers of the real one.
package library

import (
	"embed"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"stride/runtime"
	"stride/runtime/protocol"
)

//go:generate go run ./internal/generate

//go:embed _source
var source embed.FS

// Importable lists the packages that a learner may import.
func Importable() []string {
	return []string{
		"cmp", "container/heap", "errors", "fmt", "iter", "maps", "math", "math/bits", "math/cmplx",
		"math/rand", "math/rand/v2", "slices", "sort", "strconv", "strings", "time", "unicode", "unicode/utf8",
		"stride/runtime/chart", "stride/runtime/fad", "stride/runtime/par",
	}
}

// File is one source file of a package. Its Name is the import path, a slash and a base name.
type File struct{ Name, Source string }

// Files returns the source of a package on the CPU, or nil if there is none. It also
// serves packages that only the library or a driver imports.
func Files(importPath string) []File { return FilesFor(importPath, protocol.CPUFamily) }

// FilesFor is Files for any family of spaces. A file whose name has a suffix after an underscore is that family's alone.
func FilesFor(importPath string, family protocol.Family) []File {
	tree, folder := locate(importPath)
	entries, err := fs.ReadDir(tree, folder)
	if err != nil {
		return nil
	}
	var files []File
	for _, entry := range entries {
		if entry.IsDir() || strings.Contains(entry.Name(), "_") && !strings.HasSuffix(entry.Name(), "_"+string(family)+".go") {
			continue
		}
		text, _ := tree.ReadFile(path.Join(folder, entry.Name())) // an embedded file can always be read
		files = append(files, File{importPath + "/" + entry.Name(), string(text)})
	}
	return files
}

// Has reports whether a package is the library's.
func Has(importPath string) bool {
	_, err := fs.Stat(locate(importPath))
	return err == nil
}

func locate(importPath string) (tree embed.FS, folder string) {
	if importPath == "stride/runtime/par" || importPath == "stride/runtime/fad" || importPath == "stride/runtime/exam" {
		return runtime.Source, path.Base(importPath)
	}
	return source, "_source/" + importPath
}

// Symbol returns the native function for a package-level function that has no
// body, or a pointer to a native variable. Otherwise it returns nil, as it does
// for the few functions that look into a value's type, which the interpreter supplies.
func Symbol(importPath, name string) any {
	if function := helper(importPath + "." + name); function != nil {
		return function
	}
	return generatedSymbol(importPath, name)
}

// Type returns the native type for a declared name. It is nil for a type that
// is interpreted, and for every interface type.
func Type(importPath, name string) reflect.Type { return generatedType(importPath + "." + name) }

// LeftOut reports whether a name, such as time's After, is part of the
// real package but not of this library, and says why.
func LeftOut(importPath, name string) (reason string, leftOut bool) {
	if !slices.Contains(strings.Fields(generatedLeftOut(importPath)), name) {
		return "", false
	}
	switch {
	case importPath == "fmt":
		return "a program has no standard input; scan a string with fmt.Sscan", true
	case importPath == "time" && strings.HasPrefix(name, "LoadLocation"):
		return "a program cannot read time zone files; use time.UTC or time.FixedZone", true
	case importPath == "time":
		return "timers need goroutines or channels; use time.Now, time.Since and time.Sleep", true
	default:
		return "Unicode's tables are not in the library; use functions such as unicode.IsLetter and unicode.ToUpper", true
	}
}
