package runner

import (
	"slices"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
	"stride/runtime/tools"
)

// attachTools hooks a job's tools into config, and returns a function that adds their findings to the result.
func (r *runner) attachTools(job *protocol.Job, config *core.Config) (finish func(*protocol.Result)) {
	var accesses *tools.AccessCounter
	if slices.Contains(job.Tools, protocol.EventLog) {
		log := func(event protocol.Event) { r.reports.report(protocol.Report{Event: &event}) }
		if job.CountAccesses {
			accesses = tools.NewAccessCounter(log)
			log = accesses.Hear
			config.Report = func(report protocol.Report) {
				accesses.EndHostCode()
				r.reports.report(report)
			}
		}
		config.Hooks = append(config.Hooks, log)
	}
	var highWater *tools.HighWater
	if slices.Contains(job.Tools, protocol.MemoryHighWater) {
		highWater = tools.NewHighWater(core.LiveBytes())
		config.Hooks, config.ExactPeak = append(config.Hooks, highWater.Hear), true
	}
	r.machine.Options.Accesses = accesses

	return func(result *protocol.Result) {
		if accesses != nil {
			accesses.EndHostCode()
		}
		if highWater != nil {
			result.Memory = &protocol.MemoryPeak{ViewBytes: highWater.Peak()}
		}
	}
}
