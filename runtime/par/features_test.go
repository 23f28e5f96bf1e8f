package par_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"stride/internal/trial"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

// An engine is a way in which Stride runs a program.
type engine struct {
	name, compiler string
	space          protocol.Space
}

// A new execution space joins every test here with one line. The first engine is the one that the others must agree with.
var engines = []engine{
	{"serial", "cc", protocol.Serial},
	{"threads", "cc", protocol.Threads},
	{"interpreted", "none", protocol.Threads},
	{"cuda", "cc", protocol.CUDA},
	{"hip", "cc", protocol.HIP},
}

// simulated joins only the tests whose programs are small and keep a GPU's rules, since it ends any other with a finding.
var simulated = engine{"sim", "none", protocol.Sim}

// kernelCache is shared by all the tests.
var kernelCache string

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	kernelCache = must(os.MkdirTemp("", "stride-kernels-"))
	defer func() { _ = os.RemoveAll(kernelCache) }()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A program is a file of package main. It has a binary if Go has built it.
type program struct {
	protocol.File
	binary string
}

func load(path string) program {
	return program{File: protocol.File{Name: filepath.Base(path), Source: must(os.ReadFile(path))}}
}

// build makes all the programs with one go command, to which each file appears in a folder of its own.
// Optimising their many instances of generic functions would double the time.
func build(t *testing.T, paths ...string) (programs []program) {
	out, replace := t.TempDir(), map[string]string{}
	overlay := filepath.Join(out, "overlay.json")
	args := []string{"build", "-gcflags=-N -l -dwarf=false", "-ldflags=-w", "-overlay", overlay, "-o", out}
	for _, path := range paths {
		folder := strings.TrimSuffix(must(filepath.Abs(path)), ".go")
		replace[filepath.Join(folder, "main.go")] = folder + ".go"
		args = append(args, folder)
		programs = append(programs, program{load(path).File, filepath.Join(out, filepath.Base(folder))})
	}
	if err := os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": replace})), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return programs
}

func (p program) goRun(space protocol.Space, name, value string) (string, error) {
	command := exec.Command(p.binary, "--set", name+"="+value)
	command.Env = append(os.Environ(), "STRIDE_SPACE="+string(space))
	output, err := command.CombinedOutput()
	return string(output), err
}

type runFunc func(t *testing.T, p program, name, value string) (output string, result protocol.Result)

// open skips the test if the engine's GPU is not here.
func (e engine) open(t *testing.T) runFunc {
	box := trial.New(t, e.compiler, kernelCache)
	run := func(t *testing.T, p program, name, value string) (string, protocol.Result) {
		return box.Run(t, protocol.Job{Space: e.space, File: p.File, Params: protocol.Params{name: value}})
	}
	if e.space.NeedsGPU() {
		if _, result := run(t, programOf("par.Fence()"), "unused", ""); result.Verdict == protocol.Unavailable {
			t.Skip(result.Diagnostics)
		}
	}
	return run
}

func onEachEngine(t *testing.T, test func(t *testing.T, run runFunc), more ...engine) {
	for _, e := range slices.Concat(engines, more) {
		t.Run(e.name, func(t *testing.T) { test(t, e.open(t)) })
	}
}

// eachLayout tries a program under both layouts, if it reads that parameter.
func eachLayout(t *testing.T, programs []program, test func(t *testing.T, p program, layout string)) {
	for _, p := range programs {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			t.Run("left", func(t *testing.T) { test(t, p, "left") })
			if bytes.Contains(p.Source, []byte(`"layout"`)) {
				t.Run("right", func(t *testing.T) { test(t, p, "right") })
			}
		})
	}
}

// The programs check their own results, and print WRONG where one is, so that a run shows all its faults.
// Every way of running them must also print the same. Only the subtest "go run" needs the go command.
func TestFeatures(t *testing.T) {
	t.Parallel()
	paths, serial := must(filepath.Glob("testdata/features/*.go")), engines[0].open(t)
	var programs []program
	for _, path := range paths {
		programs = append(programs, load(path))
	}
	var references sync.Map
	compare := func(t *testing.T, p program, layout, got string) {
		reference, _ := references.LoadOrStore([2]string{p.Name, layout}, sync.OnceValues(func() (string, protocol.Result) {
			return serial(t, p, "layout", layout)
		}))
		want, result := reference.(func() (string, protocol.Result))()
		if got != want || got == "" || strings.Contains(got, "WRONG") {
			t.Errorf("got:\n%.8000s\nand serial gives (%s %v):\n%.4000s", got, result.Verdict, result.Diagnostics, want)
		}
	}
	t.Run("go run", func(t *testing.T) {
		eachLayout(t, build(t, paths...), func(t *testing.T, p program, layout string) {
			for _, space := range protocol.CPUSpaces() {
				got, err := p.goRun(space, "layout", layout)
				if err != nil {
					t.Fatalf("%s: %v\n%s", space, err, got)
				}
				compare(t, p, layout, got)
			}
		})
	})
	onEachEngine(t, func(t *testing.T, run runFunc) {
		eachLayout(t, programs, func(t *testing.T, p program, layout string) {
			got, result := run(t, p, "layout", layout)
			if result.Verdict != protocol.OK {
				t.Fatalf("%s: %v\nafter:\n%s", result.Verdict, result.Diagnostics, got[max(0, len(got)-8000):])
			}
			compare(t, p, layout, got)
		})
	}, simulated)
}

func TestMisuseInKernels(t *testing.T) { testMisuse(t, "testdata/kernel_misuse.go") }

func testMisuse(t *testing.T, path string) {
	t.Parallel()
	p := load(path)
	type misuse struct {
		line    int
		message string
	}
	var misuses []misuse
	for i, line := range strings.Split(string(p.Source), "\n") {
		if _, message, found := strings.Cut(line, "// want "); found {
			misuses = append(misuses, misuse{i + 1, "panic: " + message})
		}
	}
	t.Run("go run", func(t *testing.T) {
		built := build(t, path)[0]
		for i, want := range misuses {
			if got, err := built.goRun(protocol.Threads, "case", fmt.Sprint(i)); err == nil || !strings.HasPrefix(got, want.message) {
				t.Errorf("got %.200s\nwant %s", got, want.message)
			}
		}
	})
	onEachEngine(t, func(t *testing.T, run runFunc) {
		for i, want := range misuses {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				_, result := run(t, p, "case", fmt.Sprint(i))
				if got := result.Diagnostics; result.Verdict != protocol.Panicked || got[0].Line != want.line || !strings.HasPrefix(got[0].Message, want.message) {
					t.Errorf("%s: got %v\nwant, on line %d, %s", result.Verdict, got, want.line, want.message)
				}
			})
		}
	}, simulated)
}

func TestOnlyTheKernelsOfACPUReachHostSpace(t *testing.T) {
	p := programOf(`v := par.NewView1[int]("v", 4, par.HostSpace); fmt.Println(par.HostSpace.AccessibleFromKernels()); par.For("k", 4, func(i int) { v.Set(i, 1) }); par.Fence()`)
	onEachEngine(t, func(t *testing.T, run runFunc) {
		output, result := run(t, p, "unused", "")
		const message = `view "v" is in HostSpace, which a kernel on a GPU cannot reach`
		refused := result.Verdict == protocol.Panicked && result.Diagnostics[0].Line == 5 && strings.Contains(result.Diagnostics[0].Message, message)
		if allowed := result.Verdict == protocol.OK; (!allowed || output != "true\n") && (!refused || output != "false\n") {
			t.Errorf("%s: %v\nafter: %s", result.Verdict, result.Diagnostics, output)
		}
	})
}
