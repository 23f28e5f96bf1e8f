package par_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func TestMisuseOfDualNumbers(t *testing.T) { testMisuse(t, "testdata/fad_misuse.go") }

func TestDualMatVecGivesAFigureOnlyWhenCompiled(t *testing.T) {
	p := program{File: protocol.File{Name: "main.go", Source: must(os.ReadFile("../fad/matvec/main.go"))}}
	onEachEngine(t, func(t *testing.T, run runFunc) {
		rows, figure := "50", `[0-9.]+ GFLOP/s`
		if strings.HasSuffix(t.Name(), "interpreted") {
			rows, figure = "1", `no GFLOP/s figure \(kernels were interpreted\)`
		}
		got, result := run(t, p, "m", rows)
		line := regexp.MustCompile(`(?m)^(LayoutLeft|LayoutRight|default) +(pool|scratch) +value 100, partials 200  ` + figure + `$`)
		if result.Verdict != protocol.OK || len(line.FindAllString(got, -1)) != 6 {
			t.Errorf("%s: %v\nafter:\n%s", result.Verdict, result.Diagnostics, got)
		}
	})
}
