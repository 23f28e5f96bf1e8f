// Package trial runs programs in a real sandbox, for the tests of the engine.
package trial

import (
	"cmp"
	"strings"
	"testing"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Engine is a sandbox, with the limits under which it runs jobs.
type Engine struct {
	*sandbox.Sandbox
	Limits sandbox.Limits
}

// NoCompiler is the compiler with which everything is interpreted.
const NoCompiler = "none"

// New uses a C compiler, which may be followed by flags, and a kernel cache. The test's binary must call sandbox.ServeIfChild.
func New(t *testing.T, compiler, cache string) Engine {
	t.Helper()
	if compiler != NoCompiler {
		need.Program(t, strings.Fields(compiler)[0])
	}
	box, err := sandbox.New(sandbox.Config{Compiler: compiler, CacheDir: cache})
	need.NoError(t, err)
	t.Cleanup(box.Close)
	return Engine{box, sandbox.DefaultLimits()}
}

// Run gives both streams of a job's output, in the order of writing. The job is a program in main.go unless it says otherwise.
func (e Engine) Run(t *testing.T, job protocol.Job) (string, protocol.Result) {
	job.Kind, job.File.Name = cmp.Or(job.Kind, protocol.Program), cmp.Or(job.File.Name, "main.go")
	var output strings.Builder
	result := e.Sandbox.Run(t.Context(), e.Limits, job, func(report protocol.Report) {
		if report.Output != nil {
			output.Write(report.Output.Data)
		}
	})
	return output.String(), result
}
