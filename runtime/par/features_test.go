package par_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

// engines are the ways in which Stride runs a program. A new execution space joins every test here with one line.
var engines = []struct {
	name, compiler string
	space          protocol.Space
}{
	{"serial", "cc", protocol.Serial},
	{"threads", "cc", protocol.Threads},
	{"interpreted", "none", protocol.Threads},
}

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A program is a file of package main, which Go has built.
type program struct {
	protocol.File
	binary string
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
		file := protocol.File{Name: filepath.Base(path), Source: must(os.ReadFile(path))}
		programs = append(programs, program{file, filepath.Join(out, filepath.Base(folder))})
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

func onEachEngine(t *testing.T, test func(t *testing.T, run runFunc)) {
	cache := t.TempDir()
	for _, engine := range engines {
		t.Run(engine.name, func(t *testing.T) {
			if engine.compiler != "none" {
				need.Program(t, engine.compiler)
			}
			box, err := sandbox.New(sandbox.Config{Compiler: engine.compiler, CacheDir: cache})
			need.NoError(t, err)
			test(t, func(t *testing.T, p program, name, value string) (string, protocol.Result) {
				var output strings.Builder
				job := protocol.Job{Kind: protocol.Program, Space: engine.space, File: p.File, Params: protocol.Params{name: value}}
				result := box.Run(t.Context(), sandbox.DefaultLimits(), job, func(report protocol.Report) {
					if report.Output != nil {
						output.Write(report.Output.Data)
					}
				})
				return output.String(), result
			})
		})
	}
}

// The programs check their own results, and every way of running them must also print the same.
func TestFeatures(t *testing.T) {
	t.Parallel()
	programs := build(t, must(filepath.Glob("testdata/features/*.go"))...)
	eachCase := func(t *testing.T, test func(t *testing.T, p program, layout string)) {
		for _, p := range programs {
			t.Run(p.Name, func(t *testing.T) {
				t.Parallel()
				for _, layout := range []string{"left", "right"} {
					t.Run(layout, func(t *testing.T) { test(t, p, layout) })
				}
			})
		}
	}
	compare := func(t *testing.T, p program, layout, got string) {
		if want, err := p.goRun(protocol.Serial, "layout", layout); err != nil || got != want || want == "" {
			t.Errorf("got:\n%s\nbut go run on one thread gives (error: %v):\n%s", got, err, want)
		}
	}
	t.Run("go run", func(t *testing.T) {
		eachCase(t, func(t *testing.T, p program, layout string) {
			got, err := p.goRun(protocol.Threads, "layout", layout)
			if err != nil {
				t.Fatalf("%v\n%s", err, got)
			}
			compare(t, p, layout, got)
		})
	})
	onEachEngine(t, func(t *testing.T, run runFunc) {
		eachCase(t, func(t *testing.T, p program, layout string) {
			got, result := run(t, p, "layout", layout)
			if result.Verdict != protocol.OK {
				t.Fatalf("%s: %v\nafter:\n…%s", result.Verdict, result.Diagnostics, got[max(0, len(got)-300):])
			}
			compare(t, p, layout, got)
		})
	})
}

func TestMisuseInKernels(t *testing.T) { testMisuse(t, "testdata/kernel_misuse.go") }

func testMisuse(t *testing.T, path string) {
	t.Parallel()
	p := build(t, path)[0]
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
	for i, want := range misuses {
		if got, err := p.goRun(protocol.Threads, "case", fmt.Sprint(i)); err == nil || !strings.HasPrefix(got, want.message) {
			t.Errorf("go run: got %.200s\nwant %s", got, want.message)
		}
	}
	onEachEngine(t, func(t *testing.T, run runFunc) {
		for i, want := range misuses {
			_, result := run(t, p, "case", fmt.Sprint(i))
			if got := result.Diagnostics; result.Verdict != protocol.Panicked || got[0].Line != want.line || !strings.HasPrefix(got[0].Message, want.message) {
				t.Errorf("%s: got %v\nwant, on line %d, %s", result.Verdict, got, want.line, want.message)
			}
		}
	})
}
