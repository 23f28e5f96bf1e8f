//go:build unix

package sandbox

import "syscall"

// pause stops the process, or lets it go on.
func (p *process) pause(paused bool) {
	signal := syscall.SIGCONT
	if paused {
		signal = syscall.SIGSTOP
	}
	_ = p.handle.Signal(signal) // fails only if it is dead
}
