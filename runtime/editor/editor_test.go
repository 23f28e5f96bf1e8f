package editor_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"stride/runtime/editor"
	"stride/runtime/front"
	"stride/runtime/protocol"
)

const cursor = "‸"

func earlier() []protocol.File {
	return []protocol.File{
		{Name: "one", Source: []byte(`import ("fmt"; "stride/runtime/par")
A := par.NewView2[float64]("A", 3, 4)
type base struct{ mass float64 } 
type body struct{ base; speed float64 }
// energy is kinetic.
func (b body) energy() float64 { return b.mass * b.speed * b.speed / 2 }`)},
		{Name: "faulty", Source: []byte("moon := body{}\nfunc (b *body) stop() { oops }\nfunc half(")},
	}
}

// shared serves every question, so that one which left a trace would spoil another.
var shared = front.NewSession()

// ask takes a text that begins with a package clause for a file, and any other for a cell.
func ask(topic protocol.Topic, text string) (*protocol.Answer, error) {
	question := protocol.Question{Topic: topic, Offset: strings.Index(text, cursor)}
	if !strings.HasPrefix(strings.TrimPrefix(text, "\uFEFF"), "package") {
		question.IsCell, question.Earlier = true, earlier()
	}
	return editor.Answer(shared, protocol.File{Name: "here", Source: []byte(strings.Replace(text, cursor, "", 1))}, question)
}

const inFile = "package main\n\nimport \"stride/runtime/par\"\n\nfunc f(x par.View1[int]) {\n\t%s\n}\n\nfunc later() {}\n"

func TestComplete(t *testing.T) {
	// A name after a minus must be absent.
	for text, want := range map[string]string{
		"A.‸":                                  "At Extent Set -data -address -view",
		"A.ex‸":                                "Extent -At",
		"A.‸\nfmt.Println()":                   "At",
		"A.‸\nfor range 3 {}":                  "At",
		"for i := range A.‸":                   "Extent",
		"if A.Mirror().S‸ {":                   "Size Stride",
		"fmt.Println(1, (A.‸":                  "At",
		"moon.‸":                               "mass speed energy stop base",
		"x := &moon\nx.base.‸":                 "mass -speed",
		"fmt.Pr‸":                              "Println -Sprint",
		"strings.ToU‸":                         "ToUpper",
		"str‸":                                 "strings strconv string struct",
		"mo‸":                                  "moon",
		"‸":                                    "A body fmt len for -go -chan -close -_",
		"early := 1\nea‸\neasy := 2":           "early -easy",
		"early := ea‸":                         "-early",
		"count := 1\nfunc g(cost int) { co‸ }": "cost count copy const",
		"func g(cost int) {}\nco‸":             "-cost",
		"par.For(\"\", 3, func(index int) { in‸": "index int",
		"body{sp‸}":                              "speed",
		"body{speed: sp‸}":                       "-speed",
		"import \"math/‸":                        "math/bits math/rand/v2 -fmt",
		"import (\n\t\"st‸\"\n)":                 "strings stride/runtime/par",
		"// A.‸":                                 "-At -A",
		"fmt.Println(\"A.‸\")":                   "-At -A",
		"x := 1.‸":                               "-A",
		"A.Const().‸":                            "At Subview1 Extent -Set -Element -view -constView -readable",
		"par.NewAtomicView2(A).‸":                "At Set Add Size -view",
		"A.Element(0, 0).‸":                      "At Set -Resize",
		fmt.Sprintf(inFile, "x.‸"):               "At",
		fmt.Sprintf(inFile, "par.For(\"\", x.‸"): "Size",
		fmt.Sprintf(inFile, "par.New‸"):          "NewView1 NewTimer",
		fmt.Sprintf(inFile, "if la‸ {\n\t)]"):    "later",
		fmt.Sprintf(inFile, "‸"):                 "x par -A",
	} {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			answer, err := ask(protocol.Complete, saved)
			if err != nil {
				t.Errorf("%q: %v", saved, err)
				continue
			}
			var names []string
			for _, symbol := range answer.Completions {
				names = append(names, symbol.Name)
			}
			typed := saved[answer.From:strings.Index(saved, cursor)]
			for name := range strings.FieldsSeq(want) {
				name, absent := strings.CutPrefix(name, "-")
				if slices.Contains(names, name) == absent || !absent && !strings.EqualFold(name[:len(typed)], typed) {
					t.Errorf("%q: got %v for %q, want %s", saved, names, typed, want)
				}
			}
		}
	}
}

func TestSignature(t *testing.T) {
	for text, want := range map[string]string{
		"A.At(‸":                   "method: func At(i int, j int) float64: At reads an element.",
		"A.Set(1, A.Extent(0), ‸)": "method: func Set(i int, j int, value float64): Set writes",
		"A.Ext‸ent(0)":             "method: func Extent(d int) int: Extent is the number",
		"par.NewView1[int](\"la‸":  "function: func par.NewView1[T any](label string, n0 int, options ...par.Option) par.View1[T]: NewView1 allocates",
		"A.Const().Ext‸ent(0)":     "method: func Extent(d int) int: Extent is the number",
		"par.NewView6[bool](\"\", 1, 1, 1, 1, 1, 1).At(‸": "method: func At(i int, j int, k int, l int, m int, n int) bool: At reads",
		"moon.energy(‸":                 "method: func energy() float64: energy is kinetic.",
		"‸A":                            "variable: var A par.View2[float64]: ",
		"var v par.Vi‸ew1[int]":         "type: type par.View1[T any]: View1 is a View",
		"math.Sqrt(‸":                   "function: func math.Sqrt(x float64) float64: The square root",
		"append(‸":                      "function: func append(s []T, more ...T) []T: Returns",
		"const n = 4 // rows\n‸n":       "constant: const n untyped int = 4: rows",
		"// g is new.\nfunc g(){}\ng(‸": "function: func g(): g is new.",
		fmt.Sprintf(inFile, "x.At(‸"):   "method: func At(i int) int: At reads",
		"1 + ‸2":                        "",
	} {
		answer, err := ask(protocol.Signature, text)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if s := answer.Signature; s != nil {
			got = s.Kind + ": " + s.Declaration + ": " + s.Doc
		}
		if !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"unused := moon.energy()\nA":   "",
		"x := 1\nx = \"s\"":            "here:2:5: cannot use",
		"A(1, 2)":                      "here:1:1: A is a View",
		"func g() { go g() }":          "here:1:12: go statements",
		"x := [\ny := nothing":         "here:2:3: syntax error",
		"var big [1 << 40]int":         "here:1:9: this array or struct is too large",
		fmt.Sprintf(inFile, ""):        "",
		fmt.Sprintf(inFile, "y := 1"):  "here:6:2: declared and not used",
		"package main\nimport \"fmt\"": "here:2:8: \"fmt\" imported and not used",
	} {
		_, err := ask(protocol.Errors, text)
		var faults front.Rejection
		if errors.As(err, &faults) != (want != "") || err != nil && (len(faults) != 1 || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestFormat(t *testing.T) {
	for text, want := range map[string]string{
		"package main\r\nfunc  f( ) {x:=1}":                          "package main\n\nfunc f() { x := 1 }\n",
		"  x:=1 // one\n\n\n// f is.\nfunc f( ) {\nx++\n}\nf( )\n":   "x := 1 // one\n\n// f is.\nfunc f() {\n\tx++\n}\nf()\n",
		"import (\n\"sort\"\n\"fmt\"\n)\nvar a=1;type t int;a+1":     "import (\n\t\"fmt\"\n\t\"sort\"\n)\nvar a = 1\ntype t int\na + 1",
		"func(){\nprintln(`a\n  b`)\n}()\nfor i:=0;i<3;i++{\ni++\n}": "func() {\n\tprintln(`a\n  b`)\n}()\nfor i := 0; i < 3; i++ {\n\ti++\n}",
		"1+2; // quiet": "1 + 2; // quiet",
		"// all\npackage main\nvar  x=1\nfunc main(){}\n": "// all\npackage main\n\nvar x = 1\n\nfunc main() {}\n",
		" // nothing ": "// nothing",
	} {
		for _, source := range []string{text, want} {
			if answer, err := ask(protocol.Format, source); err != nil || answer.Formatted != want {
				t.Errorf("%q: got %+v, %v; want %q", source, answer, err, want)
			}
		}
	}
	if _, err := ask(protocol.Format, "x := (1"); !errors.As(err, new(front.Rejection)) {
		t.Errorf("got %v, want a rejection", err)
	}
}

// FuzzAnswer checks that no text and no cursor makes an answer Stride's own failure.
func FuzzAnswer(f *testing.F) {
	for _, file := range earlier() {
		f.Add(string(file.Source), 30)
	}
	f.Add(fmt.Sprintf(inFile, "for i := range x.Size() { x.Set(i, len(`é`)) /* c */ }"), 80)
	f.Add("type s[T any] struct{ v []T }; func (x *s[T]) m() {}; L: y := s[int]{v: nil}; switch z := any(y).(type) { default: _ = z }; y.m", 70)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		for _, topic := range []protocol.Topic{protocol.Errors, protocol.Complete, protocol.Signature, protocol.Format} {
			question := protocol.Question{Topic: topic, Offset: offset, IsCell: !strings.HasPrefix(text, "package")}
			if _, err := editor.Answer(shared, protocol.File{Source: []byte(text)}, question); err != nil && !errors.As(err, new(front.Rejection)) {
				t.Fatalf("%s: %v", topic, err)
			}
		}
	})
}

func BenchmarkComplete(b *testing.B) {
	for b.Loop() {
		if _, err := ask(protocol.Complete, "for i := range A.‸"); err != nil {
			b.Fatal(err)
		}
	}
}
