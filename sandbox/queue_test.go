//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stride/runtime/protocol"
)

// A rack is a sandbox with make-believe cards.
type rack struct {
	*Sandbox
	queue *queue
	tests atomic.Int32
	// outcome replaces that of the self-tests, which the fake runner always passes.
	outcome atomic.Pointer[error]
}

func newRack(t *testing.T, config Config, count int) *rack {
	r := &rack{Sandbox: newSandbox(t, config)}
	var cards []card
	for i := range count {
		cards = append(cards, card{space: protocol.CUDA, id: strconv.Itoa(i)})
	}
	r.queue = r.newQueue(cards, errNoNVIDIA, func(gpu card) error {
		r.tests.Add(1)
		if outcome := r.outcome.Load(); outcome != nil {
			return *outcome
		}
		return r.testCard(gpu)
	})
	r.queues[protocol.CUDA] = func() *queue { return r.queue }
	return r
}

func (r *rack) runner(t *testing.T, limits Limits) *Runner {
	runner, err := r.Start(limits, protocol.CUDA)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	return runner
}

func (r *rack) runOnce(t *testing.T, name string) protocol.Result {
	job := act(name, "")
	job.Space = protocol.CUDA
	return r.Run(t.Context(), DefaultLimits(), job, nil)
}

// A pending job runs in the background. It logs its positions, what it prints, and its verdict.
type pending struct {
	log       chan string
	interrupt context.CancelFunc
}

func begin(t *testing.T, runner *Runner, job protocol.Job) pending {
	ctx, interrupt := context.WithCancel(t.Context())
	p := pending{make(chan string, 16), interrupt}
	go func() {
		p.log <- string(runner.Run(ctx, job, func(report protocol.Report) {
			if report.Waiting != nil {
				p.log <- fmt.Sprint("position ", report.Waiting.Position)
			} else {
				p.log <- string(report.Output.Data)
			}
		}).Verdict)
	}()
	return p
}

func (p pending) expect(t *testing.T, entries ...string) pending {
	t.Helper()
	for _, want := range entries {
		select {
		case got := <-p.log:
			if got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("still waiting for %q", want)
		}
	}
	return p
}

func TestJobsQueueInOrder(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		rack := newRack(t, Config{Kind: kind}, 1)
		join := func() pending { return begin(t, rack.runner(t, DefaultLimits()), act("wait", "")) }
		first := join().expect(t, "waiting")
		second := join().expect(t, "position 1")
		third := join().expect(t, "position 2")
		fourth := join().expect(t, "position 3")

		third.interrupt()
		third.expect(t, "interrupted")
		fourth.expect(t, "position 2")
		first.interrupt()
		second.expect(t, "position 0", "waiting")
		fourth.expect(t, "position 1")
		second.interrupt()
		fourth.expect(t, "position 0", "waiting")
	})
}

func TestWaitingIsOffTheClock(t *testing.T) {
	t.Parallel()
	rack := newRack(t, Config{}, 1)
	limits := Limits{Time: 2 * time.Second, Memory: 1 << 30, Output: 1 << 20}
	holder := begin(t, rack.runner(t, DefaultLimits()), act("wait", "")).expect(t, "waiting")
	waiter := begin(t, rack.runner(t, limits), act("count", "")).expect(t, "position 1")
	time.Sleep(limits.Time + 200*time.Millisecond)
	holder.interrupt()
	waiter.expect(t, "position 0", "1", "ok")
}

func TestIdleRunnerKeepsItsStateButNotTheTurn(t *testing.T) {
	rack := newRack(t, Config{}, 1)
	notebook := rack.runner(t, DefaultLimits())
	question := act("count", "")
	question.Kind = protocol.Editor

	begin(t, notebook, act("count", "")).expect(t, "1", "ok")
	holder := begin(t, rack.runner(t, DefaultLimits()), act("wait", "")).expect(t, "waiting")
	begin(t, notebook, question).expect(t, "2", "ok")
	begin(t, rack.runner(t, DefaultLimits()), question).expect(t, "1", "ok")
	cell := begin(t, notebook, act("count", "")).expect(t, "position 1")
	holder.interrupt()
	cell.expect(t, "position 0", "3", "ok")
}

func TestCloseTakesAJobOutOfTheQueue(t *testing.T) {
	rack := newRack(t, Config{}, 1)
	begin(t, rack.runner(t, DefaultLimits()), act("wait", "")).expect(t, "waiting")
	runner := rack.runner(t, DefaultLimits())
	waiter := begin(t, runner, act("count", "")).expect(t, "position 1")
	runner.Close()
	waiter.expect(t, "interrupted")
}

func TestRunnersSpreadOverCardsAndStayThere(t *testing.T) {
	rack := newRack(t, Config{}, 2)
	left, right := rack.runner(t, DefaultLimits()), rack.runner(t, DefaultLimits())
	printedBy(t, left, act("count", ""))
	printedBy(t, right, act("count", ""))
	if left.seat == right.seat {
		t.Fatal("two runners share a card while another is empty")
	}
	holder := begin(t, rack.runner(t, DefaultLimits()), act("wait", "")).expect(t, "waiting")
	cell := begin(t, left, act("count", "")).expect(t, "position 1")
	// A job that waits for one card does not hold up the other.
	begin(t, right, act("count", "")).expect(t, "2", "ok")
	holder.interrupt()
	cell.expect(t, "position 0", "2", "ok")
}

func TestNoTwoJobsShareACard(t *testing.T) {
	rack := newRack(t, Config{}, 2)
	var holders [2]atomic.Int32
	var jobs sync.WaitGroup
	for i := range 200 {
		jobs.Go(func() {
			// Some give up, perhaps just as their turn comes.
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i%7)*time.Millisecond+time.Duration(i%2)*time.Hour)
			defer cancel()
			seat, err := rack.queue.acquire(ctx, []*seat{nil, nil, rack.queue.seats[0]}[i%3], func(int) {})
			if err != nil {
				return
			}
			holding := &holders[slices.Index(rack.queue.seats, seat)]
			if holding.Add(1) != 1 {
				t.Error("two jobs hold one card")
			}
			time.Sleep(100 * time.Microsecond)
			holding.Add(-1)
			rack.queue.release(seat)
		})
	}
	jobs.Wait()
	for _, seat := range rack.queue.seats {
		if seat.state != free {
			t.Errorf("%v was never given back", seat.card)
		}
	}
}

func TestTroubleCostsOnlyItsOwnRun(t *testing.T) {
	short := Limits{Time: 100 * time.Millisecond, Memory: 1 << 30, Output: 1 << 20}
	for _, test := range []struct {
		act     string
		limits  Limits
		verdict protocol.Verdict
	}{{"wait", short, protocol.TimeLimit}, {"deaf", short, protocol.TimeLimit}, {"crash", DefaultLimits(), protocol.Internal}} {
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
