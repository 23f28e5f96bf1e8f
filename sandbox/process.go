package sandbox

import "os"

// process is a confined child. It is killed, with all that it started, when
// the context that it was started with ends or when the supervisor dies.
type process struct {
	pid    int
	handle *os.Process
	exited chan struct{}
	err    error // how it ended; set before exited is closed
}

func (p *process) hasExited() bool { return isClosed(p.exited) }
