package runner

import (
	"slices"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
	"stride/runtime/sim"
)

// attachSimulator gives the job's kernels to the simulated GPU. Its result is nil unless the job's options are wrong.
func (r *runner) attachSimulator(job *protocol.Job, config *core.Config) *protocol.Result {
	if r.simulator == nil {
		r.simulator = r.machine.Simulate(r.session.Position)
	}
	options := sim.Options{SimulatorOptions: job.Simulator, MemoryLimit: job.DeviceMemoryLimit, Events: slices.Contains(job.Tools, protocol.EventLog)}
	if err := r.simulator.Begin(options); err != nil {
		return new(unavailable(err))
	}
	r.host.Interpret, config.GPU, config.Simulator = true, r.simulator, r.simulator
	config.Report = func(report protocol.Report) {
		r.simulator.FlushHostCode()
		r.reports.report(report)
	}
	return nil
}

// finishSimulation puts the findings before any other failure, which they may well have caused.
func (r *runner) finishSimulation(job *protocol.Job, result *protocol.Result) {
	if r.simulator == nil {
		return
	}
	simulation := r.simulator.End(result.Verdict == protocol.OK)
	if result.Verdict == protocol.Rejected && len(simulation.Kernels)+len(simulation.Findings) == 0 {
		return
	}
	if result.Verdict == protocol.Flawed { // the diagnostic of the halt says less than its finding
		result.Diagnostics = nil
	}
	var diagnostics []protocol.Diagnostic
	for _, finding := range simulation.Findings {
		diagnostics = append(diagnostics, finding.Whole())
	}
	if result.Verdict == protocol.OK && diagnostics != nil {
		result.Verdict = protocol.Flawed
	}
	result.Simulation, result.Diagnostics = simulation, append(diagnostics, result.Diagnostics...)
}
