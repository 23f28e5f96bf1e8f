package grader

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"stride/exercises"
	"stride/runtime/protocol"
)

// maxOutputBytes is how much of a submission's printing its report keeps.
const maxOutputBytes = 2 << 10

// transcript is all that came out of one run of a driver.
type transcript struct {
	trials []*trial
	views  map[int]protocol.Event // the allocation of each View
	output []byte
	result protocol.Result
}

// trial is one case of a driver.
type trial struct {
	name     string
	records  map[string][]float64
	finished bool

	inputs  map[string][]int // the Views that the driver allocated before the call, by label
	called  bool
	calling bool
	events  []protocol.Event // what the answer did
}

func newTranscript() *transcript { return &transcript{views: map[int]protocol.Event{}} }

func (t *transcript) add(report protocol.Report) {
	switch {
	case report.Output != nil:
		data := report.Output.Data
		t.output = append(t.output, data[:min(len(data), maxOutputBytes+1-len(t.output))]...)
	case report.Record != nil:
		t.addRecord(*report.Record)
	case report.Event != nil:
		t.addEvent(*report.Event)
	}
}

// current returns the trial under way, or nil before the first.
func (t *transcript) current() *trial {
	if len(t.trials) == 0 {
		return nil
	}
	return t.trials[len(t.trials)-1]
}

func (t *transcript) addRecord(record protocol.Record) {
	current := t.current()
	if record.Name == "" || current == nil {
		if current != nil {
			current.finished = true
		}
		current = &trial{name: record.Case, records: map[string][]float64{}, inputs: map[string][]int{}}
		t.trials = append(t.trials, current)
	}
	current.calling = record.Name == exercises.CallRecord
	current.called = current.called || current.calling
	values := current.records[record.Name]
	for _, bits := range record.Bits {
		values = append(values, math.Float64frombits(bits))
	}
	current.records[record.Name] = values
}

func (t *transcript) addEvent(event protocol.Event) {
	if event.Kind == protocol.Allocate {
		t.views[event.View] = event
	}
	switch current := t.current(); {
	case current == nil:
	case current.calling:
		current.events = append(current.events, event)
	case event.Kind == protocol.Allocate && !current.called:
		current.inputs[event.Label] = append(current.inputs[event.Label], event.View)
	}
}

func (t *transcript) finish(result protocol.Result) {
	t.result = result
	if last := t.current(); last != nil {
		last.finished = result.Verdict == protocol.OK
	}
}

// trial returns the case of that name, or nil if the run did not reach it.
func (t *transcript) trial(name string) *trial {
	for _, trial := range t.trials {
		if trial.name == name {
			return trial
		}
	}
	return nil
}

// selected returns the cases that a check covers.
func (t *transcript) selected(check exercises.Check) (trials []*trial) {
	for _, trial := range t.trials {
		if strings.HasPrefix(trial.name, check.Cases) {
			trials = append(trials, trial)
		}
	}
	return trials
}

func (t *transcript) printed() string {
	if len(t.output) > maxOutputBytes {
		return strings.ToValidUTF8(string(t.output[:maxOutputBytes]), "") + "…\n"
	}
	return strings.ToValidUTF8(string(t.output), "\uFFFD")
}

// failure describes a run that did not end well.
func (t *transcript) failure() error {
	if len(t.result.Diagnostics) == 0 {
		return fmt.Errorf("the run ended with the verdict %q", t.result.Verdict)
	}
	return errors.New(t.result.Diagnostics[0].String())
}
