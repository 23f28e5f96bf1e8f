package grader

import (
	"errors"
	"fmt"
	"slices"

	"stride/exercises"
	"stride/runtime/protocol"
)

// mark applies an exercise's checks to a submission's run.
func mark(exercise *exercises.Exercise, reference, submission *transcript) Report {
	report := Report{
		Exercise:    exercise.Name,
		MaxScore:    exercise.MaxScore(),
		Verdict:     submission.result.Verdict,
		Diagnostics: learnerDiagnostics(submission.result.Diagnostics, driverOf(exercise).Name),
		Output:      submission.printed(),
	}
	passed := map[string]bool{}
	valuesWrong := false
	for _, check := range exercise.Checks {
		result := CheckResult{Name: check.Name, MaxScore: check.Points}
		switch {
		case len(submission.trials) == 0:
			result.Feedback = "not checked, since the program did not run"
		case check.Needs != "" && !passed[check.Needs]:
			result.Feedback = fmt.Sprintf("not checked until %q passes", check.Needs)
		default:
			result.Feedback, result.Advice = judge(check, reference, submission)
		}
		if result.Passed = result.Feedback == ""; result.Passed {
			result.Score = check.Points
		} else if check.Kind == exercises.Values {
			// One mistake fails many checks, and advice on the later ones would point away from it.
			if valuesWrong {
				result.Advice = ""
			}
			valuesWrong = true
		}
		passed[check.Name] = result.Passed
		report.Score += result.Score
		report.Checks = append(report.Checks, result)
	}
	return report
}

// judge describes the first case that fails a check. It returns nothing if the check passes.
func judge(check exercises.Check, reference, submission *transcript) (feedback, advice string) {
	judged := 0
	for _, want := range reference.selected(check) {
		got := submission.trial(want.name)
		if got == nil || !got.finished {
			if check.Kind != exercises.Values {
				continue
			}
			if got == nil {
				return notReached(submission), ""
			}
			return want.name + ": " + describeEnding(submission.result.Verdict), check.Advice
		}
		if fault, advice := findFault(check, want, got, submission.views); fault != "" {
			return want.name + ": " + fault, advice
		}
		judged++
	}
	if judged == 0 {
		return notReached(submission), ""
	}
	return "", ""
}

func findFault(check exercises.Check, want, got *trial, views map[int]protocol.Event) (fault, advice string) {
	switch check.Kind {
	case exercises.Values:
		return wrongValue(check, want, got)
	case exercises.Unchanged:
		return changedInput(check, want, got), check.Advice
	case exercises.Launch:
		return wrongLaunch(check.View, want, got, views), check.Advice
	default:
		return hostLoop(want, got), check.Advice
	}
}

func notReached(submission *transcript) string {
	return "not checked, since the run ended at " + submission.current().name
}

func describeEnding(verdict protocol.Verdict) string {
	switch verdict {
	case protocol.Rejected:
		return "a kernel was refused"
	case protocol.Panicked:
		return "the program panicked"
	case protocol.TimeLimit:
		return "the program ran out of time"
	case protocol.MemoryLimit:
		return "the program ran out of memory"
	case protocol.OutputLimit:
		return "the program produced too much output, or too many launches"
	case protocol.StackLimit:
		return "the program's calls were nested too deeply"
	default:
		return "the program did not finish"
	}
}

// learnerDiagnostics leaves out positions in the driver, which a learner cannot look at.
func learnerDiagnostics(diagnostics []protocol.Diagnostic, driver string) []protocol.Diagnostic {
	inDriver := func(p protocol.Position) bool { return p.File == driver }
	var kept []protocol.Diagnostic
	for _, d := range diagnostics {
		d.Callers = slices.DeleteFunc(slices.Clone(d.Callers), inDriver)
		if inDriver(d.Position) {
			d.Position = protocol.Position{}
		}
		kept = append(kept, d)
	}
	return kept
}

// validateReference catches an author's mistakes that would make a check pass, or fail, whatever the answer.
func validateReference(exercise *exercises.Exercise, reference *transcript) error {
	if reference.result.Verdict != protocol.OK {
		return fmt.Errorf("its solution failed: %w", reference.failure())
	}
	for _, trial := range reference.trials {
		if reference.trial(trial.name) != trial {
			return fmt.Errorf("its driver has two cases named %q", trial.name)
		}
		if !slices.ContainsFunc(exercise.Checks, func(check exercises.Check) bool {
			return check.Kind == exercises.Values && slices.Contains(reference.selected(check), trial)
		}) {
			return fmt.Errorf("no check compares the values of case %q", trial.name)
		}
	}
	for _, check := range exercise.Checks {
		if err := validateCheck(check, reference); err != nil {
			return fmt.Errorf("check %q: %w", check.Name, err)
		}
	}
	return nil
}

func validateCheck(check exercises.Check, reference *transcript) error {
	trials := reference.selected(check)
	if len(trials) == 0 {
		return fmt.Errorf("no case begins with %q", check.Cases)
	}
	needed := check.Records
	if check.Kind == exercises.Launch || check.Kind == exercises.NoHostLoop {
		needed = []string{exercises.CallRecord}
	}
	for _, trial := range trials {
		for _, name := range needed {
			if _, ok := trial.records[name]; !ok {
				return fmt.Errorf("case %q has no record %q", trial.name, name)
			}
		}
	}
	if check.Kind == exercises.Launch && !slices.ContainsFunc(trials, func(t *trial) bool {
		_, ok := t.firstLaunchReading(check.View)
		return ok
	}) {
		return fmt.Errorf("no launch of the solution reads a View labelled %q", check.View)
	}
	if fault, _ := judge(check, reference, reference); fault != "" {
		return errors.New("the solution fails it: " + fault)
	}
	return nil
}
