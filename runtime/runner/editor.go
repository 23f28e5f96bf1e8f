package runner

import (
	"fmt"

	"stride/runtime/editor"
	"stride/runtime/protocol"
)

// answer runs nothing, so it leaves the runtime and its tools as the last cell left them.
func (r *runner) answer(job *protocol.Job) (result protocol.Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result = failed(fmt.Errorf("%v", fault))
		}
	}()
	if !r.bound {
		r.bound, r.session.Family = true, job.Space.Family()
	}
	answer, err := editor.Answer(r.session, job.File, *job.Question)
	if err != nil {
		return failed(err)
	}
	return protocol.Result{Verdict: protocol.OK, Answer: answer}
}
