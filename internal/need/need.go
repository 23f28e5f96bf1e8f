// Package need lets a test say what it needs of the machine. Where that is
// missing the test is skipped, except under CI, where it fails.
package need

import (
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
