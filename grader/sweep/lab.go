package sweep

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"stride/grader/results"
	"stride/runtime/omp"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Lab is where programs are measured.
type Lab struct {
	Box     sandbox.Host
	Limits  sandbox.Limits
	Machine sandbox.Machine
	OpenMP  omp.Settings
	// LongestSweep ends a sweep that has run for so long, unless it is 0.
	LongestSweep time.Duration
}

// NewLab measures on a site's machine, under its OpenMP variables.
func NewLab(site sandbox.Site, limits sandbox.Limits) Lab { return LabOn(site.Machine(), site, limits) }

// LabOn is NewLab, for a runner that is on a machine already.
func LabOn(machine sandbox.Machine, box sandbox.Host, limits sandbox.Limits) Lab {
	return Lab{Box: box, Limits: limits, Machine: machine, OpenMP: omp.Read(machine.Getenv, machine.Machine)}
}

// Context describes the lab as it is now.
func (l Lab) Context(program string) results.Context {
	return results.NewContext(l.Machine, program)
}

// trial runs a job in a fresh runner, after the cells above it. It also gives the processors that others kept busy meanwhile.
func (l Lab) trial(ctx context.Context, above []protocol.File, job protocol.Job, waiting func(protocol.Waiting)) (result protocol.Result, others float64) {
	l.OpenMP.Apply(&job)
	job.Timed = job.Space != protocol.Sim
	defer waiting(protocol.Waiting{}) // a job that ends while it is paused does not say so
	before := l.usage()
	runner, err := l.Box.Open(l.Limits, job.Space)
	if err != nil {
		return sandbox.Unfinished(ctx, err), 0
	}
	defer runner.Close()
	report := func(report protocol.Report) {
		if report.Waiting != nil {
			if waiting(*report.Waiting); report.Waiting.Position == 0 {
				before = l.usage() // others had every right to be busy until now
			}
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

// usage is a reading of the CPUs that the runners' supervisor may use, with times in seconds.
type usage struct {
	at        time.Time
	cpus      int
	idle, own float64
}

func (l Lab) usage() usage {
	const ticksPerSecond = 100          // USER_HZ, on every architecture that has a sandbox
	const userTime, systemTime = 11, 12 // among the fields after the command's name, which may hold spaces
	own := l.Machine.Read("proc/self/stat")
	u := usage{at: time.Now()}
	if fields := strings.Fields(own[strings.LastIndexByte(own, ')')+1:]); len(fields) > systemTime {
		var user, system float64
		_, _ = fmt.Sscan(fields[userTime]+" "+fields[systemTime], &user, &system)
		u.own = (user + system) / ticksPerSecond
	}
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
