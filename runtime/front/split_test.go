package front_test

import (
	"errors"
	"fmt"
	"go/token"
	"strings"
	"testing"

	"stride/runtime/front"
	"stride/runtime/protocol"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"package p; import \"a\"\nvar x = 1; const c = 2":    `P"package p;" I"import \"a\"" S"var x = 1;" D"const c = 2"`,
		"func f() {}\nfunc (t T) m() {}\nfunc g[T any]() {}": `D"func f() {}" D"func (t T) m() {}" D"func g[T any]() {}"`,
		"func() T { return x }()\nfunc() G[int] {}()":        `S"func() T { return x }()" S"func() G[int] {}()"`,
		"x := `\nfunc f() {}` /* a\nb */ type t int // c":    "S\"x := `\\nfunc f() {}`\" D\"type t int\"",
		"if x { type t int }\nx +\n\ty\npackage p":           `S"if x { type t int }" S"x +\n\ty" S"package p"`,
	} {
		parts, _ := front.Split([]byte(text))
		var got []string
		for _, part := range parts {
			got = append(got, fmt.Sprintf("%c%q", "SDIP"[part.Kind], strings.TrimSpace(text[part.Begin:part.End])))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// FuzzCell checks that the splitter puts each token in exactly one part, and
// that a cell is built or rejected within its text, both at first and after itself.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{
		"x := 1; func f() int { return x }\nimport \"fmt\"\nfmt.Sprint(f()) // last",
		"type t struct{ a int }; func (v *t) m() (int, error) { return v.a, nil }; var v, w t; L: u := &v; u.m()",
		"const (a = iota; b); type s[T any] []T; func g[T any](x ...T) s[T] { return x }; for i := 0; i < b; i++ { g(i) }; g(`\n`)",
		"package main\nvar n = 1\nfunc init() {}\nfunc main() { if n+func() int { return n }() > 0 { return } }",
		"import . \"math\"; type a = b; type b [2]int; var (p, q = Modf(1); _ b); m := map[a]any{}; m[b{}].(int)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts, _ := front.Split([]byte(text))
		for i, part := range parts {
			if part.Begin >= part.End || part.End > len(text) || i > 0 && part.Begin < parts[i-1].End {
				t.Fatalf("the parts %v overlap or are empty", parts)
			}
		}
		for l := range front.Lexemes([]byte(text)) {
			for len(parts) > 0 && parts[0].End <= l.Offset {
				parts = parts[1:]
			}
			if l.Kind != token.COMMENT && l.Literal != "\n" && (len(parts) == 0 || l.Offset < parts[0].Begin) {
				t.Fatalf("the token at %d is in no part", l.Offset)
			}
		}

		session := front.NewSession()
		for range 2 {
			unit, err := session.Cell(protocol.File{Name: "cell", Source: []byte(text)})
			var faults front.Rejection
			if err == nil {
				unit.Cell.Commit(len(text), true)
			} else if !errors.As(err, &faults) {
				t.Fatal(err)
			}
			for _, fault := range faults {
				if fault.File != "cell" || fault.Line < 1 || fault.Column < 1 {
					t.Fatalf("%#v has no position", fault)
				}
			}
		}
	})
}
