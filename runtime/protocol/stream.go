package protocol

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

// MaxMessageBytes bounds one encoded message.
const MaxMessageBytes = 32 << 20

// Sender writes messages as lines of JSON. It is safe for concurrent use.
type Sender[M Command | Report] struct {
	mu      sync.Mutex
	encoder *json.Encoder
}

// NewSender returns a Sender that writes to w.
func NewSender[M Command | Report](w io.Writer) *Sender[M] {
	return &Sender[M]{encoder: json.NewEncoder(w)}
}

// Send writes one message.
func (s *Sender[M]) Send(message M) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.encoder.Encode(message)
}

// Receiver reads what a Sender wrote.
type Receiver[M Command | Report] struct{ lines *bufio.Scanner }

// NewReceiver returns a Receiver that reads from r.
func NewReceiver[M Command | Report](r io.Reader) *Receiver[M] {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxMessageBytes)
	return &Receiver[M]{lines}
}

// Receive returns the next message, or io.EOF when the stream has ended.
func (r *Receiver[M]) Receive() (M, error) {
	var message M
	if !r.lines.Scan() {
		if err := r.lines.Err(); err != nil {
			return message, fmt.Errorf("reading a message: %w", err)
		}
		return message, io.EOF
	}
	if err := json.Unmarshal(r.lines.Bytes(), &message); err != nil {
		return message, fmt.Errorf("decoding a message: %w", err)
	}
	return message, nil
}
