package runner_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
)

// notebook is a supervisor for a runner in this process.
type notebook struct {
	testing.TB
	commands *protocol.Sender[protocol.Command]
	reports  *protocol.Receiver[protocol.Report]
	compiles bool
	// onOutput hears that the running cell has printed something.
	onOutput func()
}

type cellRun struct {
	protocol.Result
	text string // printed and displayed
	grid *protocol.Grid
}

func newNotebook(t testing.TB, compiles bool) *notebook {
	if compiles {
		need.Program(t, "cc")
	}
	commandsIn, commandsOut := io.Pipe()
	reportsIn, reportsOut := io.Pipe()
	served := make(chan error)
	go func() { served <- runner.Serve(commandsIn, reportsOut) }()
	t.Cleanup(func() {
		_ = commandsOut.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return &notebook{t, protocol.NewSender[protocol.Command](commandsOut), protocol.NewReceiver[protocol.Report](reportsIn), compiles, func() {}}
}

func inBothModes(t *testing.T, test func(t *testing.T, compiles bool)) {
	t.Run("interpreted", func(t *testing.T) { test(t, false) })
	t.Run("compiled", func(t *testing.T) { test(t, true) })
}

func (n *notebook) send(command protocol.Command) {
	if err := n.commands.Send(command); err != nil {
		n.Error(err)
	}
}

func (n *notebook) compile(request *protocol.Compile) *protocol.Library {
	if !n.compiles {
		return &protocol.Library{ID: request.ID, NoCompiler: true}
	}
	path := filepath.Join(n.TempDir(), "kernel.so")
	cc := exec.Command("cc", "-O1", "-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-fPIC", "-shared", "-nostdlib", "-w", "-o", path, "-x", "c", "-")
	cc.Stdin = strings.NewReader(request.Source)
	if output, err := cc.CombinedOutput(); err != nil {
		return &protocol.Library{ID: request.ID, Failure: string(output)}
	}
	object, err := os.ReadFile(path)
	if err != nil {
		n.Fatal(err)
	}
	return &protocol.Library{ID: request.ID, Object: object}
}

func (n *notebook) do(job protocol.Job) (run cellRun) {
	n.send(protocol.Command{Job: &job})
	for {
		report, err := n.reports.Receive()
		switch {
		case err != nil:
			n.Fatal(err)
		case report.Compile != nil:
			n.send(protocol.Command{Library: n.compile(report.Compile)})
		case report.Output != nil:
			run.text += string(report.Output.Data)
			n.onOutput()
		case report.Display != nil:
			run.text, run.grid = run.text+report.Display.Text+"\n", report.Display.Grid
		case report.Result != nil:
			run.Result = *report.Result
			return run
		}
	}
}

func (n *notebook) run(name, source string, tools ...protocol.Tool) cellRun {
	return n.do(protocol.Job{Kind: protocol.Cell, File: protocol.File{Name: name, Source: []byte(source)}, Tools: tools})
}

func (n *notebook) mustRun(name, source string, tools ...protocol.Tool) cellRun {
	n.Helper()
	run := n.run(name, source, tools...)
	if run.Verdict != protocol.OK {
		n.Fatalf("%s: %s: %v", name, run.Verdict, run.Diagnostics)
	}
	return run
}

// check runs a cell and compares the outcome with its comments.
func (n *notebook) check(name, source string) {
	var text, stale string
	wants := map[int]string{}
	for i, line := range strings.Split(source, "\n") {
		if out, ok := strings.CutPrefix(line, "// out: "); ok {
			text += out + "\n"
		} else if cells, ok := strings.CutPrefix(line, "// stale: "); ok {
			stale = cells
		} else if _, quoted, ok := strings.Cut(line, "// want "); ok {
			wants[i+1], _ = strconv.Unquote(quoted)
		}
	}
	run := n.run(name, source)
	if got := strings.Join(run.Stale, " "); run.text != text || got != stale || (run.Verdict == protocol.OK) != (len(wants) == 0) {
		n.Errorf("%s\ngave %s, %q, stale %q; want %q, stale %q", source, run.Verdict, run.text, got, text, stale)
	}
	for _, d := range run.Diagnostics {
		if pattern := wants[d.Line]; d.File != name || pattern == "" || !regexp.MustCompile(pattern).MatchString(d.Message) {
			n.Errorf("%s\ngave %v, want %q", source, d, pattern)
		}
		delete(wants, d.Line)
	}
	if len(wants) > 0 {
		n.Errorf("%s\ngave nothing for %v", source, wants)
	}
}

func TestCells(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/cells.txtar")
	if err != nil {
		t.Fatal(err)
	}
	notebooks := map[string][]txtar.File{}
	for _, file := range archive.Files {
		notebooks[filepath.Dir(file.Name)] = append(notebooks[filepath.Dir(file.Name)], file)
	}
	inBothModes(t, func(t *testing.T, compiles bool) {
		for name, cells := range notebooks {
			t.Run(name, func(t *testing.T) {
				n := newNotebook(t, compiles)
				for _, cell := range cells {
					n.check(filepath.Base(cell.Name), string(cell.Data))
				}
			})
		}
	})
}

func TestCellPositionsSurviveHowItWasSaved(t *testing.T) {
	for clean, want := range map[string]string{
		"x := 0; func f() int { return 1 / x }\nx = f()\n": "cell:1:33: panic: runtime error: integer divide by zero\n\tcalled from cell:2:6",
		"import \"fmt\"\ntype é int; fmt.Println(y)\n":     "cell:2:26: undefined: y",
		"s := `a\nb`\nif len(s) == 3 { panic(s) }\n":       "cell:3:23: panic: a",
		"func f() {}\nx := (1 +\n":                         "cell:2:10: syntax error: expected operand, found the end of the text",
		"x := 1\nprintln(“x”)\n":                           "cell:2:9: smart quote “",
		strings.Repeat("{", 100_000) + "\n":                "cell:1:251: the source is nested too deeply",
		strings.Repeat("x++\n", 300_000):                   "cell:1:1: the source is too large",
	} {
		for _, saved := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSuffix(clean, "\n")} {
			if got := newNotebook(t, false).run("cell", saved).Diagnostics; len(got) != 1 || !strings.HasPrefix(got[0].String(), want) {
				t.Errorf("%.80q gave %v, want %s", saved, got, want)
			}
		}
	}
}

func TestOperandsAreReadInGCsOrder(t *testing.T) {
	want, err := exec.Command("go", "run", "testdata/order.go").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("testdata/order.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []protocol.JobKind{protocol.Program, protocol.Cell} {
		if run := newNotebook(t, false).do(protocol.Job{Kind: kind, File: protocol.File{Source: source}}); run.text != string(want) {
			t.Errorf("as a %s: %v\n%s\nwant\n%s", kind, run.Diagnostics, run.text, want)
		}
	}
}

func TestLargeValuesAreSampled(t *testing.T) {
	n := newNotebook(t, false)
	grid := n.mustRun("a", `import "stride/runtime/par"
		A := par.NewView3[complex64]("A", 1000, 3, 2, par.LayoutLeft)
		for i := range 1000 { for j := range 3 { A.Set(i, j, 0, complex(float32(i), float32(j))) } }
		A`).grid
	if len(grid.Rows) != 64 || grid.Rows[63] != 999 || !reflect.DeepEqual(grid.Columns, []int{0, 1, 2}) || !strings.HasSuffix(grid.Caption, "dimension 2, sampled") {
		t.Fatalf("got %q, rows %v, columns %v", grid.Caption, grid.Rows, grid.Columns)
	}
	for i, row := range grid.Rows {
		for j, column := range grid.Columns {
			if want := fmt.Sprintf("(%d+%di)", row, column); grid.Cells[i][j] != want {
				t.Errorf("got %s, want %s", grid.Cells[i][j], want)
			}
		}
	}
	grid = n.mustRun("b", `x := par.NewView1[int8]("[x]\n", 3); x.Set(2, -7); x`).grid
	if want := [][]string{{"0", "0", "-7"}}; !reflect.DeepEqual(grid.Cells, want) {
		t.Errorf("got %v, want %v", grid.Cells, want)
	}
	if text := n.mustRun("c", "make([]int, 1e6)").text; !strings.HasSuffix(text, " 0 …] (1000000 elements)\n") || len(text) > 300 {
		t.Errorf("got %.400s", text)
	}
}

func TestRerunningACellDoesNotGrowMemory(t *testing.T) {
	const size = 1 << 20
	for name, source := range map[string]string{
		"same type":  `A := allocate(); par.For("touch", 1, func(i int) { A.Set(i, 1) })`,
		"last value": `[]par.View1[byte]{allocate()}`,
		"new type":   `type box[T any] struct{ v T }; func (b box[T]) get() T { return b.v }; B := box[par.View1[byte]]{allocate()}; func read() byte { return B.get().At(0) }; f := func() { B.get() }; f()`,
		"failing":    `C := allocate(); panic(C)`,
		"program":    "package main\nimport \"stride/runtime/par\"\nvar A = par.NewView1[byte](\"A\", 1<<20)\nfunc main() { A.Set(0, 1) }",
	} {
		t.Run(name, func(t *testing.T) {
			n := newNotebook(t, false)
			n.mustRun("setup", `import "stride/runtime/par"; func allocate() par.View1[byte] { return par.NewView1[byte]("A", 1<<20) }`)
			var peaks []int64
			for range 100 {
				run := n.run("cell", source, protocol.MemoryHighWater)
				if (run.Verdict == protocol.OK) == (name == "failing") {
					t.Fatal(run.Diagnostics)
				}
				peaks = append(peaks, run.Memory.ViewBytes)
			}
			if peaks[99] < size || peaks[99] > peaks[2] {
				t.Errorf("the peaks were %v", peaks)
			}
		})
	}
}

func TestInterruptKeepsEarlierDefinitions(t *testing.T) {
	inBothModes(t, func(t *testing.T, compiles bool) {
		n := newNotebook(t, compiles)
		n.mustRun("setup", `import ("fmt"; "stride/runtime/par")
			x := par.NewView1[int]("x", 4)
			base := 40
			add := func(k int) int { return base + k }
			func total() int { return par.Reduce("total", 4, func(i int, sum *int) { *sum += x.At(i) + 1 }) }`)
		for _, endless := range []string{
			"for i := 0; ; i++ { base = 40 }",
			`par.For("spin", 4, func(i int) { for x.At(i) == 0 {} })`,
			`par.For("short chunks", par.Range(0, 1<<50).Schedule(par.Dynamic).ChunkSize(9), func(i int) { _ = x.At(0) })`,
			"for { func() { defer func() { recover() }(); total() }() }",
		} {
			n.onOutput = func() {
				time.AfterFunc(200*time.Millisecond, func() {
					n.send(protocol.Command{Stop: &protocol.Stop{Verdict: protocol.Interrupted, Message: "interrupted"}})
				})
			}
			run := n.run("endless", "fmt.Print(0); reached := 2\n"+endless+"\nbase := 0")
			if run.Verdict != protocol.Interrupted || run.Diagnostics[0].Line == 0 {
				t.Fatalf("%s gave %s: %v", endless, run.Verdict, run.Diagnostics)
			}
			n.onOutput = func() {}
			if got := n.mustRun("after", "add(reached) + total()").text; got != "46\n" {
				t.Errorf("after %s, got %q", endless, got)
			}
		}
	})
}

func TestAHotKernelFollowsARedefinition(t *testing.T) {
	n := newNotebook(t, true)
	n.mustRun("factor", "func factor() int { return 2 }")
	n.mustRun("setup", `import "stride/runtime/par"
		x, y := par.NewView1[int]("x", 1<<18), par.NewView1[int]("y", 1<<18)
		par.Fill(x, 1)
		func scale() int { par.For("scale", x.Size(), func(i int) { y.Set(i, factor()*x.At(i)) }); return y.At(7) }
		for timer := par.NewTimer(); timer.Seconds() < 0.05; { scale() }`)
	n.mustRun("factor", "func factor() int { return 3 }")
	if got := n.mustRun("after", "scale()").text; got != "3\n" {
		t.Errorf("got %q", got)
	}
}

func TestEditorJobsLeaveNothingBehind(t *testing.T) {
	n := newNotebook(t, false)
	ask := func(source string, topic protocol.Topic) cellRun {
		return n.do(protocol.Job{Kind: protocol.Editor, File: protocol.File{Name: "b", Source: []byte(source)}, Question: &protocol.Question{
			Topic: topic, Offset: len(source), IsCell: true, Earlier: []protocol.File{{Name: "a", Source: []byte("rows := 1")}},
		}})
	}
	if run := ask("ro", protocol.Complete); run.Verdict != protocol.OK || run.Answer.Completions[0].Name != "rows" {
		t.Errorf("got %+v", run)
	}
	if run := ask("rows + y", protocol.Errors); len(run.Diagnostics) != 1 || run.Diagnostics[0].String() != "b:1:8: undefined: y" {
		t.Errorf("got %+v", run)
	}
	n.check("c", `rows // want "undefined"`)

	// The library is shared, whichever side imports it first, and a cell keeps its positions.
	const imports = "import \"stride/runtime/par\"\n"
	ask(imports+"par.NewView1[int]", protocol.Errors)
	n.mustRun("d", imports+"v := par.NewView1[int](\"v\", 3)\nfunc at(i int) int { return v.At(i) }")
	if run := ask(imports+"par.NewView1[int](", protocol.Signature); run.Answer == nil || run.Answer.Signature.Doc == "" {
		t.Errorf("got %+v", run)
	}
	if run := ask("v.At(0)", protocol.Errors); len(run.Diagnostics) != 1 {
		t.Errorf("the editor saw a cell that it was not given: %+v", run)
	}
	run := n.do(protocol.Job{Kind: protocol.Cell, File: protocol.File{Name: "e", Source: []byte("at(3)")}})
	if len(run.Diagnostics) != 1 || run.Diagnostics[0].File != "d" || run.Diagnostics[0].Line != 3 {
		t.Errorf("got %+v", run)
	}
}

// BenchmarkCell times a cell after so many others, each of which defines a variable, a type and a function.
func BenchmarkCell(b *testing.B) {
	for _, earlier := range []int{1, 200} {
		b.Run(fmt.Sprint("after", earlier), func(b *testing.B) {
			n := newNotebook(b, false)
			for i := range earlier {
				n.mustRun(fmt.Sprint(i), fmt.Sprintf(`import "fmt"; type t%d int; v%[1]d := t%[1]d(1); func f%[1]d() { fmt.Println(v%[1]d) }; f%[1]d()`, i))
			}
			for b.Loop() {
				n.mustRun("timed", "sum := 0\nfor i := range 10 { sum += i * int(v0) }\nsum")
			}
		})
	}
}
