package conformance

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"stride/internal/trial"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

// engine runs programs, with or without a C compiler.
type engine struct {
	trial.Engine
	warm bool
}

const (
	interpreted = trial.NoCompiler
	compiled    = "cc" // where code is hot
)

func newEngine(t *testing.T, compiler string) engine {
	e := engine{Engine: trial.New(t, compiler, t.TempDir())}
	e.Limits.Time = 8 * time.Minute // the slowest takes under two on an idle machine
	return e
}

// timed makes a program read the clock, after which Stride compiles every loop that it can, hot or not. No line moves.
func timed(source []byte) []byte {
	clause := regexp.MustCompile(`(?m)^package main`).FindIndex(source)[1]
	return slices.Concat(source[:clause], []byte(`; import theClock "time"`), source[clause:], []byte("\nfunc init() { theClock.Now() }\n"))
}

// outcome is a job's result, with both streams of its output in the order of writing.
type outcome struct {
	protocol.Result
	output string
}

func (e engine) run(t *testing.T, name string, source []byte) outcome {
	output, result := e.Run(t, protocol.Job{File: protocol.File{Name: name, Source: source}, Warm: e.warm})
	return outcome{result, output}
}

// differenceFrom is empty if the program ran to its end and printed what is wanted.
func (o outcome) differenceFrom(want string) string {
	if o.Verdict != protocol.OK {
		return fmt.Sprintf("%s: %v\nafter printing %.500q", o.Verdict, o.Diagnostics, o.output[max(0, len(o.output)-500):])
	}
	gotLines, wantLines := strings.SplitAfter(o.output, "\n"), strings.SplitAfter(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d differs:\n got %q\nwant %q", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}

// each runs a subtest for every name, two at a time, and waits for them all.
func each(t *testing.T, names []string, test func(t *testing.T, name string)) {
	var running sync.WaitGroup
	turns := make(chan struct{}, 2)
	for _, name := range names {
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			t.Run(name, func(t *testing.T) { test(t, name) })
		})
	}
	running.Wait()
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
