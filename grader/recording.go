package grader

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"stride/exercises"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// recording is what the solution gave for the visible cases on one seed. It lets students check their own work without the solution.
type recording struct {
	Seed         uint64 `json:",string"`
	HiddenPoints int
	// Scheme is the version of the exercise as students have it, which must not change under the recording.
	Scheme  string
	Reports map[protocol.Space][]protocol.Report
}

// recordable leaves out the checks that need the solution to run, or hardware, and those that need them.
func recordable(exercise *exercises.Exercise) (checks []exercises.Check) {
	for _, check := range exercise.VisibleChecks() {
		isLeftOut := func(name string) bool {
			return !slices.ContainsFunc(checks, func(c exercises.Check) bool { return c.Name == name })
		}
		if check.Kind != exercises.Speed && !slices.ContainsFunc(check.Spaces, protocol.Space.NeedsGPU) && !slices.ContainsFunc(check.Needs, isLeftOut) {
			checks = append(checks, check)
		}
	}
	return checks
}

// Record runs the solution, and returns the file that stands in for it in an exported exercise.
func Record(ctx context.Context, box Sandbox, exercise *exercises.Exercise, options Options) ([]byte, error) {
	if exercise.Recording != nil {
		return nil, fmt.Errorf("exercise %s has no solution: it is an export already", exercise.Name)
	}
	p := newPaper(exercise, recordable(exercise), nil)
	tape := &recorder{box, recording{options.Seed, exercise.MaxScore() - exercises.Points(p.checks), schemeOf(exercise, p), map[protocol.Space][]protocol.Report{}}}
	if err := (&Batch{box: tape, exercise: exercise, options: options, turns: new(sync.RWMutex)}).sitSolution(ctx, p); err != nil {
		return nil, fmt.Errorf("exercise %s: %w", exercise.Name, err)
	}
	var file bytes.Buffer
	packed := gzip.NewWriter(&file)
	err := errors.Join(json.NewEncoder(packed).Encode(tape.recording), packed.Close())
	return file.Bytes(), err
}

func schemeOf(exercise *exercises.Exercise, p *paper) string {
	var cases []protocol.Case
	for _, s := range p.sittings {
		for _, q := range s.questions {
			cases = append(cases, q.Case)
		}
	}
	return exercises.Digest(cases, exercise.Driver.Source)
}

// recorder keeps what passes through a Sandbox, less the solution's output and its own labels.
type recorder struct {
	Sandbox
	recording
}

func (r *recorder) Run(ctx context.Context, limits sandbox.Limits, job protocol.Job, deliver func(protocol.Report)) protocol.Result {
	calling := false
	return r.Sandbox.Run(ctx, limits, job, func(report protocol.Report) {
		deliver(report)
		switch {
		case report.Record != nil:
			kind := report.Record.Kind
			calling, report.Record.Seconds = kind == protocol.Called || calling && kind != protocol.Returned, 0
		case report.Event == nil:
			return
		case calling || report.Event.Kind != protocol.Allocate:
			report.Event.Label = ""
		}
		r.Reports[job.Space] = append(r.Reports[job.Space], report)
	})
}

// replay takes the reference, and the seed, from an exported exercise's recording.
func (b *Batch) replay() error {
	var tape recording
	packed, err := gzip.NewReader(bytes.NewReader(b.exercise.Recording))
	if err == nil {
		err = json.NewDecoder(packed).Decode(&tape)
	}
	p := newPaper(b.exercise, recordable(b.exercise), nil)
	switch {
	case err != nil:
		return fmt.Errorf("%s/%s is damaged: %w", b.exercise.Name, exercises.RecordingName, err)
	case len(b.options.Require) > 0:
		return fmt.Errorf("exercise %s was exported without its solution, so no other space can be required", b.exercise.Name)
	case tape.Scheme != schemeOf(b.exercise, p):
		return fmt.Errorf("the cases or the driver of exercise %s were changed after it was exported", b.exercise.Name)
	}
	p.reference = new(attempt)
	for _, s := range p.sittings {
		t := newTranscript(s)
		for _, report := range tape.Reports[s.space] {
			t.add(report)
		}
		if t.finish(protocol.Result{Verdict: protocol.OK}); t.incomplete(s) != nil {
			return fmt.Errorf("%s/%s lacks cases", b.exercise.Name, exercises.RecordingName)
		}
		p.reference.runs = append(p.reference.runs, t)
	}
	b.papers, b.undisclosed, b.options.Seed = []*paper{p}, tape.HiddenPoints, tape.Seed
	return nil
}
