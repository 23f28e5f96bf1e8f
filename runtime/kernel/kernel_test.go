package kernel_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stride/internal/trial"
	"stride/runtime/front"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

func read(t *testing.T, name string) string {
	source, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

type runFunc func(source string) (output string, result protocol.Result)

func runWith(t *testing.T, compiler, cache string, space protocol.Space) runFunc {
	engine := trial.New(t, compiler, cache)
	return func(source string) (string, protocol.Result) {
		return engine.Run(t, protocol.Job{Space: space, File: protocol.File{Source: []byte(source)}})
	}
}

// everywhere runs a test with each compiler and with none, on each space.
func everywhere(t *testing.T, test func(t *testing.T, run runFunc)) {
	for _, compiler := range []string{"gcc", "clang", "none"} {
		cache := t.TempDir()
		for _, space := range protocol.CPUSpaces() {
			t.Run(fmt.Sprint(compiler, "/", space), func(t *testing.T) { test(t, runWith(t, compiler, cache, space)) })
		}
	}
}

func TestOutputIsGoRuns(t *testing.T) {
	for _, name := range []string{"testdata/language.go", "testdata/loops.go", "testdata/unmanaged.go"} {
		want, err := exec.Command("go", "run", name).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, want)
		}
		everywhere(t, func(t *testing.T, run runFunc) {
			if got, result := run(read(t, name)); result.Verdict != protocol.OK || got != string(want) {
				t.Errorf("%s: %v\ngot:\n%s\nwant:\n%s", name, result.Diagnostics, got, want)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	source := read(t, "testdata/refusals.go")
	everywhere(t, func(t *testing.T, run runFunc) {
		_, result := run(source)
		got := map[int]string{}
		for _, diagnostic := range result.Diagnostics {
			got[diagnostic.Line] = diagnostic.Message
		}
		for i, line := range strings.Split(source, "\n") {
			_, quoted, wanted := strings.Cut(line, "// want ")
			want, _ := strconv.Unquote(quoted)
			if message, refused := got[i+1]; refused != wanted || !strings.Contains(message, want) {
				t.Errorf("line %d: got %q, want %q", i+1, message, want)
			}
		}
		if result.Verdict != protocol.Rejected {
			t.Errorf("the verdict is %s", result.Verdict)
		}
	})
}

// program has a helper on line 3 and a body on line 7.
func program(helper, body string) string {
	return "package main\nimport \"stride/runtime/par\"\n" + helper + "\nfunc main() {\n" +
		"defer func() { recover() }()\nv := par.NewView2[int](\"v\", 50_000, 3)\n" + body + "\n}\n"
}

func TestFailuresInKernels(t *testing.T) {
	everywhere(t, func(t *testing.T, run runFunc) {
		for _, test := range []struct{ helper, body, want string }{
			{"", `par.For("k", 60_000, func(i int) { v.Set(i+20_000, 0, 1) })`,
				`^main.go:7:41: panic: view "v": index 50000 is outside dimension 0 \(extent 50000\)`},
			{"func get(v par.View2[int], j int) int { return v.At(0, j) }", `par.For("k", 9, func(i int) { get(v, -i) })`,
				`^main.go:3:52: panic: view "v": index -1 is outside dimension 1 \(extent 3\)\n\tcalled from main.go:7:34\n`},
			{"", `par.For("k", 9, func(i int) { v.Set(i, 0, 1/(i-7)) })`, `^main.go:7:44: panic: runtime error: integer divide by zero`},
			{"", `par.For("k", 9, func(i int) { var a [4]int; v.Set(i, 0, a[i]) })`, `^main.go:7:58: .* index out of range \[4\] with length 4`},
			{"", `par.For("k", 9, func(i int) { var p *int; v.Set(i, 0, *p) })`, `^main.go:7:55: .* nil pointer`},
			{"", `par.For("k", 9, func(i int) { if v.At(i, 0) < i { panic(i) } })`, `^main.go:7:56: panic: 1\n`},
			{"var f func(int)", `par.For("k", v.Size(), f)`, `^main.go:7:8: .* nil pointer`},
			{"var kernels [1]func(int)", "n := v.Size(); kernels[0] = func(int) { n++ }; par.For(\"k\", 1, kernels[0])",
				`^main.go:7:41: kernels cannot write to n`},
		} {
			_, result := run(program(test.helper, test.body))
			if len(result.Diagnostics) != 1 || !regexp.MustCompile(test.want).MatchString(result.Diagnostics[0].String()) {
				t.Errorf("%s\ngot  %v\nwant %s", test.body, result.Diagnostics, test.want)
			}
		}
	})
}

func plan(t *testing.T, source string) (*front.Session, kernel.Plan) {
	session := front.NewSession()
	unit, err := session.Program(protocol.File{Name: "main.go", Source: []byte(source)})
	if err != nil {
		t.Fatal(err)
	}
	return session, kernel.NewTranslator().Plan(unit.Packages, unit.Entries)
}

func TestHostLoopsAreCompiled(t *testing.T) {
	source := read(t, "testdata/loops.go")
	session, planned := plan(t, source)
	lines := strings.Split(source, "\n")
	var got, want []int
	for _, variant := range planned.Loops {
		poll := slices.IndexFunc(variant.Routine.Sites, func(site kernel.Site) bool { return site.Raise == nil && site.Exit == nil })
		position, _ := session.Position(variant.Routine.Sites[poll].Trace[0])
		for !strings.Contains(lines[position.Line-1], "for ") {
			position.Line--
		}
		got = append(got, position.Line)
	}
	for i, line := range lines {
		if strings.HasSuffix(line, "// compiled") {
			want = append(want, i+1)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("compiled the loops on lines %v, want %v", got, want)
	}
}

func TestTextHoldsNoCapturedValueOrString(t *testing.T) {
	text := func(prefix, scale, format string) string {
		_, planned := plan(t, "package main\n"+prefix+`import ("fmt"; "stride/runtime/par")
			func main() { scale := `+scale+`; par.For("k", 9, func(i int) { fmt.Printf("`+format+`", i*scale) }) }`)
		return kernel.File([]*kernel.Routine{planned.Kernels[0].Routine})
	}
	if first, second := text("", "2", "%d"), text("// a comment\n\n", "12345", "*/ %x"); first != second {
		t.Errorf("the texts differ:\n%s\n%s", first, second)
	}
}

func TestOnlyAPatternsSumIsSplitIntoLanes(t *testing.T) {
	for body, want := range map[string]bool{
		`par.Reduce("k", 99, func(i int, sum *float64) { *sum += float64(v.At(i, 0)) })`:                                                         true,
		`par.For("k", 9, func(i int) { update := 0.0; for j := range v.Extent(0) { update += float64(v.At(j, 1)) }; v.Set(i, 0, int(update)) })`: false,
	} {
		_, planned := plan(t, program("", body))
		if got := strings.Contains(kernel.File([]*kernel.Routine{planned.Kernels[0].Routine}), "_lanes["); got != want {
			t.Errorf("%s: split is %t", body, got)
		}
	}
}
