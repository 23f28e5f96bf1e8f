package sandbox

import (
	"errors"
	"fmt"
	"strings"

	"stride/runtime/protocol"
)

// runnerFailurePrefix begins the one line with which a runner gives up.
const runnerFailurePrefix = runnerName + ": "

// explainDeath gives the verdict on a runner that ended without a result.
// Go's fatal errors cannot be recovered, so their text is the only evidence.
// None of it is passed on: a stack dump means nothing to a learner.
func explainDeath(end death, babble error, limits Limits) protocol.Result {
	if end.OutOfMemory {
		return stopped(limits.stop(protocol.MemoryLimit))
	}
	cause := errors.New("the runner left without a result")
	if end.Status != "" {
		cause = fmt.Errorf("the runner died (%s)", end.Status)
	}
	for line := range strings.Lines(end.Stderr) {
		line = strings.TrimSpace(line)
		if reason, ok := strings.CutPrefix(line, runnerFailurePrefix); ok {
			cause = errors.New(reason)
		}
		reason, fatal := strings.CutPrefix(line, "fatal error: ")
		switch {
		case fatal && reason == "stack overflow":
			return stopped(limits.stop(protocol.StackLimit))
		case fatal && (strings.Contains(reason, "out of memory") || strings.Contains(reason, "cannot allocate memory")):
			return stopped(limits.stop(protocol.MemoryLimit))
		}
	}
	if babble != nil {
		cause = fmt.Errorf("the runner broke the protocol: %w", babble)
	}
	return internalFailure(cause)
}

// headBuffer keeps the start of what is written to it, where a fatal error names its cause.
type headBuffer struct{ head []byte }

func (b *headBuffer) Write(data []byte) (int, error) {
	const capacity = 8 << 10
	b.head = append(b.head, data[:min(len(data), capacity-len(b.head))]...)
	return len(data), nil
}

func (b *headBuffer) String() string { return string(b.head) }
