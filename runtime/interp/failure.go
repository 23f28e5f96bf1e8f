package interp

import (
	"cmp"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"stride/runtime/backend"
	"stride/runtime/internal/core"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// Failure is why a Call did not return.
type Failure struct {
	Verdict protocol.Verdict
	Message string
	// Trace is where it happened, and then the calls that led there.
	Trace []token.Pos
}

// thrown is a panic on its way up. It crosses yaegi as a field of the frame, and host code as a Go panic.
type thrown struct {
	value any // as recover returns it
	trace []token.Pos
	// verdict is set if no deferred call may run, as for a limit or a kernel's panic.
	verdict   protocol.Verdict
	message   string
	recovered bool
}

// abort ends the job.
func (m *Machine) abort(verdict protocol.Verdict, format string, args ...any) {
	panic(&thrown{verdict: verdict, message: fmt.Sprintf(format, args...), trace: m.traceThrough(maxDepth)})
}

func (m *Machine) poll() {
	if stop := m.stop.Load(); stop != nil {
		m.abort(stop.Verdict, "%s", stop.Message)
	}
	if m.work >= m.due {
		m.sample()
	}
}

// trace is cheap, since a program may panic and recover many times.
func (m *Machine) trace() []token.Pos { return m.traceThrough(longestTrace) }

const longestTrace = 64

// traceThrough lists the places in so many of the innermost frames, each once.
func (m *Machine) traceThrough(frames int) (trace []token.Pos) {
	for f := m.top; f != nil && frames > 0 && len(trace) < longestTrace; f, frames = f.caller, frames-1 {
		if !slices.Contains(trace, f.pos) {
			trace = append(trace, f.pos)
		}
	}
	return trace
}

// catch classifies what a host step panicked with.
func (m *Machine) catch(panicked any) *thrown {
	t, ok := panicked.(*thrown)
	if !ok {
		t = &thrown{value: panicked, trace: m.trace()}
		if fault, ok := panicked.(*backend.Fault); ok {
			// Compiled code knows better than the frame that entered it where it was.
			t.value, t.trace = fault.Value, append(fault.Trace, t.trace[min(1, len(t.trace)):]...)
		}
		t.verdict, t.message = m.verdictOn(t.value)
		if isOurFault(panicked) {
			t.verdict, t.message = protocol.Internal, fmt.Sprint(panicked)
		}
		if fault, ok := panicked.(*backend.Fault); ok && fault.Late {
			t.trace, t.verdict = fault.Trace, cmp.Or(t.verdict, protocol.Panicked)
		}
		if refusal, ok := t.value.(*kernel.Refusal); ok {
			t.trace = append(refusal.Trace, t.trace...)
		}
	}
	if m.inKernel && t.verdict == "" {
		t.verdict = protocol.Panicked
	}
	return t
}

// verdictOn gives no verdict for a panic that the program may recover from.
func (m *Machine) verdictOn(value any) (protocol.Verdict, string) {
	switch value := value.(type) {
	case *core.MemoryError:
		return protocol.MemoryLimit, value.Error()
	case core.Halt:
		return value.Verdict, value.Message
	case *kernel.Refusal:
		return protocol.Rejected, value.Error()
	case kernel.TooDeep:
		return protocol.StackLimit, m.tooDeep()
	case backend.Interrupted:
		stop := m.stop.Load()
		return stop.Verdict, stop.Message
	case backend.CompilerError, *reflect.ValueError:
		return protocol.Internal, fmt.Sprint(value)
	case string:
		// The program's own panics are thrown already, so this is a library's, and reflect is ours.
		if strings.HasPrefix(value, "reflect") {
			return protocol.Internal, value
		}
	}
	return "", ""
}

func (m *Machine) failure(t *thrown) *Failure {
	if t.message != "" {
		return &Failure{t.verdict, t.message, t.trace}
	}
	return &Failure{protocol.Panicked, "panic: " + m.describePanic(t.value), t.trace}
}

// describePanic may call the program's Error or String method, which may fail in its turn.
func (m *Machine) describePanic(value any) (text string) {
	defer func() {
		if recover() != nil {
			text = "(a value that cannot be printed)"
		}
	}()
	return string(m.printer.Append(nil, value))
}
