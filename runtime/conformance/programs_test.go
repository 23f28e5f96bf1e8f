package conformance

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write each program's expected output with go run")

func TestProgramsInterpreted(t *testing.T) {
	testPrograms(t, newEngine(t, interpreted), slices.Clone)
}

func TestProgramsWarm(t *testing.T) {
	testPrograms(t, engine{newEngine(t, interpreted).Engine, true}, slices.Clone)
}

// Being warm has each recursion compiled at once.
func TestProgramsCompiled(t *testing.T) {
	testPrograms(t, engine{newEngine(t, compiled).Engine, true}, timed)
}

func testPrograms(t *testing.T, stride engine, edit func([]byte) []byte) {
	names, err := fs.Glob(os.DirFS("testdata"), "l*/*.go")
	if err != nil || len(names) == 0 {
		t.Fatal("no programs: ", err)
	}
	each(t, names, func(t *testing.T, name string) {
		program := filepath.Join("testdata", name)
		expected := strings.TrimSuffix(program, ".go") + ".out"
		if *update {
			output, err := exec.Command("go", "run", program).CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if err := os.WriteFile(expected, output, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if difference := stride.run(t, name, edit(read(t, program))).differenceFrom(string(read(t, expected))); difference != "" {
			t.Error(difference)
		}
	})
}
