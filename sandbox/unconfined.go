package sandbox

import (
	"context"
	"io"
	"os"
	"os/exec"
)

// unconfinedName is the argument of a runner that nothing confines.
const unconfinedName = "stride-unconfined-runner"

// startUnconfined starts a runner with only what every system has, so it speaks over its standard input and output.
// It ends when its input does, and so with its supervisor.
func startUnconfined(ctx context.Context) (link, error) {
	binary, err := os.Executable()
	if err != nil {
		return link{}, err
	}
	return startPiped(func(commands, reports *os.File, stderr io.Writer) (*process, error) {
		cmd := exec.CommandContext(ctx, binary, unconfinedName)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = commands, reports, stderr
		if err := cmd.Start(); err != nil {
			return nil, err
		}
		child := &process{pid: cmd.Process.Pid, exited: make(chan struct{})}
		go func() {
			defer close(child.exited)
			child.err = cmd.Wait()
		}()
		return child, nil
	})
}

func serveUnconfined(serve func(commands io.Reader, reports io.Writer) error) error {
	reports := os.Stdout
	os.Stdout = os.Stderr // so that a stray print cannot corrupt the protocol
	return serve(os.Stdin, reports)
}
