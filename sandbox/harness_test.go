//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	"stride/internal/need"
	"stride/runtime/protocol"
)

func newSandbox(t testing.TB, config Config) *Sandbox {
	t.Helper()
	if config.CacheDir == "" {
		config.CacheDir = t.TempDir()
	}
	_, err := prepareIsolation(config.Kind)
	need.NoError(t, err)
	if config.Kind == Container {
		config.Engine = need.Engine(t)
		config.Images.CPU = cmp.Or(config.Images.CPU, testImage(t))
		config.Images.CUDA, config.Images.HIP = config.Images.CPU, config.Images.CPU
	}
	box, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(box.Close)
	return box
}

// inEachSandbox runs a test once for each kind of sandbox.
func inEachSandbox(t *testing.T, test func(t *testing.T, kind Kind)) {
	for _, kind := range Kinds() {
		t.Run(string(kind), func(t *testing.T) { test(t, kind) })
	}
}

func start(t testing.TB, box *Sandbox, limits Limits) *Runner {
	t.Helper()
	runner, err := box.Start(limits, protocol.Threads)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	return runner
}

func startFake(t testing.TB, kind Kind, limits Limits) *Runner {
	t.Helper()
	return start(t, newSandbox(t, Config{Kind: kind, Compiler: "none"}), limits)
}

func act(name, argument string) protocol.Job {
	return protocol.Job{Kind: protocol.Cell, File: protocol.File{Name: name, Source: []byte(argument)}}
}

// perform returns how a job ended, and what it printed.
func perform(ctx context.Context, runner *Runner, job protocol.Job) (protocol.Result, string) {
	var printed strings.Builder
	result := runner.Run(ctx, job, func(report protocol.Report) {
		if report.Output != nil {
			printed.Write(report.Output.Data)
		}
	})
	return result, printed.String()
}

// printedBy returns the output of a job that must succeed.
func printedBy(t testing.TB, runner *Runner, job protocol.Job) string {
	t.Helper()
	result, printed := perform(t.Context(), runner, job)
	if result.Verdict != protocol.OK {
		t.Fatalf("%s: %+v", job.File.Name, result)
	}
	return printed
}

func wantEnding(t *testing.T, result protocol.Result, verdict protocol.Verdict, message string) {
	t.Helper()
	if result.Verdict != verdict || len(result.Diagnostics) != 1 || !strings.Contains(result.Diagnostics[0].Message, message) {
		t.Fatalf("got %+v, want %s with %q", result, verdict, message)
	}
}

// eventually waits for something that another goroutine or process will do.
func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}
