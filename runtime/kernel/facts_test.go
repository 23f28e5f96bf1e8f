package kernel_test

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func countFiles(t *testing.T, dir string) (count int) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			count++
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return count
}

func TestHotKernelsStayRightOnOtherViews(t *testing.T) {
	want, err := exec.Command("go", "run", "testdata/hot.go").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, want)
	}
	hot := read(t, "testdata/hot.go")
	cold := strings.Replace(hot, "heatSeconds = 0.08", "heatSeconds = 0.0", 1)
	for _, compiler := range []string{"gcc", "clang"} {
		t.Run(compiler, func(t *testing.T) {
			cache := t.TempDir()
			run := runWith(t, compiler, cache, protocol.Threads)
			librariesAfter := func(source string) int {
				if got, result := run(source); result.Verdict != protocol.OK || got != string(want) {
					t.Fatalf("%v\ngot:\n%s\nwant:\n%s", result.Diagnostics, got, want)
				}
				return countFiles(t, cache)
			}
			if before, after := librariesAfter(cold), librariesAfter(hot); after == before {
				t.Errorf("still %d libraries: no hot kernel was compiled again", after)
			}
		})
	}
}
