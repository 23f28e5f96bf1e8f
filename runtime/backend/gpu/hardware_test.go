package gpu_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"stride/internal/need"
	"stride/runtime/backend/gpu"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

func read(t *testing.T, path string) protocol.File {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return protocol.File{Name: path, Source: source}
}

// onEachGPU skips the spaces that have no card here.
func onEachGPU(t *testing.T, test func(t *testing.T, box *sandbox.Sandbox, space protocol.Space)) {
	for _, space := range []protocol.Space{protocol.CUDA, protocol.HIP} {
		t.Run(string(space), func(t *testing.T) {
			box, err := sandbox.New(sandbox.Config{OwnCode: true, CacheDir: t.TempDir()})
			need.NoError(t, err)
			if err := box.Offers(space); err != nil {
				t.Skip(err)
			}
			test(t, box, space)
		})
	}
}

func collect(text *strings.Builder) func(protocol.Report) {
	return func(report protocol.Report) {
		if report.Output != nil {
			text.Write(report.Output.Data)
		} else if report.Display != nil {
			text.WriteString(report.Display.Text)
		}
	}
}

// The cases run one after another on one card, so each also shows that the one before did it no harm.
func TestFailuresHaveTheirLineAndCostOnlyTheirRun(t *testing.T) {
	file, want := read(t, "testdata/failures.go"), regexp.MustCompile(`// want (.+?): (.+?): (.+)`)
	onEachGPU(t, func(t *testing.T, box *sandbox.Sandbox, space protocol.Space) {
		for i, line := range strings.Split(string(file.Source), "\n") {
			match := want.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			limits, output := sandbox.DefaultLimits(), new(strings.Builder)
			if match[1] == "hang" {
				limits.Time = 2 * time.Second
			}
			job := protocol.Job{Kind: protocol.Program, Space: space, File: file, Params: protocol.Params{"case": match[1]}, AllowNative: true}
			result := box.Run(t.Context(), limits, job, collect(output))
			if got := result.Diagnostics; string(result.Verdict) != match[2] || got[0].Line != i+1 || !strings.HasPrefix(got[0].Message, match[3]) || output.Len() > 0 {
				t.Errorf("line %d, %s\ngot %s: %v, after %.100q", i+1, match[0], result.Verdict, got, output)
			}
		}
	})
}

func TestWritesAreSeenAfterBarriersAndScans(t *testing.T) {
	onEachGPU(t, func(t *testing.T, box *sandbox.Sandbox, space protocol.Space) {
		job, output := protocol.Job{Kind: protocol.Program, Space: space, File: read(t, "testdata/ordering.go")}, new(strings.Builder)
		if result := box.Run(t.Context(), sandbox.DefaultLimits(), job, collect(output)); output.String() != "0 1\n" {
			t.Errorf("got %q, %+v", output, result)
		}
	})
}

func TestHandWrittenKernelsRunOnlyWhereAllowed(t *testing.T) {
	onEachGPU(t, func(t *testing.T, box *sandbox.Sandbox, space protocol.Space) {
		job, output := protocol.Job{Kind: protocol.Program, Space: space, File: read(t, "testdata/native.go"), AllowNative: true}, new(strings.Builder)
		if result := box.Run(t.Context(), sandbox.DefaultLimits(), job, collect(output)); result.Verdict != protocol.OK || output.String() != "300\n" {
			t.Errorf("got %q, %+v", output, result)
		}
		server, err := sandbox.New(sandbox.Config{CacheDir: t.TempDir()})
		need.NoError(t, err)
		result := server.Run(t.Context(), sandbox.DefaultLimits(), job, collect(output))
		if result.Verdict != protocol.Rejected || !strings.Contains(result.Diagnostics[0].Message, "not allowed here") {
			t.Errorf("outside a container, got %+v", result)
		}
	})
}

func TestANotebookKeepsItsViewsAfterAKernelFails(t *testing.T) {
	onEachGPU(t, func(t *testing.T, box *sandbox.Sandbox, space protocol.Space) {
		notebook, err := box.Start(sandbox.DefaultLimits(), space)
		need.NoError(t, err)
		defer notebook.Close()
		for i, cell := range []struct {
			source  string
			verdict protocol.Verdict
			shown   string
		}{
			{"import \"stride/runtime/par\"\nx := par.NewView1[int](\"x\", 3)\npar.For(\"fill\", 3, func(i int) { x.Set(i, 40+i) })", protocol.OK, ""},
			{`par.Reduce("past the end", 1<<20, func(i int, sum *int) { *sum += x.At(i) })`, protocol.Panicked, ""},
			{"par.For(\"unseen\", 1, func(i int) { x.Set(9, 0) })\npanic(\"on the host\")", protocol.Panicked, ""},
			{`par.Reduce("sum", 1<<20, func(i int, sum *int) { *sum += x.At(i % 2) })`, protocol.OK, "42467328"},
			{"x", protocol.OK, "40   41   42"},
		} {
			output, file := new(strings.Builder), protocol.File{Name: "cell " + string(rune('1'+i)), Source: []byte(cell.source)}
			result := notebook.Run(t.Context(), protocol.Job{Kind: protocol.Cell, Space: space, File: file}, collect(output))
			if result.Verdict != cell.verdict || !strings.Contains(output.String(), cell.shown) || result.Device == nil {
				t.Errorf("%s: got %q, %+v", file.Name, output, result)
			}
		}
	})
}

func TestABalloonHoldsNoMoreThanIsFree(t *testing.T) {
	onEachGPU(t, func(t *testing.T, _ *sandbox.Sandbox, space protocol.Space) {
		const size = 1 << 30
		var free []int64
		for range 2 {
			balloon, err := gpu.Inflate(space, size, false)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { need.NoError(t, balloon.Close()) })
			free = append(free, balloon.Device.FreeBytes)
		}
		if taken := free[0] - free[1]; taken < size {
			t.Errorf("the first took %d bytes", taken)
		}
		if _, err := gpu.Inflate(space, free[0], false); err == nil || !strings.Contains(err.Error(), "is free") {
			t.Errorf("asking for more than is free: got %v", err)
		}
	})
}
