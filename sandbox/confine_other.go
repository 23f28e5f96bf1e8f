//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
)

func prepareIsolation() error {
	return errors.New("the sandbox needs Linux on amd64 or arm64, and this is " + runtime.GOOS + " on " + runtime.GOARCH +
		"; run Stride in a Linux virtual machine or container")
}

func confineSelf() error { return prepareIsolation() }

func startRunner(context.Context, *exec.Cmd, card) (*process, error) {
	return nil, prepareIsolation()
}

func startCompiler(context.Context, *exec.Cmd, []string) (*process, error) {
	return nil, prepareIsolation()
}
