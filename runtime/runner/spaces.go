package runner

import (
	"fmt"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// attachSpace readies the job's execution space. Its result is nil unless the job cannot run there.
func (r *runner) attachSpace(job *protocol.Job, config *core.Config) *protocol.Result {
	family := job.Space.Family()
	if r.bound && family != r.session.Family {
		return new(failed(fmt.Errorf("a runner of the %s family cannot serve the space %s", r.session.Family, job.Space)))
	}
	r.bound, r.session.Family = true, family
	switch {
	case family == protocol.SimFamily:
		return r.attachSimulator(job, config)
	case family == protocol.GPUFamily && job.Kind != protocol.CompileCell:
		return r.attachGPU(job, config)
	}
	return nil
}

func unavailable(cause error) protocol.Result {
	return protocol.Result{Verdict: protocol.Unavailable, Diagnostics: []protocol.Diagnostic{{Message: cause.Error()}}}
}
