package sandbox

import (
	"fmt"
	"io"
	"os"

	"stride/runtime/protocol"
)

// runnerName is the first argument of a runner, and what ps shows.
const runnerName = "stride-runner"

// usherName is the first argument of a child that must build its own namespaces.
const usherName = "stride-usher"

// spaceVariable tells a GPU runner its space.
const spaceVariable = "STRIDE_SPACE"

func ownSpace() protocol.Space { return protocol.Space(os.Getenv(spaceVariable)) }

// The protocol has descriptors of its own, so that no stray print can corrupt it.
const (
	commandsFD = 3
	reportsFD  = 4
)

// ServeIfChild returns at once unless a Sandbox started this process. If one
// did, it confines the process, has serve speak the protocol, and exits.
// It must be the first thing that main or TestMain does:
//
//	sandbox.ServeIfChild(runner.Serve)
func ServeIfChild(serve func(commands io.Reader, reports io.Writer) error) {
	var err error
	switch {
	case len(os.Args) == 1 && os.Args[0] == runnerName:
		err = serveConfined(serve)
	case len(os.Args) == 3 && os.Args[1] == keeperName:
		err = keep(os.Args[2])
	case len(os.Args) > 1 && os.Args[0] == usherName:
		err = usher(os.Args[1:])
	case len(os.Args) == 2 && os.Args[1] == unconfinedName:
		err = serveUnconfined(serve)
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, runnerFailurePrefix+err.Error())
		os.Exit(2)
	}
	os.Exit(0)
}

func serveConfined(serve func(commands io.Reader, reports io.Writer) error) error {
	if err := confineSelf(); err != nil {
		return err
	}
	request, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	reports := os.NewFile(reportsFD, "reports")
	if string(request) == probeRequest {
		return writeFindings(reports, probeSelf())
	}
	return serve(os.NewFile(commandsFD, "commands"), reports)
}
