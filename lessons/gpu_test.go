package lessons

import (
	"fmt"
	"strings"
	"testing"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/sandbox"
)

func TestGPUCellsAreCompiledWithoutACard(t *testing.T) {
	box, err := sandbox.New(sandbox.Config{})
	need.NoError(t, err)
	defer box.Close()
	for _, space := range []protocol.Space{protocol.CUDA, protocol.HIP} {
		t.Run(string(space), func(t *testing.T) {
			compiler, err := box.CheckGPUCompiler(t.Context(), space)
			need.NoError(t, err)
			const launch = "\nk.Launch(\"zero\", par.Grid{}, x)"
			for source, want := range map[string]string{
				"const k par.Native = `__global__ void zero(View1<double> x) { x(0) = 0; }`" + launch:       "compiled with " + compiler,
				"const k par.Native = `__global__ void zero(View1<double> x) { x(0) = nought; }`" + launch:  "nought",
				"n := 0\npar.For(\"count\", 4, func(i int) { n++ })":                                        "cannot write to n",
				"par.For(\"one\", 4, func(i int) { x.Set(i, 1) })\npanic(\"a compiled cell does not run\")": "compiled with " + compiler,
			} {
				course, _ := load(header + "~~~go cell=a\nimport \"stride/runtime/par\"\nx := par.NewView1[float64](\"x\", 4)\n~~~\n" +
					fmt.Sprintf("~~~go cell=b space=%s\n%s\n~~~\n", space, source))
				body := &course.Lessons[0].Body
				done, result := body.compileForGPU(t.Context(), box, sandbox.DefaultLimits(), body.Cells[1])
				if got := done + firstDiagnostic(result).Message; !strings.Contains(got, want) {
					t.Errorf("%s\ngot %s, want %s", source, got, want)
				}
			}
		})
	}
}
