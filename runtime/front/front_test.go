package front_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/tools/txtar"

	"stride/runtime/front"
	"stride/runtime/library"
	"stride/runtime/protocol"
)

func file(text string) protocol.File { return protocol.File{Name: "main.go", Source: []byte(text)} }

func rejection(t *testing.T, err error) front.Rejection {
	t.Helper()
	var r front.Rejection
	if !errors.As(err, &r) {
		t.Fatalf("got %v, want a rejection", err)
	}
	return r
}

func reject(t *testing.T, text string) front.Rejection {
	t.Helper()
	_, err := front.NewSession().Program(file(text))
	return rejection(t, err)
}

// checkWants matches diagnostics with the source's // want "pattern" comments, line by line.
func checkWants(t *testing.T, source string, got front.Rejection) {
	t.Helper()
	wants := map[int]string{}
	for i, line := range strings.Split(source, "\n") {
		if _, quoted, ok := strings.Cut(line, "// want "); ok {
			pattern, err := strconv.Unquote(quoted)
			if err != nil {
				t.Fatalf("line %d: %v", i+1, err)
			}
			wants[i+1] = pattern
		}
	}
	for _, d := range got {
		if pattern, ok := wants[d.Line]; !ok || !regexp.MustCompile(pattern).MatchString(d.Message) {
			t.Errorf("got %v, want %q", d, pattern)
		}
		delete(wants, d.Line)
	}
	for line, pattern := range wants {
		t.Errorf("line %d: got nothing, want %q", line, pattern)
	}
}

func TestRejected(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/rejected.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		t.Run(f.Name, func(t *testing.T) {
			clean := string(f.Data)
			diagnose := func(text string) front.Rejection {
				_, err := front.NewSession().Program(protocol.File{Name: f.Name, Source: []byte(text)})
				return rejection(t, err)
			}
			want := diagnose(clean)
			checkWants(t, clean, want)
			for _, saved := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSuffix(clean, "\n")} {
				if got := diagnose(saved); !reflect.DeepEqual(got, want) {
					t.Errorf("saved as %q:\n%v\nwant\n%v", saved, got, want)
				}
			}
		})
	}
}

func TestEncodingsAreNamed(t *testing.T) {
	const program = "package main\nfunc main() {}\n"
	var little, big []byte
	for _, unit := range utf16.Encode([]rune(program)) {
		little, big = append(little, byte(unit), 0), append(big, 0, byte(unit))
	}
	for text, want := range map[string]string{
		"\xFF\xFE" + string(little): "main.go:1:1: the file is saved as UTF-16",
		string(little):              "UTF-16",
		string(big):                 "UTF-16",
		program + "// caf\xE9":      "main.go:3:7: byte 0xE9 is not UTF-8",
		program + "var\u00A0x int":  "main.go:3:4: no-break space",
		program + "var x\u200B int": "main.go:3:6: invisible character (U+200B)",
		program + "var x = 1 +":     "main.go:3:12: syntax error",
		program + "\x1a":            "main.go:3:1: syntax error: the character U+001A has no meaning",
		"":                          "main.go:1:1: syntax error: a file must begin with package main",
	} {
		if got := reject(t, text).Error(); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// doubling writes a declaration for each level, in terms of the level below.
func doubling(first, format string) string {
	text := first + "\n"
	for level := 1; level < 60; level++ {
		text += fmt.Sprintf(format+"\n", level, level-1)
	}
	return text
}

func TestLimits(t *testing.T) {
	const pair = "type P[T any] struct{ a, b T }\n"
	for name, c := range map[string]struct{ text, want string }{
		"size":          {strings.Repeat("\n", protocol.MaxSourceBytes), "too large"},
		"brackets":      {"var x = " + strings.Repeat("(", 400_000), "nested too deeply"},
		"unary":         {"var x = " + strings.Repeat("^", 50_000) + "1", "nested too deeply"},
		"pointers":      {"var x " + strings.Repeat("*", 500_000) + "int", "nested too deeply"},
		"sum":           {"var x = 1" + strings.Repeat("+1", 50_000), "nested too deeply"},
		"branches":      {"func f(x int) {" + strings.Repeat("if x > 0 { x++ }\n", 50_000) + "}", "function is too large"},
		"strings":       {doubling(`const s0 = "ab"`, "const s%d = s%d + s%[2]d"), "constant is too large"},
		"concatenation": {`const s = "` + strings.Repeat("x", 100_000) + "\"\nvar n = len(s" + strings.Repeat("+s", 2000) + ")", "constant is too large"},
		"structs":       {doubling("type T0 int", "type T%d struct{ a, b T%d }"), "too complex"},
		"aliases":       {doubling("type T0 = int", "type T%d = func(*T%d) *T%[2]d"), "too complex"},
		"generic":       {pair + "var x " + strings.Repeat("P[", 60) + "int" + strings.Repeat("]", 60), "too complex"},
		"squaring":      {doubling("type T0[E any] struct{ a, b E }", "type T%d[E any] T%d[T%[2]d[E]]"), "too complex"},
		"instances":     {doubling("func f0[T any]() {}", "func f%d[T any]() { f%d[*T](); f%[2]d[[]T]() }") + "var _ = f59[int]", "too complex"},
		"arguments":     {doubling("func f0[T any]() {}", "func f%d[T any]() { f%d[struct{ a, b T }]() }") + "var _ = f59[int]", "too complex"},
	} {
		t.Run(name, func(t *testing.T) {
			got := reject(t, "package main\nfunc main() {}\n"+c.text)
			if !strings.Contains(got[0].Message, c.want) || got[0].Line == 0 || len(got[0].Message) > 200 {
				t.Errorf("got %.300v, want %q", got, c.want)
			}
		})
	}
}

func TestEveryLibraryPackageBuilds(t *testing.T) {
	text := "package main\n"
	for _, path := range library.Importable() {
		text += fmt.Sprintf("import _ %q\n", path)
	}
	session := front.NewSession()
	unit, err := session.Program(file(text + "func main() {}"))
	if err != nil {
		t.Fatal(err)
	}
	want := protocol.Position{File: "main.go", Line: len(library.Importable()) + 2, Column: 6}
	if got, ok := session.Position(unit.Entries[1].Pos()); !ok || got != want {
		t.Errorf("main is at %v, want %v", got, want)
	}
	if got, ok := session.Position(session.SSA.ImportedPackage("stride/runtime/par").Func("For").Pos()); ok {
		t.Errorf("par.For is at %v in the learner's text", got)
	}
}

func TestExam(t *testing.T) {
	driver := protocol.File{Name: "driver.go", Source: []byte(`//go:build ignore

package driver

import ("stride/runtime/exam"; "stride/runtime/par")

func Sum(x par.View1[float64]) float64

func Drive() { exam.Result("sum", Sum(par.NewView1[float64]("x", 3))) }`)}

	unit, err := front.NewSession().Exam(file(`package main
import "stride/runtime/par"
func Sum(v par.View1[float64]) (sum float64) { return }`), driver)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(unit.Entries, unit.Links); got != "[main.init driver.init driver.Drive] map[driver.Sum:main.Sum]" {
		t.Errorf("got %s", got)
	}

	for _, text := range []string{
		"package main // want `needs func Sum\\(x par.View1\\[float64\\]\\) float64`",
		"package main\nfunc sum() {} // want `must be spelt Sum`",
		"package main\nfunc Sum(x []float64) {} // want `have func Sum\\(x \\[\\]float64\\)\\s+want func Sum\\(x par.View1`",
		"package main\nvar Sum int // want `want func Sum`",
	} {
		_, err := front.NewSession().Exam(file(text), driver)
		checkWants(t, text, rejection(t, err))
	}

	_, err = front.NewSession().Exam(file("package main"), file("package driver\nfunc Drive() { oops() }"))
	if err == nil || errors.As(err, new(front.Rejection)) {
		t.Errorf("a broken driver gave %#v, want Stride's own error", err)
	}
}

func BenchmarkProgram(b *testing.B) {
	source, err := os.ReadFile("testdata/yax.go")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := front.NewSession().Program(protocol.File{Name: "yax.go", Source: source}); err != nil {
			b.Fatal(err)
		}
	}
}
