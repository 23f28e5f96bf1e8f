package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// compiler is a C compiler that builds shared libraries in confinement.
type compiler struct {
	command   []string // an absolute path, and all the flags
	flags     []string // those that shape the code
	version   func() string
	toolchain func() []string // what it may read and run
	isolation isolation
	timeLimit time.Duration
	// identity is all but the source that decides what the library is.
	identity func() string
}

const libraryName = "kernels.so"

// compile builds a library from a whole C file.
func (c *compiler) compile(ctx context.Context, source string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "stride-cc-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	// Go cannot set a child's resource limits before it runs. The shell can.
	const blockSize = 512
	limited := fmt.Sprintf(`ulimit -c 0; ulimit -v %d; ulimit -f %d; ulimit -t %.0f; exec "$@"`,
		compileMemory>>10, maxFileBytes/blockSize, c.timeLimit.Seconds()+1)
	var messages headBuffer
	cmd := exec.Command("/bin/sh", append([]string{"-c", limited, "sh"}, c.command...)...)
	cmd.Dir = scratch
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH"), "TMPDIR=" + scratch, "LC_ALL=C"}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(source), &messages, &messages
	cmd.WaitDelay = stopGrace

	ctx, cancel := context.WithTimeoutCause(ctx, c.timeLimit, fmt.Errorf("the C compiler took more than %v", c.timeLimit))
	defer cancel()
	process, err := startCompiler(ctx, cmd, c.isolation, c.toolchain())
	if err != nil {
		return nil, fmt.Errorf("starting the C compiler: %w", err)
	}
	<-process.exited
	switch {
	case process.err == nil:
		return readLibrary(scratch)
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	default:
		return nil, fmt.Errorf("%s: %w\n%s", c.command[0], process.err, strings.TrimSpace(messages.String()))
	}
}

// readLibrary follows no link out of scratch, since the supervisor can read what the compiler cannot.
func readLibrary(scratch string) ([]byte, error) {
	file, err := os.OpenInRoot(scratch, libraryName)
	if err != nil {
		return nil, fmt.Errorf("the C compiler left no library: %w", err)
	}
	defer discard(file)
	library, err := io.ReadAll(file)
	if err == nil && len(library) == 0 {
		err = errors.New("the C compiler left an empty library")
	}
	return library, err
}
