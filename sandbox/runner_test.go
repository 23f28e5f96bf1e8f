//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"stride/runtime/protocol"
)

func TestRunnerServesJobsInTurn(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := startFake(t, kind, DefaultLimits())
		counts := make([]string, 5)
		var jobs sync.WaitGroup
		for i := range counts {
			jobs.Go(func() { _, counts[i] = perform(t.Context(), runner, act("count", "")) })
		}
		jobs.Wait()
		if slices.Sort(counts); strings.Join(counts, "") != "12345" {
			t.Errorf("the jobs printed %q", counts)
		}
		if got, want := printedBy(t, runner, act("memory limit", "")), fmt.Sprint(DefaultLimits().Memory); got != want {
			t.Errorf("the job's memory limit is %s, want %s", got, want)
		}
	})
}

func TestLimits(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		short := Limits{Time: 100 * time.Millisecond, Memory: 1 << 30, Output: 1 << 20}
		small := Limits{Time: time.Minute, Memory: 16 << 20, Output: 1 << 20}
		quiet := Limits{Time: time.Minute, Memory: 1 << 30, Output: 2500}
		for _, test := range []struct {
			act     string
			limits  Limits
			verdict protocol.Verdict
			message string
			line    int
			killed  bool
		}{
			{"wait", short, protocol.TimeLimit, "after 100ms", stoppedLine, false},
			{"claim success", short, protocol.TimeLimit, "after 100ms", 0, false},
			{"deaf", short, protocol.TimeLimit, "after 100ms", 0, true},
			{"hoard", small, protocol.MemoryLimit, "more than 16 MiB", stoppedLine, false},
			{"hoard deaf", small, protocol.MemoryLimit, "more than 16 MiB", 0, true},
			{"flood output", quiet, protocol.OutputLimit, "more than 2.441 KiB", stoppedLine, false},
			{"flood nothing", quiet, protocol.OutputLimit, "output limit", stoppedLine, false},
			{"flood displays", quiet, protocol.OutputLimit, "output limit", stoppedLine, false},
			{"flood events", quiet, protocol.OutputLimit, "output limit", stoppedLine, false},
			{"flood records", quiet, protocol.OutputLimit, "output limit", stoppedLine, false},
			{"exhaust the heap", small, protocol.MemoryLimit, "memory limit", 0, true},
			{"recurse", small, protocol.StackLimit, "stack overflow", 0, true},
		} {
			t.Run(test.act, func(t *testing.T) {
				t.Parallel()
				if build, _ := debug.ReadBuildInfo(); test.act == "exhaust the heap" && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
					t.Skip("the race detector runs out of addresses first, and dies with other words")
				}
				runner := startFake(t, kind, test.limits)
				result, _ := perform(t.Context(), runner, act(test.act, ""))
				wantEnding(t, result, test.verdict, test.message)
				if line := result.Diagnostics[0].Line; line != test.line {
					t.Errorf("stopped at line %d, want %d", line, test.line)
				}
				if runner.Alive() == test.killed {
					t.Errorf("Alive() = %v", runner.Alive())
				}
			})
		}
	})
}

func TestMemoryFilesCount(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := startFake(t, kind, Limits{Time: 20 * time.Second, Memory: 16 << 20, Output: 1 << 20})
		result, _ := perform(t.Context(), runner, act("hoard files", ""))
		wantEnding(t, result, protocol.MemoryLimit, "more than 16 MiB")
	})
}

func TestOutputIsCutAtTheLimit(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := startFake(t, kind, Limits{Time: time.Minute, Memory: 1 << 30, Output: 5})
		result, printed := perform(t.Context(), runner, act("print", "123456"))
		wantEnding(t, result, protocol.OutputLimit, "more than 5 bytes")
		if printed != "12345" {
			t.Errorf("printed %q", printed)
		}
		if got := printedBy(t, runner, act("print", "abcde")); got != "abcde" {
			t.Errorf("the next job printed %q", got)
		}
	})
}

func TestInterruptKeepsTheRunner(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := startFake(t, kind, DefaultLimits())
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		result := runner.Run(ctx, act("wait", ""), func(protocol.Report) { interrupt() })
		wantEnding(t, result, protocol.Interrupted, "interrupted")
		wantEnding(t, runner.Run(ctx, act("count", ""), nil), protocol.Interrupted, "interrupted")
		if got := printedBy(t, runner, act("count", "")); got != "2" {
			t.Errorf("the runner has run %s jobs, want 2", got)
		}
	})
}

func TestCloseInterruptsTheJob(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := startFake(t, kind, DefaultLimits())
		result := runner.Run(t.Context(), act("deaf", ""), func(protocol.Report) { runner.Close() })
		wantEnding(t, result, protocol.Interrupted, "interrupted")
		if runner.Alive() {
			t.Error("a closed runner is alive")
		}
	})
}

func TestLimitsHoldWhileTheCallerBlocks(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		t.Parallel()
		runner := startFake(t, kind, Limits{Time: 100 * time.Millisecond, Memory: 1 << 30, Output: 1 << 20})
		result := runner.Run(t.Context(), act("deaf", ""), func(protocol.Report) { <-runner.child.exited })
		wantEnding(t, result, protocol.TimeLimit, "time limit")
	})
}

func TestBrokenRunnersAreStridesFailure(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		for _, test := range []struct{ act, argument, message string }{
			{"crash", "", "died (exit status 2)"},
			{"leave", "", "without a result"},
			{"say", "hello\n", "broke the protocol"},
			{"say", "{}\n", "broke the protocol"},
			{"say", `{"output":{},"result":{"verdict":"ok"}}` + "\n", "broke the protocol"},
			{"say", `{"result":{"verdict":"perfect"}}` + "\n", "unknown verdict"},
			{"say", `{"result":{}}` + "\n", "unknown verdict"},
			{"say", `{"waiting":{"position":1}}` + "\n", "broke the protocol"},
			{"say too much", "", "broke the protocol"},
		} {
			t.Run(test.act, func(t *testing.T) {
				runner := startFake(t, kind, DefaultLimits())
				result, printed := perform(t.Context(), runner, act(test.act, test.argument))
				wantEnding(t, result, protocol.Internal, test.message)
				if all := fmt.Sprint(result, printed); strings.Contains(all, "secret") || strings.Contains(all, "goroutine") {
					t.Errorf("the runner's stderr leaked: %s", all)
				}
				if runner.Alive() {
					t.Error("the runner is alive")
				}
				if again, _ := perform(t.Context(), runner, act("count", "")); again.Verdict != protocol.Internal {
					t.Errorf("a job in the dead runner gave %+v", again)
				}
			})
		}
	})
}

func TestMemoryPeakIsEachJobsOwn(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := startFake(t, kind, DefaultLimits())
		peakKB := func(name string) int64 {
			job := act(name, "")
			job.Tools = []protocol.Tool{protocol.MemoryHighWater}
			return runner.Run(t.Context(), job, nil).Memory.ResidentKB
		}
		large, small := peakKB("touch 64 MiB"), peakKB("count")
		if grown := large - small; small <= 0 || grown < 60<<10 || grown > 68<<10 {
			t.Errorf("the peaks are %d kB with 64 MiB touched, and %d kB without", large, small)
		}
	})
}

func TestOversizedSourceIsRejected(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		result, _ := perform(t.Context(), startFake(t, kind, DefaultLimits()), act("print", strings.Repeat(" ", protocol.MaxSourceBytes+1)))
		wantEnding(t, result, protocol.Rejected, "the limit is 1 MiB")
	})
}

func TestMissingLimitIsRefused(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		result := newSandbox(t, Config{Kind: kind, Compiler: "none"}).Run(t.Context(), Limits{Time: time.Second}, act("count", ""), nil)
		wantEnding(t, result, protocol.Internal, "limits must be positive")
	})
}

func TestSandboxDecidesWhatAJobMayDo(t *testing.T) {
	for _, test := range []struct {
		config Config
		kind   protocol.JobKind
		asks   bool
		want   string
	}{
		{Config{}, protocol.Cell, true, "false 4294967296"},
		{Config{OwnCode: true, DeviceMemory: 5}, protocol.Program, false, "true 5"},
		{Config{}, protocol.Exam, true, "unavailable"},
		{Config{Kind: Container}, protocol.Cell, false, "true 4294967296"},
		{Config{Kind: Container}, protocol.Exam, false, "false 4294967296"},
		{Config{Kind: Container}, protocol.Exam, true, "true 4294967296"},
	} {
		t.Run(string(test.config.Kind)+" "+string(test.kind), func(t *testing.T) {
			job := act("grants", "")
			job.Kind, job.AllowNative, job.DeviceMemoryLimit = test.kind, test.asks, 1<<50
			result, printed := perform(t.Context(), start(t, newSandbox(t, test.config), DefaultLimits()), job)
			if got := cmp.Or(printed, string(result.Verdict)); got != test.want {
				t.Errorf("%+v: got %s", test, got)
			}
		})
	}
}

func TestClosingTheSandboxEndsItsRunners(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		box := newSandbox(t, Config{Kind: kind})
		runner := start(t, box, DefaultLimits())
		wantEnding(t, runner.Run(t.Context(), act("deaf", ""), func(protocol.Report) { box.Close() }), protocol.Interrupted, "interrupted")
		if _, err := box.Start(DefaultLimits(), protocol.Threads); err == nil {
			t.Error("a closed sandbox started a runner")
		}
	})
}

func BenchmarkFreshRunner(b *testing.B) {
	for name, config := range map[string]Config{"process": {}, "container": {Kind: Container}, "spare container": {Kind: Container, LongLived: true}} {
		b.Run(name, func(b *testing.B) {
			box := newSandbox(b, config)
			box.Prepare(DefaultLimits(), protocol.Threads)
			for b.Loop() {
				if config.LongLived {
					b.StopTimer()
					time.Sleep(time.Second) // for the next spare
					b.StartTimer()
				}
				if result := box.Run(b.Context(), DefaultLimits(), act("count", ""), nil); result.Verdict != protocol.OK {
					b.Fatal(result)
				}
			}
		})
	}
}
