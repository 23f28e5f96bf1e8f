package differential

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stride/internal/trial"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

// An outcome is what one program of a file printed.
type outcome struct {
	output   string
	compiled bool
}

// A transcript is one run of a file. A program that did not end has no outcome.
type transcript struct {
	programs map[string]outcome
	// failure is empty if the file ran to its end.
	failure string
}

func parse(output, failure string) transcript {
	run := transcript{map[string]outcome{}, failure}
	var name string
	var text strings.Builder
	for line := range strings.Lines(output) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "program":
			name = rest
			text.Reset()
		case "compiled":
			run.programs[name] = outcome{text.String(), rest == "true"}
		default:
			text.WriteString(line)
		}
	}
	return run
}

func underGo(t *testing.T, source string) transcript {
	t.Helper()
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	// Without optimisation Go builds sooner, and folds nothing that the others must compute.
	cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", file)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return parse(string(output), err.Error()+"\n"+complaints.String())
	}
	return parse(string(output), "")
}

type engine struct{ trial.Engine }

// newEngine uses $STRIDE_CC or cc.
func newEngine(t *testing.T) engine {
	t.Helper()
	e := trial.New(t, cmp.Or(os.Getenv("STRIDE_CC"), "cc")+" "+WitnessFlag, t.TempDir())
	e.Limits.Time, e.Limits.Output = 2*time.Minute, 64<<20
	return engine{e}
}

func (e engine) run(t *testing.T, source string, job protocol.Job) transcript {
	job.File.Source = []byte(source)
	output, result := e.Run(t, job)
	var failure string
	if result.Verdict != protocol.OK {
		failure = string(result.Verdict)
		for _, diagnostic := range result.Diagnostics {
			failure += "\n" + diagnostic.String()
		}
	}
	return parse(output, failure)
}

// A comparison is the four runs of one file.
type comparison struct{ native, interpreted, warm, compiled transcript }

func (e engine) compare(t *testing.T, source string) comparison {
	run := func(job protocol.Job) transcript { return e.run(t, source, job) }
	return comparison{underGo(t, source), run(protocol.Job{Repeatable: true}), run(protocol.Job{Repeatable: true, Warm: true}), run(protocol.Job{})}
}

func (c comparison) ended() bool {
	return c.native.failure == "" && c.interpreted.failure == "" && c.warm.failure == "" && c.compiled.failure == ""
}

// agree also requires that the program ran, and that nothing was compiled where nothing should be.
func (c comparison) agree(program string) bool {
	want, ran := c.native.programs[program]
	return ran && !want.compiled && c.interpreted.programs[program] == want && c.warm.programs[program] == want &&
		c.compiled.programs[program].output == want.output
}

func (c comparison) describe(program string) string {
	section := func(title string, run transcript) string {
		return "--- " + title + "\n" + run.programs[program].output + run.failure + "\n"
	}
	return section("go run", c.native) + section("interpreted", c.interpreted) + section("warm", c.warm) + section("compiled", c.compiled)
}
