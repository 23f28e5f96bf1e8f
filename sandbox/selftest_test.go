//go:build linux

package sandbox

import (
	"errors"
	"testing"
	"time"

	"stride/runtime/protocol"
)

func TestTroubleCostsOnlyItsOwnRun(t *testing.T) {
	short := Limits{Time: 100 * time.Millisecond, Memory: 1 << 30, Output: 1 << 20}
	for _, test := range []struct {
		act     string
		limits  Limits
		verdict protocol.Verdict
	}{
		{"wait", short, protocol.TimeLimit}, {"deaf", short, protocol.TimeLimit},
		{"crash", DefaultLimits(), protocol.Internal}, {"fault", DefaultLimits(), protocol.Panicked},
	} {
		t.Run(test.act, func(t *testing.T) {
			t.Parallel()
			rack := newRack(t, Config{}, 1)
			bystander, culprit := rack.runner(t, DefaultLimits()), rack.runner(t, test.limits)
			printedBy(t, bystander, act("count", ""))
			if result, _ := perform(t.Context(), culprit, act(test.act, "")); result.Verdict != test.verdict || culprit.Alive() {
				t.Errorf("got %+v, and Alive() = %v", result, culprit.Alive())
			}
			if got := printedBy(t, bystander, act("count", "")); got != "2" || !isClosed(culprit.child.exited) || rack.tests.Load() != 1 {
				t.Errorf("the next job printed %s, after %d self-tests", got, rack.tests.Load())
			}
		})
	}
}

func TestOneShotSandboxPaysForNoSelfTest(t *testing.T) {
	for _, name := range []string{"count", "crash"} {
		rack := newRack(t, Config{}, 1)
		rack.runOnce(t, name)
		if rack.Close(); rack.tests.Load() != 0 || len(rack.spares.oldest) != 0 {
			t.Errorf("%s: %d self-tests and %d spares", name, rack.tests.Load(), len(rack.spares.oldest))
		}
	}
}

func TestLongLivedSandboxTestsItsCardAndKeepsASpare(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		rack := newRack(t, Config{Kind: kind, LongLived: true}, 1)
		rack.Prepare(DefaultLimits(), protocol.CUDA)
		for range 2 {
			var ahead *spare
			eventually(t, "there is a spare", func() bool {
				rack.spares.mu.Lock()
				defer rack.spares.mu.Unlock()
				if len(rack.spares.oldest) == 1 {
					ahead = rack.spares.oldest[0]
				}
				return ahead != nil
			})
			runner := rack.runner(t, DefaultLimits())
			if got := printedBy(t, runner, act("count", "")); got != "1" || runner.child != ahead.child || rack.tests.Load() != 1 {
				t.Errorf("printed %s after %d self-tests; used the spare: %v", got, rack.tests.Load(), runner.child == ahead.child)
			}
		}
	})
}

func TestCardThatFailsItsSelfTestTakesNoJobs(t *testing.T) {
	rack := newRack(t, Config{}, 2)
	rack.outcome.Store(new(errBroken))
	notebook := rack.runner(t, DefaultLimits())
	printedBy(t, notebook, act("count", ""))
	rack.runOnce(t, "crash") // on the other card
	eventually(t, "the second card is out of use", func() bool {
		if result := rack.runOnce(t, "count"); result.Verdict != protocol.OK {
			t.Fatalf("with one healthy card: %+v", result)
		}
		return rack.tests.Load() == 1
	})

	rack.runOnce(t, "crash")
	result, _ := perform(t.Context(), notebook, act("count", ""))
	wantEnding(t, result, protocol.Unavailable, "cuda device 0 failed its self-test")
	wantEnding(t, rack.runOnce(t, "count"), protocol.Unavailable, "--space sim")
	if notebook.Alive() || rack.Offers(protocol.CUDA) == nil || rack.tests.Load() != 2 {
		t.Errorf("Alive() = %v, Offers gave %v, %d self-tests", notebook.Alive(), rack.Offers(protocol.CUDA), rack.tests.Load())
	}
}

func TestOnlyATestThatCouldNotRunIsRepeated(t *testing.T) {
	for outcome, want := range map[error]protocol.Verdict{errors.New("no memory"): protocol.OK, errBroken: protocol.Unavailable} {
		rack := newRack(t, Config{LongLived: true}, 1)
		rack.outcome.Store(&outcome)
		wantEnding(t, rack.runOnce(t, "count"), protocol.Unavailable, outcome.Error())
		rack.outcome.Store(nil)
		wantEnding(t, rack.runOnce(t, "count"), protocol.Unavailable, outcome.Error())
		rack.queue.update(func() { rack.queue.seats[0].failedAt = time.Now().Add(-2 * retestTime) })
		if result := rack.runOnce(t, "count"); result.Verdict != want {
			t.Errorf("%v: got %+v", outcome, result)
		}
	}
}

func TestSelfTestWantsTheRightAnswer(t *testing.T) {
	_, err := selfTest(protocol.CUDA, func(_ protocol.Job, report func(protocol.Report)) protocol.Result {
		report(protocol.Report{Output: &protocol.Output{Data: []byte("0 0\n")}})
		return protocol.Result{Verdict: protocol.OK}
	})
	if !errors.Is(err, errWrongAnswer) {
		t.Errorf("got %v", err)
	}
}

func TestAbsentGPUOffersTheSimulator(t *testing.T) {
	wantEnding(t, newRack(t, Config{}, 0).runOnce(t, "count"), protocol.Unavailable, errNoNVIDIA.Error()+"; --space sim")
	result, _ := perform(t.Context(), newRack(t, Config{}, 1).runner(t, DefaultLimits()), act("unavailable", "no NVRTC"))
	wantEnding(t, result, protocol.Unavailable, "no NVRTC; --space sim")
}

func TestGPURunnerHasRoomForItsDriver(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := newRack(t, Config{Kind: kind}, 1).runner(t, Limits{Time: time.Minute, Memory: 16 << 20, Output: 1 << 20})
		if printedBy(t, runner, act("touch 512 MiB", "")); !runner.Alive() {
			t.Error("the runner was killed")
		}
	})
}
