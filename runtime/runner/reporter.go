package runner

import (
	"io"
	"slices"
	"sync"
	"time"

	"stride/runtime/protocol"
)

// Output is sent in batches, since a message for each Println would be slower than the program.
const (
	batchBytes = 32 << 10
	batchDelay = 20 * time.Millisecond
)

// reporter sends reports in order, with output among them. It is safe for concurrent use.
type reporter struct {
	mu     sync.Mutex
	sender *protocol.Sender[protocol.Report]
	batch  protocol.Output
	timer  *time.Timer
	err    error
}

func newReporter(out io.Writer) *reporter {
	r := &reporter{sender: protocol.NewSender[protocol.Report](out)}
	r.timer = time.AfterFunc(batchDelay, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.flush()
	})
	return r
}

// send returns the first error that any report has met.
func (r *reporter) send(report protocol.Report) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush()
	r.write(report)
	return r.err
}

// report leaves any error to the job's last send.
func (r *reporter) report(report protocol.Report) { _ = r.send(report) }

func (r *reporter) write(report protocol.Report) {
	if r.err == nil {
		r.err = r.sender.Send(report)
	}
}

func (r *reporter) flush() {
	if len(r.batch.Data) > 0 {
		r.write(protocol.Report{Output: &r.batch})
		r.batch.Data = r.batch.Data[:0]
	}
}

// stream is the program's standard output or standard error.
type stream struct {
	*reporter
	stderr bool
}

func (s stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.batch.Stderr != s.stderr {
		s.flush()
		s.batch.Stderr = s.stderr
	}
	for piece := range slices.Chunk(data, batchBytes) {
		if len(s.batch.Data) == 0 {
			s.timer.Reset(batchDelay)
		}
		if s.batch.Data = append(s.batch.Data, piece...); len(s.batch.Data) >= batchBytes {
			s.flush()
		}
	}
	return len(data), nil
}
