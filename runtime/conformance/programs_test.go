package conformance

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write each program's expected output with go run")

func TestPrograms(t *testing.T) {
	names, err := fs.Glob(os.DirFS("testdata"), "l*/*.go")
	if err != nil || len(names) == 0 {
		t.Fatal("no programs: ", err)
	}
	stride := newEngine(t, interpreted)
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
		if difference := stride.run(t, name, read(t, program)).differenceFrom(string(read(t, expected))); difference != "" {
			t.Error(difference)
		}
	})
}
