package server

import (
	"bufio"
	"encoding/json"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
)

// heartbeat is how often a silent stream sends a blank line. Only a write can find that the client has gone.
const heartbeat = 250 * time.Millisecond

// stream is a response of JSON values, one to a line. Sending never blocks, so
// a stalled client cannot hold a runner; the output limit bounds what waits.
type stream struct {
	wake chan struct{}

	mu      sync.Mutex
	waiting []byte
	closed  bool
}

// startStream makes a stream the response to c. It calls gone if the client leaves early.
func startStream(c *fiber.Ctx, gone func()) *stream {
	s := &stream{wake: make(chan struct{}, 1)}
	c.Set(fiber.HeaderContentType, "application/x-ndjson")
	c.Set("X-Accel-Buffering", "no")
	c.Context().SetBodyStreamWriter(func(w *bufio.Writer) {
		if s.copyTo(w) != nil {
			gone()
		}
	})
	return s
}

func (s *stream) copyTo(w *bufio.Writer) error {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-s.wake:
		case <-ticker.C:
			s.change(func() { s.waiting = append(s.waiting, '\n') })
			continue
		}
		s.mu.Lock()
		lines, closed := s.waiting, s.closed
		s.waiting = nil
		s.mu.Unlock()

		_, _ = w.Write(lines) // Flush repeats the error
		if err := w.Flush(); err != nil || closed {
			return err
		}
	}
}

func (s *stream) change(apply func()) {
	s.mu.Lock()
	apply()
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *stream) send(value any) error {
	line, err := json.Marshal(value)
	if err == nil {
		s.change(func() { s.waiting = append(append(s.waiting, line...), '\n') })
	}
	return err
}

// close ends the response once all that was sent has been written.
func (s *stream) close() { s.change(func() { s.closed = true }) }
