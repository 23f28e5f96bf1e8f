//go:build linux

package sandbox

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stride/runtime/protocol"
)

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
	begin(t, notebook, act("count", "")).expect(t, "1", "ok")
	holder := begin(t, rack.runner(t, DefaultLimits()), act("wait", "")).expect(t, "waiting")
	cell := begin(t, notebook, act("count", "")).expect(t, "position 1")
	holder.interrupt()
	cell.expect(t, "position 0", "2", "ok")
}

func TestCloseTakesAJobOutOfTheQueue(t *testing.T) {
	rack := newRack(t, Config{}, 1)
	begin(t, rack.runner(t, DefaultLimits()), act("wait", "")).expect(t, "waiting")
	runner := rack.runner(t, DefaultLimits())
	waiter := begin(t, runner, act("count", "")).expect(t, "position 1")
	runner.Close()
	waiter.expect(t, "interrupted")
}

func TestCallerThatBlocksDoesNotKeepTheCard(t *testing.T) {
	for name, blocksOn := range map[string]func(protocol.Report) bool{
		"its position": func(r protocol.Report) bool { return r.Waiting != nil },
		"its turn":     func(r protocol.Report) bool { return r.Waiting != nil && r.Waiting.Position == 0 },
		"its output":   func(r protocol.Report) bool { return r.Output != nil },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rack := newRack(t, Config{}, 1)
			holder := begin(t, rack.runner(t, DefaultLimits()), act("wait", "")).expect(t, "waiting")
			slow := rack.runner(t, Limits{Time: 100 * time.Millisecond, Memory: 1 << 30, Output: 1 << 20})
			queued, wake, ended := make(chan struct{}), make(chan struct{}), make(chan protocol.Result)
			hasQueued := sync.OnceFunc(func() { close(queued) })
			go func() {
				ended <- slow.Run(t.Context(), act("wait", ""), func(report protocol.Report) {
					if hasQueued(); blocksOn(report) {
						<-wake
					}
				})
			}()
			<-queued
			holder.interrupt()
			if result := rack.runOnce(t, "count"); result.Verdict != protocol.OK {
				t.Errorf("the job behind it gave %+v", result)
			}
			close(wake)
			wantEnding(t, <-ended, protocol.TimeLimit, "time limit")
		})
	}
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
