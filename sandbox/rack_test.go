//go:build linux

package sandbox

import (
	"context"
	"fmt"
	"strconv"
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
