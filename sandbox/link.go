package sandbox

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"

	"stride/runtime/protocol"
)

// A spec is all that must be settled before a runner starts.
type spec struct {
	card card
	// memory is the hard limit of its container, if it has one.
	memory int64
	// probe has it try its confinement or its GPU compiler, and serve no job.
	probe bool
}

func (s *Sandbox) specFor(limits Limits, gpu card) spec {
	if gpu.space.Family() == protocol.CPUFamily {
		gpu.space = protocol.Threads // one spare serves them all
	}
	if s.engine == nil {
		return spec{card: gpu}
	}
	return spec{card: gpu, memory: limits.allowanceIn(gpu.space).hardLimit()}
}

// A link is the hold on a runner that has started, and all that differs between
// the sandboxes. The runner is killed when the context that it started with ends.
type link struct {
	commands io.WriteCloser
	reports  io.ReadCloser
	memory   gauge
	pause    func(paused bool)
	exited   <-chan struct{}
	death    func() death // call once exited is closed
}

// death is the evidence of how a runner ended.
type death struct {
	Status      string // empty after a clean exit
	Stderr      string
	OutOfMemory bool // its container's limit killed it
}

func (s *Sandbox) startLink(ctx context.Context, spec spec) (link, error) {
	if err := ctx.Err(); err != nil {
		return link{}, err
	}
	if s.engine != nil {
		return s.engine.start(ctx, spec)
	}
	if s.config.Kind == Unconfined {
		return startUnconfined(ctx)
	}
	return startLocal(ctx, s.isolation, spec)
}

// startLocal starts a runner as a confined child of this process.
func startLocal(ctx context.Context, by isolation, spec spec) (link, error) {
	return startPiped(func(commands, reports *os.File, stderr io.Writer) (*process, error) {
		cmd := &exec.Cmd{Stdout: stderr, Stderr: stderr, ExtraFiles: []*os.File{commands, reports}}
		if spec.probe {
			cmd.Stdin = strings.NewReader(probeRequest)
		}
		return startRunner(ctx, cmd, by, spec.card)
	})
}

// startPiped gives start the runner's ends of the pipes.
func startPiped(start func(commands, reports *os.File, stderr io.Writer) (*process, error)) (link, error) {
	childCommands, commands, err := os.Pipe()
	if err != nil {
		return link{}, err
	}
	defer discard(childCommands)
	reports, childReports, err := os.Pipe()
	if err != nil {
		discard(commands)
		return link{}, err
	}
	defer discard(childReports)

	var stderr headBuffer
	process, err := start(childCommands, childReports, &stderr)
	if err != nil {
		discard(commands, reports)
		return link{}, err
	}
	return link{
		commands: commands,
		reports:  reports,
		memory:   &processGauge{process: process},
		pause:    process.pause,
		exited:   process.exited,
		death: func() death {
			if process.err == nil {
				return death{Stderr: stderr.String()}
			}
			return death{Status: process.err.Error(), Stderr: stderr.String()}
		},
	}, nil
}

// discard closes things whose closing can lose nothing.
func discard(closers ...io.Closer) {
	for _, closer := range closers {
		_ = closer.Close()
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
