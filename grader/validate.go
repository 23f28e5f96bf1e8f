package grader

import (
	"errors"
	"fmt"
	"slices"

	"stride/exercises"
	"stride/runtime/protocol"
)

// validate catches an author's mistakes that would make a check pass, or fail, whatever the answer.
func (b *Batch) validate(p *paper) error {
	for _, check := range p.checks {
		if check.Kind == exercises.Speed {
			continue
		}
		err := validateCheck(check, p.covered(check))
		if j := b.judge(check, p, p.reference); err == nil && j.text != "" {
			err = errors.New("the solution fails it: " + j.text)
		}
		if err != nil {
			return fmt.Errorf("check %q: %w", check.Name, err)
		}
	}
	return nil
}

func validateCheck(check exercises.Check, trials []*trial) error {
	kind, recorder := protocol.Produced, "exam.Result or exam.ResultView"
	if check.Kind == exercises.Unchanged {
		kind, recorder = protocol.Kept, "exam.Unchanged"
	}
	views := []string{check.View}
	for _, bound := range check.Bounds() {
		views = append(views, bound.View)
	}
	for _, t := range trials {
		if t.calls == 0 {
			return fmt.Errorf("in %s the driver does not use exam.Call", t.name)
		}
		if len(t.recordsOf(kind, nil)) == 0 {
			return fmt.Errorf("in %s the driver does not use %s", t.name, recorder)
		}
		for _, label := range views {
			if label != "" && t.inputs[label] == nil {
				return fmt.Errorf("in %s the driver makes no View labelled %q", t.name, label)
			}
		}
	}
	for _, name := range check.Records {
		if !slices.ContainsFunc(trials, func(t *trial) bool { return len(t.recordsOf(kind, []string{name})) > 0 }) {
			return fmt.Errorf("none of its cases has a record %q", name)
		}
	}
	if describesKernels(check) && !slices.ContainsFunc(trials, func(t *trial) bool { return len(t.kernelsUsing(check.View)) > 0 }) {
		return errors.New("the solution launches no kernel that it describes")
	}
	for _, bound := range check.AtLeast {
		if !slices.ContainsFunc(trials, func(t *trial) bool { return bound.Limit(t.measure(bound)) > 0 }) {
			return fmt.Errorf("it asks for at least 0 %s, which every answer has", bound.Measure)
		}
	}
	return nil
}
