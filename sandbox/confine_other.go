//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
)

func unsupported() error {
	return errors.New("the sandbox needs Linux on amd64 or arm64, and this is " + runtime.GOOS + " on " + runtime.GOARCH +
		"; run Stride in Docker or WSL2, or preview a course of your own with `stride serve --course DIR --unconfined`")
}

func prepareIsolation(Kind) (isolation, error) { return 0, unsupported() }
func keepersIsolation() isolation              { return byContainer }
func confineSelf() error                       { return unsupported() }
func usher([]string) error                     { return unsupported() }

func startRunner(context.Context, *exec.Cmd, isolation, card) (*process, error) {
	return nil, unsupported()
}

func startCompiler(context.Context, *exec.Cmd, isolation, []string) (*process, error) {
	return nil, unsupported()
}
