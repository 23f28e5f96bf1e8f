// Stride teaches, runs and grades Kokkos-style parallel programs written in Go.
package main

import (
	"os"

	"stride/cli"
	"stride/runtime/runner"
	"stride/sandbox"
)

func main() {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(cli.Main(os.Args[1:]))
}
