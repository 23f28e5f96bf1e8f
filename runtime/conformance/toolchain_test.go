package conformance

import (
	"errors"
	"flag"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"stride/internal/need"
	"stride/runtime/library"
	"stride/runtime/protocol"
)

var (
	toolchainFiles = flag.String("toolchain", "*.go ken/*.go typeparam/*.go", "patterns of the files to run, below GOROOT/test")
	everyLoop      = flag.Bool("every-loop", false, "compile the loops of those files whether or not they are hot")
)

// TestToolchain runs the programs with which Go tests its own compiler.
func TestToolchain(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(strings.TrimSpace(string(goroot)), "test")
	_, err = os.Stat(root)
	need.NoError(t, err)
	var names []string
	for _, pattern := range strings.Fields(*toolchainFiles) {
		found, _ := fs.Glob(os.DirFS(root), pattern) // a malformed pattern finds nothing
		names = append(names, found...)
	}
	if len(names) == 0 {
		t.Fatal("no file matches ", *toolchainFiles)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !inScope(t, filepath.Join(root, name)) })

	stride := newEngine(t, compiled) // some of them would run for minutes if their loops were interpreted
	stride.warm = *everyLoop
	var ran, passed, refused atomic.Int64
	each(t, names, func(t *testing.T, name string) {
		program := filepath.Join(root, name)
		want, err := os.ReadFile(strings.TrimSuffix(program, ".go") + ".out")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		ran.Add(1)
		source := wholeProgram(t, program)
		if *everyLoop {
			source = timed(source)
		}
		got := stride.run(t, name, source)
		switch difference := got.differenceFrom(string(want)); {
		case difference == "":
			passed.Add(1)
		case got.Verdict == protocol.Rejected && got.output == "" && got.Diagnostics[0].Line > 0:
			refused.Add(1)
			t.Log("refused: ", got.Diagnostics[0])
		default:
			t.Error(difference)
		}
	})
	t.Logf("%d programs are in scope; of the %d run, %d passed and %d were refused", len(names), ran.Load(), passed.Load(), refused.Load())
	if refused.Load()*100 > int64(len(names))*2 {
		t.Error("more than 2% were refused")
	}
}

// inScope reports whether a file is a whole program to be run on this machine, and uses only
// Stride's language and library. It asks nothing of the front end, whose refusals are under test.
func inScope(t *testing.T, name string) bool {
	if recipe := recipeOf(t, name); len(recipe) == 0 || recipe[0] != "run" || slices.Contains(recipe, "-goexperiment") {
		return false
	}
	if matches, err := build.Default.MatchFile(filepath.Split(name)); err != nil {
		t.Fatal(err)
	} else if !matches {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, wholeProgram(t, name), 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GoStmt, *ast.SelectStmt, *ast.ChanType:
			return false
		case *ast.ImportSpec:
			if path, _ := strconv.Unquote(node.Path.Value); !slices.Contains(library.Importable(), path) {
				return false
			}
		}
	}
	return true
}

// recipeOf returns the words of a test's first comment, build constraints aside.
func recipeOf(t *testing.T, name string) []string {
	for line := range strings.Lines(string(read(t, name))) {
		if recipe, ok := strings.CutPrefix(line, "//"); ok && !strings.HasPrefix(recipe, "go:build") {
			return strings.Fields(recipe)
		}
	}
	return nil
}

// wholeProgram appends to a test the declarations of the other files that its recipe names, since Stride takes one file.
func wholeProgram(t *testing.T, name string) []byte {
	program := read(t, name)
	for _, word := range recipeOf(t, name) {
		if strings.HasSuffix(word, ".go") {
			source := read(t, filepath.Join(filepath.Dir(name), word))
			head, err := parser.ParseFile(token.NewFileSet(), word, source, parser.ImportsOnly)
			if err != nil {
				t.Fatal(err)
			}
			program = append(program, source[head.End()-head.FileStart:]...)
		}
	}
	return program
}
