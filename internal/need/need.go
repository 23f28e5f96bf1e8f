// Package need lets a test say what it needs of the machine. Where that is
// missing the test is skipped, except under CI, where it fails.
package need

import (
	"errors"
	"os"
	"os/exec"
	"testing"
)

// NoError ends the test if err says that the machine lacks something.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	t.Skip(err)
}

// Program returns the path of a program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	NoError(t, err)
	return path
}

// Engine returns the address of a Docker engine that is there for tests, such as
// .ci/engine starts. Tests remove containers, so they never use the machine's own.
func Engine(t testing.TB) string {
	t.Helper()
	const variable = "STRIDE_TEST_ENGINE"
	address := os.Getenv(variable)
	if address == "" {
		NoError(t, errors.New(variable+" names no Docker engine"))
	}
	return address
}
