package sweep

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"stride/grader/results"
	"stride/runtime/omp"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Lab is where programs are measured.
type Lab struct {
	Box     *sandbox.Sandbox
	Limits  sandbox.Limits
	Machine omp.Machine
	OpenMP  omp.Settings
}

// NewLab measures on this machine, under this process's OpenMP variables.
func NewLab(box *sandbox.Sandbox, limits sandbox.Limits) Lab {
	machine := omp.ThisMachine()
	return Lab{box, limits, machine, omp.Read(os.Getenv, machine)}
}

// Context describes the lab as it is now.
func (l Lab) Context(program string) results.Context {
	name, flags := l.Box.Compiler()
	return results.NewContext(l.Machine, results.Toolchain{Name: name, Flags: flags}, program)
}

// trial runs a job in a fresh runner, after the cells above it. It also gives the processors that others kept busy meanwhile.
func (l Lab) trial(ctx context.Context, above []protocol.File, job protocol.Job, waiting func(protocol.Waiting)) (result protocol.Result, others float64) {
	l.OpenMP.Apply(&job)
	before := l.usage()
	runner, err := l.Box.Start(l.Limits, job.Space)
	if err != nil {
		return protocol.Result{Verdict: protocol.Internal, Diagnostics: []protocol.Diagnostic{{Message: err.Error()}}}, 0
	}
	defer runner.Close()
	report := func(report protocol.Report) {
		if report.Waiting != nil {
			waiting(*report.Waiting)
		}
	}
	for _, file := range above {
		earlier := job
		earlier.File, earlier.Tools = file, nil
		if result = runner.Run(ctx, earlier, report); result.Verdict != protocol.OK {
			return result, 0
		}
	}
	if result = runner.Run(ctx, job, report); result.Execution == nil {
		return result, 0
	}
	after := l.usage()
	wall := after.at.Sub(before.at).Seconds()
	busy := wall*float64(after.cpus) - (after.idle - before.idle)
	return result, max(0, (busy-(after.own-before.own)-result.Execution.CPUSeconds)/wall)
}

// usage is a reading of the CPUs that this process may use, with times in seconds.
type usage struct {
	at        time.Time
	cpus      int
	idle, own float64
}

func (l Lab) usage() usage {
	const ticksPerSecond = 100 // USER_HZ, on every architecture that has a sandbox
	var own syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own) // it fails only on a bad argument
	u := usage{at: time.Now(), own: time.Duration(own.Utime.Nano() + own.Stime.Nano()).Seconds()}
	for line := range strings.Lines(l.Machine.Read("proc/stat")) {
		name, ticks, _ := strings.Cut(line, " ")
		if cpu, err := strconv.Atoi(strings.TrimPrefix(name, "cpu")); err == nil && slices.Contains(l.Machine.CPUs, cpu) {
			var busy, idle, waiting float64
			_, _ = fmt.Sscan(ticks, &busy, &busy, &busy, &idle, &waiting)
			u.cpus, u.idle = u.cpus+1, u.idle+(idle+waiting)/ticksPerSecond
		}
	}
	return u
}
