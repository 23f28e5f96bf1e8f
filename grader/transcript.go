package grader

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stride/runtime/protocol"
)

// maxOutputBytes is how much of a submission's printing its report keeps.
const maxOutputBytes = 2 << 10

// transcript is all that came out of one runner.
type transcript struct {
	space  protocol.Space
	trials []*trial
	output []byte
	result protocol.Result
	// sequel takes over at the first case past those that were asked, so that nothing of it is kept here.
	asked  int
	sequel *transcript
}

// trial is one case, as one answer did it on one space.
type trial struct {
	name    string
	space   protocol.Space
	records []protocol.Record // what was produced and what was kept
	// ending and diagnostics are those of the run, if that ended before the trial had finished.
	finished    bool
	ending      protocol.Verdict
	diagnostics []protocol.Diagnostic
	// flawed says that the simulated GPU made a new finding in it.
	flawed bool

	inputs     map[string][]int // the Views that the driver allocated, by label
	inputBytes int64
	calls      int
	events     []protocol.Event // what the answer did

	interpreted, calling bool
	called               time.Time
	// seconds is the time of the calls by the runner's clock, and observed by ours.
	seconds, observed float64
}

func newTranscript(s sitting) *transcript {
	t := &transcript{space: s.space}
	if len(s.sequel) > 0 {
		t.asked = len(s.questions)
	}
	return t
}

func (t *transcript) add(report protocol.Report) {
	begins := report.Record != nil && report.Record.Kind == protocol.CaseBegun
	if begins && t.sequel == nil && t.asked > 0 && len(t.trials) == t.asked {
		t.sequel = &transcript{space: t.space}
	}
	switch current := t.current(); {
	case t.sequel != nil:
		t.sequel.add(report)
	case report.Output != nil:
		data := report.Output.Data
		t.output = append(t.output, data[:min(len(data), maxOutputBytes+1-len(t.output))]...)
	case begins:
		t.trials = append(t.trials, &trial{name: report.Record.Case, space: t.space, inputs: map[string][]int{}})
	case current == nil || current.finished:
	case report.Record != nil:
		current.addRecord(*report.Record)
	case report.Event != nil && report.Event.Kind == protocol.Found:
		current.flawed = true
	case report.Event != nil && current.calling:
		current.events = append(current.events, *report.Event)
	case report.Event != nil && report.Event.Kind == protocol.Allocate:
		current.inputs[report.Event.Label] = append(current.inputs[report.Event.Label], report.Event.View)
	}
}

func (t *trial) addRecord(record protocol.Record) {
	switch record.Kind {
	case protocol.Named:
		t.inputs[record.Name] = append(t.inputs[record.Name], record.View)
	case protocol.Called:
		t.calling, t.called, t.inputBytes, t.interpreted = true, time.Now(), record.InputBytes, record.Interpreted
		t.calls++
	case protocol.Returned:
		t.calling = false
		t.seconds, t.observed = t.seconds+record.Seconds, t.observed+time.Since(t.called).Seconds()
	case protocol.CaseEnded:
		t.finished = true
	default:
		t.records = append(t.records, record)
	}
}

// current returns the last trial that began, or nil before the first.
func (t *transcript) current() *trial {
	if len(t.trials) == 0 {
		return nil
	}
	return t.trials[len(t.trials)-1]
}

func (t *transcript) finish(result protocol.Result) {
	if t.sequel != nil {
		t.sequel.finish(result)
		result = protocol.Result{Verdict: protocol.OK}
	}
	t.result = result
	if last := t.current(); last != nil && !last.finished {
		last.ending, last.diagnostics = result.Verdict, result.Diagnostics
	}
}

// failure describes a run that did not end well.
func failure(result protocol.Result) error {
	if len(result.Diagnostics) == 0 {
		return fmt.Errorf("the run ended with the verdict %q", result.Verdict)
	}
	return errors.New(result.Diagnostics[0].String())
}

// incomplete says why a run did not answer all its questions without fault.
func (t *transcript) incomplete(s sitting) error {
	if t.result.Verdict != protocol.OK {
		return failure(t.result)
	}
	if !slices.EqualFunc(t.trials, s.questions, func(t *trial, q question) bool { return t.finished && t.name == q.Name }) {
		return errors.New("the driver must call exam.Each, once")
	}
	return nil
}

// attempt is one answer's runs of one paper.
type attempt struct {
	runs []*transcript
	// excuse, if it is set, is why some cases did not run.
	excuse string
}

// trial returns nil for a case that did not begin.
func (a *attempt) trial(space protocol.Space, name string) *trial {
	for _, run := range a.runs {
		for _, trial := range run.trials {
			if run.space == space && trial.name == name {
				return trial
			}
		}
	}
	return nil
}

// describe tells how the runs ended and what they printed. It must not be given a hidden paper's attempt.
func (a *attempt) describe(report *Report, driver string) {
	const maxDiagnostics = 20
	report.Verdict = protocol.OK
	for _, run := range a.runs {
		if report.Verdict == protocol.OK {
			report.Verdict = run.result.Verdict
		}
		if report.Output == "" {
			report.Output = run.printed()
		}
		if run.result.Simulation != nil {
			report.addSimulation(run.result.Simulation, driver)
		}
		for _, d := range learnerDiagnostics(run.result.Diagnostics, driver) {
			// One line that fails in case after case is told once.
			if len(report.Diagnostics) < maxDiagnostics && !slices.ContainsFunc(report.Diagnostics, func(told protocol.Diagnostic) bool {
				return told.Position == d.Position && (d.Line > 0 || told.Message == d.Message)
			}) {
				report.Diagnostics = append(report.Diagnostics, d)
			}
		}
	}
}

func (r *Report) addSimulation(simulation *protocol.Simulation, driver string) {
	const maxFindings = 5
	for _, f := range simulation.Findings {
		f.Diagnostic = learnerDiagnostics([]protocol.Diagnostic{f.Diagnostic}, driver)[0]
		isTold := func(told protocol.Finding) bool { return told.Kind == f.Kind && told.Position == f.Position }
		if len(r.Findings) < maxFindings && !slices.ContainsFunc(r.Findings, isTold) {
			r.Findings = append(r.Findings, f)
		}
	}
	// A clean run must not claim more than was checked.
	if r.Verdict == protocol.OK {
		r.Notes = append(r.Notes, simulation.Gaps...)
	}
}

func (t *transcript) printed() string {
	if len(t.output) > maxOutputBytes {
		return strings.ToValidUTF8(string(t.output[:maxOutputBytes]), "") + "…\n"
	}
	return strings.ToValidUTF8(string(t.output), "\uFFFD")
}

// learnerDiagnostics leaves out positions in the driver, which a learner cannot look at.
func learnerDiagnostics(diagnostics []protocol.Diagnostic, driver string) (kept []protocol.Diagnostic) {
	inDriver := func(p protocol.Position) bool { return p.File == driver }
	for _, d := range diagnostics {
		d.Callers = slices.DeleteFunc(slices.Clone(d.Callers), inDriver)
		if inDriver(d.Position) {
			d.Position = protocol.Position{}
		}
		kept = append(kept, d)
	}
	return kept
}
