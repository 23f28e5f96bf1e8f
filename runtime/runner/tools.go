package runner

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
	"stride/runtime/tools"
)

const maxBenchmarks = 1000

// attachment is the tools and the conditions of one job.
type attachment struct {
	*runner
	job    *protocol.Job
	config *core.Config
	// endings run in order when the job is over.
	endings []func(*protocol.Result)
}

// attachTools hooks a job's tools into config, and returns a function that adds their findings to the result.
func (r *runner) attachTools(job *protocol.Job, config *core.Config) (finish func(*protocol.Result)) {
	a := &attachment{runner: r, job: job, config: config}
	core.MarkStart()
	a.logEvents()
	a.keepTime(a.followMemory())
	a.setThreads()
	a.noteExecution()
	return func(result *protocol.Result) {
		for _, ending := range a.endings {
			ending(result)
		}
	}
}

func (a *attachment) wants(some ...protocol.Tool) bool {
	return slices.ContainsFunc(a.job.Tools, func(tool protocol.Tool) bool { return slices.Contains(some, tool) })
}

func (a *attachment) atEnd(ending func(*protocol.Result)) { a.endings = append(a.endings, ending) }

// runningLine is the innermost place in the learner's own text.
func (r *runner) runningLine() protocol.Position {
	for _, pos := range r.machine.Running() {
		if place, ok := r.session.Position(pos); ok {
			return place
		}
	}
	return protocol.Position{}
}

func (a *attachment) logEvents() {
	if a.wants(protocol.EventLog) {
		a.config.Hooks = append(a.config.Hooks, func(event protocol.Event) { a.reports.report(protocol.Report{Event: &event}) })
	}
}

// followMemory keeps the ledger of every cell, since a later one may ask about its Views.
func (a *attachment) followMemory() *tools.Memory {
	if !a.wants(protocol.Tools()...) && a.job.Kind != protocol.Cell {
		return nil
	}
	patience := time.Duration(cmp.Or(a.job.Conditions.PatienceSeconds, 1) * float64(time.Second))
	memory := tools.NewMemory(&a.views, a.runningLine, patience, a.wants(protocol.MemoryTimeline))
	if a.config.Hooks = append(a.config.Hooks, memory.Hear); a.wants(protocol.MemoryHighWater, protocol.MemoryTimeline, protocol.Trace) {
		a.config.BeforeAllocation = memory.BeforeAllocation
	}
	a.atEnd(func(result *protocol.Result) {
		if result.Timeline = memory.Timeline(); a.wants(protocol.MemoryHighWater) {
			result.Memory = memory.Peak()
		}
	})
	return memory
}

func (a *attachment) keepTime(memory *tools.Memory) {
	if !a.wants(protocol.Timer, protocol.CopyLog, protocol.Trace, protocol.MemoryTimeline) {
		return
	}
	watch := tools.NewStopwatch()
	a.config.Hooks = append(a.config.Hooks, watch.Hear)
	a.config.Bracket = func() func() {
		memory.BeforeWork()
		return watch.Bracket()
	}
	var seconds float64
	a.atEnd(func(*protocol.Result) { seconds = watch.Stop() })
	if a.wants(protocol.Timer) {
		timer := tools.NewTimer(a.runningLine)
		watch.Listeners = append(watch.Listeners, timer)
		a.atEnd(func(result *protocol.Result) { result.Timings = timer.Report(seconds) })
	}
	if a.wants(protocol.CopyLog) {
		log := tools.NewCopyLog(&a.views, a.runningLine)
		watch.Listeners = append(watch.Listeners, log)
		a.atEnd(func(result *protocol.Result) { result.Copies = &log.Spans })
	}
	if a.wants(protocol.Trace) {
		log := tools.NewTrace(&a.views, a.runningLine)
		watch.Listeners = append(watch.Listeners, log)
		a.atEnd(func(result *protocol.Result) { result.Trace = &log.Spans })
	}
}

func (a *attachment) setThreads() {
	conditions := a.job.Conditions
	if a.job.Repeatable {
		return
	}
	if conditions.Threads > 0 {
		a.config.Workers = min(conditions.Threads, protocol.MaxThreads)
	}
	if a.config.Workers > a.cores {
		processors := runtime.GOMAXPROCS(a.config.Workers + 1)
		a.atEnd(func(*protocol.Result) { runtime.GOMAXPROCS(processors) })
	}
	if len(conditions.Affinity) > 0 {
		release, err := core.Bind(conditions.Affinity)
		a.atEnd(func(result *protocol.Result) {
			if err != nil {
				result.Notes = append(result.Notes, "OMP_PLACES and OMP_PROC_BIND were not obeyed: "+err.Error()+".")
			} else {
				release()
			}
		})
	}
}

func (a *attachment) noteExecution() {
	var benchmarks []protocol.Benchmark
	var execution protocol.Execution
	a.config.Conditions = a.job.Conditions
	a.config.LayoutApplied = func() { execution.LayoutApplied = true }
	a.config.Benchmarked = func(benchmark protocol.Benchmark) {
		if len(benchmarks) == maxBenchmarks {
			core.Fail("a program may call par.Benchmark at most %d times", maxBenchmarks)
		}
		benchmark.Label = tools.Shorten(benchmark.Label)
		benchmarks = append(benchmarks, benchmark)
		execution.Interpreted = !core.Compiled()
	}
	a.atEnd(func(result *protocol.Result) {
		if result.Benchmarks = benchmarks; benchmarks != nil || a.config.Bracket != nil {
			execution.Threads, execution.CPUSeconds = core.Concurrency(), core.CPUSeconds()
			execution.Interpreted = execution.Interpreted || a.host.MissedCompiler() || a.job.Space == protocol.Sim
			result.Execution = &execution
		}
	})
}
