package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"stride/grader/results"
	"stride/runtime/protocol"
)

// trialSeconds is how long a benchmark is timed in one process. More processes tell more than longer ones.
const trialSeconds = 0.02

// Outcome is what a sweep has measured so far.
type Outcome struct {
	// Files has one for each case.
	Files []*results.File
	// Result is the first failure, or else OK, with the notes of all runs. Its time leaves out that spent in queues.
	Result   protocol.Result
	Progress protocol.Progress
	// Fresh are the tests that the last run measured for the first time.
	Fresh []*results.Test
	// Status says what is going on.
	Status string
}

// site is a point of one case, with what has been measured there.
type site struct {
	point
	plan    *Plan
	file    *results.File
	tests   []*results.Test
	repeats int
	failed  bool
}

type sweeper struct {
	Outcome
	lab      Lab
	clock    *stopwatch
	progress func(*Outcome)
	// groups has the sites of the same point in each case. They are run side by side, so that they meet the same machine.
	groups        [][]*site
	layoutApplied bool
	// label is the first benchmark's. A point that fails before it reaches one is filed under it.
	label string
}

// Run sweeps the cases together, calling progress after each run. Cancelling ctx keeps what has been measured.
// The first case's plan says how often to repeat.
func Run(ctx context.Context, lab Lab, cases []Case, progress func(*Outcome)) *Outcome {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &sweeper{lab: lab, progress: progress, clock: startStopwatch(lab.LongestSweep, cancel)}
	defer s.clock.run(false)
	s.Result.Verdict = protocol.OK
	s.note(lab.OpenMP.Ignored...)
	for _, c := range cases {
		s.addCase(c)
	}
	s.rounds(limited, &cases[0].Plan)

	if ctx.Err() != nil {
		s.Result.Verdict, s.Result.Diagnostics = protocol.Interrupted, []protocol.Diagnostic{{Message: "interrupted; what had been measured is kept"}}
	} else if limited.Err() != nil {
		message := fmt.Sprintf("a sweep may take %v here; what had been measured is kept", lab.LongestSweep)
		s.Result.Verdict, s.Result.Diagnostics = protocol.TimeLimit, []protocol.Diagnostic{{Message: message}}
	}
	if s.Result.Verdict == protocol.OK && cases[0].Plan.values(layoutAxis) != nil && !s.layoutApplied {
		s.note("The layouts made no difference, since every View of rank 2 or more names its own. Leave the layout out of NewView.")
	}
	if len(cases) == 1 && slices.Contains(cases[0].Plan.Spaces(), protocol.Sim) {
		s.note("The simulated GPU has no times, so this sweep counted only the pages of SharedSpace Views that migrated.")
	}
	s.Result.Seconds = s.clock.elapsed().Seconds()
	return &s.Outcome
}

func (s *sweeper) addCase(c Case) {
	file := &results.File{Name: c.Name, Context: s.lab.Context(c.Plan.Job.File.Name)}
	maps.Copy(file.Context, c.Plan.describe())
	s.Files = append(s.Files, file)
	for i, p := range c.Plan.points() {
		if i == len(s.groups) {
			s.groups = append(s.groups, nil)
		}
		p.job.Conditions.BenchmarkSeconds = trialSeconds
		s.groups[i] = append(s.groups[i], &site{point: p, plan: &c.Plan, file: file})
	}
}

func (s *sweeper) rounds(ctx context.Context, plan *Plan) {
	for round := range plan.maxRepeats {
		var due []*site
		for _, group := range s.groups {
			if round < plan.minRepeats || slices.ContainsFunc(group, (*site).unsteady) {
				slices.Reverse(group) // so that no case is always first
				due = append(due, group...)
			}
		}
		due = slices.DeleteFunc(due, func(at *site) bool { return at.failed || at.repeats > 0 && at.job.Space == protocol.Sim })
		s.Progress.Total = s.Progress.Done + len(due)*max(1, plan.minRepeats-round)
		for _, at := range due {
			if round > 0 && s.clock.elapsed() > plan.budget {
				if round < plan.minRepeats {
					s.note(fmt.Sprintf("The budget of %v ran out before every point had %d repeats.", plan.budget, plan.minRepeats))
				}
				return
			}
			if s.Status = fmt.Sprintf("Round %d", round+1); !at.failed && !s.visit(ctx, at) {
				return
			}
			s.Progress.Done, s.Result.Seconds = s.Progress.Done+1, s.clock.elapsed().Seconds()
			s.progress(&s.Outcome)
			s.Fresh = nil
		}
		if round == 0 && plan.Ceilings {
			s.measureCeilings(ctx, due)
		}
	}
}

func (at *site) unsteady() bool {
	return slices.ContainsFunc(at.tests, func(test *results.Test) bool {
		return !at.failed && test.Values(results.RealTime).Uncertainty() > at.plan.steady
	})
}

func (s *sweeper) waiting(place protocol.Waiting) {
	if s.clock.run(place.Position == 0); place.Position > 0 {
		waiting := s.Outcome
		waiting.Status, waiting.Fresh = place.String(), nil
		s.progress(&waiting)
	}
}

// visit measures a site once, and reports whether the sweep can go on.
func (s *sweeper) visit(ctx context.Context, at *site) bool {
	result, others := s.lab.trial(ctx, at.plan.Above, at.job, s.waiting)
	if result.Verdict == protocol.OK && result.Execution == nil && at.job.Tools == nil {
		at.job.Tools = []protocol.Tool{protocol.Timer}
		s.note("The program calls no par.Benchmark, so its kernels were timed as it launched them, less the first of several launches. " +
			"par.Benchmark adds a warm-up, repeats and GB/s.")
		return s.visit(ctx, at)
	}
	if ctx.Err() != nil {
		return false
	}
	s.note(result.Notes...)
	switch {
	case result.Verdict != protocol.OK || result.Execution == nil:
		s.fail(at, result)
		return result.Verdict != protocol.Rejected
	case result.Execution.Interpreted && at.job.Space != protocol.Sim:
		s.fail(at, protocol.Result{Verdict: protocol.Unavailable, Diagnostics: []protocol.Diagnostic{{
			Message: "there is no C compiler, and the times of interpreted kernels say nothing of the hardware; install gcc or clang",
		}}})
		return false
	}
	at.repeats++
	at.file.Context.AddDevice(result.Device)
	s.layoutApplied = s.layoutApplied || result.Execution.LayoutApplied || at.plan.Above != nil
	for _, measured := range results.FromJob(result) {
		if at.job.Space != protocol.Sim {
			measured.Repeats[0].Figures[results.OtherBusyCPUs] = others
		}
		if s.label == "" {
			s.setLabel(measured.Name)
		}
		test := s.testAt(at, measured.Name)
		test.Threads, test.Repeats = measured.Threads, append(test.Repeats, measured.Repeats...)
	}
	return true
}

func (s *sweeper) setLabel(label string) {
	s.label = label
	for _, failed := range slices.Concat(s.groups...) {
		for _, test := range failed.tests {
			test.Name = label + failed.suffix
		}
	}
}

func (s *sweeper) testAt(at *site, label string) *results.Test {
	name := label + at.suffix
	if i := slices.IndexFunc(at.tests, func(test *results.Test) bool { return test.Name == name }); i >= 0 {
		return at.tests[i]
	}
	test := &results.Test{Name: name}
	at.tests, at.file.Tests, s.Fresh = append(at.tests, test), append(at.file.Tests, test), append(s.Fresh, test)
	return test
}

// fail gives up on a site, or on a space that is unavailable. The others may still work: a size may be just too large.
func (s *sweeper) fail(at *site, result protocol.Result) {
	if at.failed = true; s.Result.Verdict == protocol.OK {
		s.Result.Verdict, s.Result.Diagnostics = result.Verdict, result.Diagnostics
	}
	if result.Verdict == protocol.Unavailable {
		for _, other := range slices.Concat(s.groups...) {
			other.failed = other.failed || other.job.Space == at.job.Space
		}
	}
	if result.Verdict == protocol.Rejected || result.Verdict == protocol.Unavailable {
		return
	}
	if at.tests == nil {
		s.testAt(at, cmp.Or(s.label, "main"))
	}
	for _, test := range at.tests {
		if test.Error = string(result.Verdict); len(result.Diagnostics) > 0 {
			test.Error = result.Diagnostics[0].Message
		}
	}
}

func (s *sweeper) note(notes ...string) {
	const most = 20
	for _, note := range notes {
		if len(s.Result.Notes) < most && !slices.Contains(s.Result.Notes, note) {
			s.Result.Notes = append(s.Result.Notes, note)
		}
	}
}
