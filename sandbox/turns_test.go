//go:build linux

package sandbox

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stride/runtime/protocol"
)

func TestJobsThatWouldNotFitTogetherTakeTurns(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		const total = 800 << 20
		box := newSandbox(t, Config{Kind: kind, Compiler: "none", TotalMemory: total})
		limits := Limits{Time: time.Minute, Memory: 320 << 20, Output: 1 << 20}
		var runners []*Runner
		for range 4 {
			runners = append(runners, start(t, box, limits))
		}
		var jobs sync.WaitGroup
		var waits atomic.Int32
		for _, runner := range runners {
			jobs.Go(func() {
				result := runner.Run(t.Context(), act("grow", "300"), func(report protocol.Report) {
					if report.Waiting != nil {
						waits.Add(1)
					}
				})
				if result.Verdict != protocol.OK {
					t.Errorf("%+v", result)
				}
			})
		}
		jobs.Wait()
		gone := slices.DeleteFunc(slices.Clone(runners), (*Runner).Alive)
		if load := box.Load(); waits.Load() == 0 || len(gone) < 2 || len(gone) == len(runners) || load.Held > total {
			t.Fatalf("%d waits, %d runners put away, %+v", waits.Load(), len(gone), load)
		}
		if result := gone[0].Run(t.Context(), act("count", ""), nil); !result.PutAway {
			t.Errorf("a job for a runner that was put away: %+v", result)
		}
	})
}

func TestASharedMachineRefusesAJobThatWouldFillIt(t *testing.T) {
	box := newSandbox(t, Config{Compiler: "none", LongLived: true, TotalMemory: 256 << 20})
	wantEnding(t, box.Run(t.Context(), DefaultLimits(), act("hoard deaf", ""), nil), protocol.Unavailable, "too little memory")
}

func TestATimedJobPausesOthersAndStopsTheirClocks(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		box := newSandbox(t, Config{Kind: kind, Compiler: "none"})
		limits := DefaultLimits()
		limits.Time = time.Second
		long, timed := start(t, box, limits), start(t, box, DefaultLimits())
		var ticks atomic.Int32
		ended := make(chan protocol.Result, 1)
		go func() {
			ended <- long.Run(t.Context(), act("tick", ""), func(report protocol.Report) {
				if report.Output != nil {
					ticks.Add(1)
				}
			})
		}()
		eventually(t, "the long job runs", func() bool { return ticks.Load() > 0 })

		job := act("wait", "")
		job.Timed = true
		ctx, stop := context.WithCancel(t.Context())
		timed.Run(ctx, job, func(report protocol.Report) {
			if report.Output == nil {
				return
			}
			defer stop()
			before := ticks.Load()
			time.Sleep(limits.Time + limits.Time/2)
			// Unpaused, it would tick until its time limit. A few ticks may have been on their way.
			if more := ticks.Load() - before; len(ended) > 0 || more > 30 {
				t.Errorf("beside a timed job, the other ticked %d times", more)
			}
		})
		result := <-ended
		wantEnding(t, result, protocol.TimeLimit, "still running after 1s")
		if !long.Alive() || !strings.Contains(strings.Join(result.Notes, ""), "was paused") {
			t.Errorf("alive: %v; notes: %q", long.Alive(), result.Notes)
		}
	})
}

func TestARunnerIsNotToldItsOwner(t *testing.T) {
	job := act("owner", "")
	job.Owner = "7"
	if told := printedBy(t, startFake(t, Process, DefaultLimits()), job); told != "" {
		t.Errorf("it was told %q", told)
	}
}
