package runner

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend"
	"stride/runtime/front"
	"stride/runtime/internal/core"
	"stride/runtime/interp"
	"stride/runtime/protocol"
)

const noCompilerNote = "No C compiler was found, so everything was interpreted, hundreds of times slower. " +
	"Times from this run say nothing of the hardware. Install gcc or clang for real speed."

// repeatableWorkers are enough to show up an answer that needs there to be one.
const repeatableWorkers = 3

func (r *runner) run(job *protocol.Job) (result protocol.Result) {
	if job.Kind == protocol.Editor && job.Question != nil {
		return r.answer(job)
	}
	start, paused := time.Now(), core.Paused()
	finishTools, refusal := r.configure(job)
	if refusal != nil {
		return *refusal
	}
	defer func() {
		if fault := recover(); fault != nil {
			result = failed(fmt.Errorf("%v", fault))
		}
		r.finishSimulation(job, &result)
		r.card.leave(&result)
		finishTools(&result)
		result.Seconds, result.CompileSeconds = time.Since(start).Seconds(), (core.Paused() - paused).Seconds()
	}()

	var unit *front.Unit
	var err error
	switch {
	case job.Kind == protocol.Program:
		r.session.Expect(job.File)
		unit, err = r.session.Program(job.File)
	case job.Kind == protocol.Exam && job.Driver != nil:
		r.session.Expect(job.File, *job.Driver)
		unit, err = r.session.Exam(job.File, *job.Driver)
	case job.Kind == protocol.Cell:
		return r.cell(job)
	case job.Kind == protocol.CompileCell:
		return r.compileCell(job)
	default:
		err = fmt.Errorf("cannot run a job of kind %q", job.Kind)
	}
	if err == nil {
		err = r.prepare(unit)
	}
	if err != nil {
		return failed(err)
	}
	if _, result = r.call(unit.Entries...); result.Verdict == protocol.OK {
		result.Notes = append(result.Notes, core.UnreadParams()...)
	}
	return result
}

// configure sets the runtime up for a job, and returns a function that adds its tools' findings to the result.
func (r *runner) configure(job *protocol.Job) (finish func(*protocol.Result), refusal *protocol.Result) {
	stdout, stderr := stream{r.reports, false}, stream{r.reports, true}
	config := core.Config{
		Space: job.Space, Workers: r.cores, MemoryLimit: job.MemoryLimit, Cases: job.Cases, Seed: job.Seed, Params: job.Params,
		Interpreted: r.host.Interprets, Report: r.reports.report,
	}
	r.host.Options = backend.Options{Interpret: job.Repeatable, Stdout: stdout, Stderr: stderr}
	r.machine.Options = interp.Options{Stdout: stdout, Stderr: stderr, MemoryLimit: job.MemoryLimit, Warm: job.Warm}
	if job.Repeatable {
		config.Workers = repeatableWorkers
	}
	if refusal = r.attachSpace(job, &config); refusal != nil {
		return nil, refusal
	}
	finish = r.attachTools(job, &config)
	core.Configure(config)
	return finish, nil
}

// prepare links a unit and checks its kernels. Its error is a front.Rejection.
func (r *runner) prepare(unit *front.Unit) error {
	defer core.MarkStart() // tools' times leave out checking the program
	r.link(unit.Links)
	var rejection front.Rejection
	for _, refusal := range r.host.Prepare(unit.Packages, unit.Entries) {
		rejection = append(rejection, r.diagnostic(refusal.Message, refusal.Trace))
	}
	if rejection == nil {
		return nil
	}
	return slices.CompactFunc(rejection, func(a, b protocol.Diagnostic) bool { return a.Position == b.Position })
}

// call calls functions until one fails. The value is the last one's result.
func (r *runner) call(entries ...*ssa.Function) (value any, result protocol.Result) {
	result.Verdict = protocol.OK
	for _, entry := range entries {
		var failure *interp.Failure
		if value, failure = r.machine.Call(entry); failure != nil {
			result.Verdict, result.Diagnostics = failure.Verdict, []protocol.Diagnostic{r.diagnostic(failure.Message, failure.Trace)}
			break
		}
	}
	if slow := r.slowNotes(); r.host.MissedCompiler() {
		result.Notes = append(result.Notes, noCompilerNote)
	} else if !r.host.Interpret {
		result.Notes = append(result.Notes, slow...)
	}
	return value, result
}

// diagnostic keeps the first few places of a trace that are in the learner's own text.
func (r *runner) diagnostic(message string, trace []token.Pos) protocol.Diagnostic {
	const maxPlaces, maxMessage = 6, 2000
	var places []protocol.Position
	for _, pos := range trace {
		if place, ok := r.session.Position(pos); ok && len(places) < maxPlaces && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "…"
	}
	if len(places) == 0 {
		return protocol.Diagnostic{Message: message}
	}
	return protocol.Diagnostic{Position: places[0], Message: message, Callers: places[1:]}
}

// failed is the result of a job that could not begin.
func failed(err error) protocol.Result {
	if rejection, ok := errors.AsType[front.Rejection](err); ok {
		return protocol.Result{Verdict: protocol.Rejected, Diagnostics: rejection}
	}
	return protocol.Result{Verdict: protocol.Internal, Diagnostics: []protocol.Diagnostic{{Message: err.Error()}}}
}
