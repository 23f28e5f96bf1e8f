package grader

import (
	"fmt"
	"slices"
	"strings"

	"stride/exercises"
	"stride/runtime/protocol"
)

// wrongStructure describes how what the answer ran falls short of a check.
func wrongStructure(check exercises.Check, want, got *trial) string {
	if fault := wrongKernels(check, want, got); fault != "" {
		return fault
	}
	for i, bound := range check.Bounds() {
		measured, limit := got.measure(bound), bound.Limit(want.measure(bound))
		if isFloor := i < len(check.AtLeast); isFloor && measured < limit {
			return fmt.Sprintf("%s, want at least %s", describeMeasure(bound, measured), amount(limit))
		} else if !isFloor && measured > limit {
			return fmt.Sprintf("%s, want at most %s", describeMeasure(bound, measured), amount(limit))
		}
	}
	return ""
}

func describesKernels(check exercises.Check) bool {
	return check.View != "" || len(check.Patterns)+len(check.Policies) > 0 || check.SameIterations
}

// wrongKernels judges every kernel that uses the input, so that one for show beside the real work gains nothing.
func wrongKernels(check exercises.Check, want, got *trial) string {
	models, kernels := want.kernelsUsing(check.View), got.kernelsUsing(check.View)
	switch {
	case !describesKernels(check) || len(models) == 0: // the input is empty
		return ""
	case len(kernels) == 0 && check.View == "":
		return "no parallel kernel uses a View"
	case len(kernels) == 0:
		return "no parallel kernel uses " + check.View
	}
	for _, kernel := range kernels {
		switch {
		case len(check.Patterns) > 0 && !slices.Contains(check.Patterns, patternOf(kernel)):
			return fmt.Sprintf("kernel %q is a parallel %s, want %s", kernel.Label, patternOf(kernel), strings.Join(check.Patterns, " or "))
		case len(check.Policies) > 0 && !slices.Contains(check.Policies, string(kernel.Policy)):
			return fmt.Sprintf("kernel %q has a %s policy, want %s", kernel.Label, kernel.Policy, strings.Join(check.Policies, " or "))
		case check.SameIterations && !slices.ContainsFunc(models, func(m protocol.Event) bool { return m.Iterations == kernel.Iterations }):
			return fmt.Sprintf("kernel %q has %s, want %d", kernel.Label, count(float64(kernel.Iterations), "iteration"), models[0].Iterations)
		}
	}
	return ""
}

// patternOf is empty for an event that is no launch.
func patternOf(event protocol.Event) string {
	switch event.Kind {
	case protocol.ParallelFor:
		return "for"
	case protocol.ParallelReduce:
		return "reduce"
	case protocol.ParallelScan:
		return "scan"
	default:
		return ""
	}
}

// kernelsUsing lists the launches that use the input with a label or a copy of it, or any View if the label is empty.
func (t *trial) kernelsUsing(label string) []protocol.Event {
	return slices.DeleteFunc(t.narrowedTo(label), func(e protocol.Event) bool { return patternOf(e) == "" || len(e.Accesses) == 0 })
}

// narrowedTo gives the call's events with only their accesses to an input and its copies. An empty label keeps all.
func (t *trial) narrowedTo(label string) []protocol.Event {
	events, copies := slices.Clone(t.events), map[int]bool{}
	if label == "" {
		return events
	}
	for _, view := range t.inputs[label] {
		copies[view] = true
	}
	for i, event := range events {
		if event.Kind == protocol.DeepCopy && copies[event.SourceView] {
			copies[event.View] = true
		}
		events[i].Accesses = slices.DeleteFunc(slices.Clone(event.Accesses), func(a protocol.Access) bool { return !copies[a.View] })
	}
	return events
}
