// Stride teaches, runs and grades Kokkos-style parallel programs written in Go.
package main

import (
	"errors"
	"io"
	"os"

	"stride/cli"
	"stride/sandbox"
)

func main() {
	sandbox.ServeIfChild(func(io.Reader, io.Writer) error { return errors.New("this build has no engine") })
	os.Exit(cli.Main(os.Args[1:]))
}
