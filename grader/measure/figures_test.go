package measure_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/grader/compare"
	"stride/grader/measure"
	"stride/grader/results"
	"stride/grader/sweep"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// chain is a kernel of about a millisecond a launch, whose time is proportional to steps.
const chain = `package main

import "stride/runtime/par"

func main() {
	steps := par.IntParam("steps", 200_000)
	launch := func() {
		par.Reduce("chain", 2*par.Concurrency(), func(i int, update *float64) {
			x := float64(i)
			for range steps {
				x = x*0.5 + 1
			}
			*update += x
		})
	}
	par.Benchmark("chain", par.Cost{}, launch)
}
`

func program(source string) protocol.Job {
	return protocol.Job{Kind: protocol.Program, Space: protocol.Threads, File: protocol.File{Name: "main.go", Source: []byte(source)}}
}

func caseOf(b *testing.B, source string, settings ...sweep.Setting) []sweep.Case {
	plan, err := sweep.NewPlan(program(source), settings)
	if err != nil {
		b.Fatal(err)
	}
	return []sweep.Case{{Plan: plan}}
}

// BenchmarkLayoutSweep is the lesson's sweep, from a cold kernel cache.
func BenchmarkLayoutSweep(b *testing.B) {
	source, err := os.ReadFile("../sweep/programs/yax.go")
	if err != nil {
		b.Fatal(err)
	}
	var first time.Duration
	for b.Loop() {
		lab, began := newLab(b), time.Now()
		outcome := sweep.Run(b.Context(), sweep.NewLab(lab.Box.(sandbox.Site), lab.Limits), caseOf(b, string(source)), func(sofar *sweep.Outcome) {
			if sofar.Progress.Done == 1 {
				first = time.Since(began)
			}
		})
		if outcome.Result.Verdict != protocol.OK {
			b.Fatal(outcome.Result)
		}
	}
	b.ReportMetric(first.Seconds(), "s-to-first-point")
}

// BenchmarkVerdicts counts the verdicts of its iterations: -benchtime 100x makes 100 comparisons of each kind.
// Programs are run by turns, as stride compare runs them; files come from one sweep after another.
func BenchmarkVerdicts(b *testing.B) {
	for _, name := range []string{"programs/same", "programs/slower", "files/same", "files/slower"} {
		b.Run(name, func(b *testing.B) {
			box := newLab(b)
			lab, counts := sweep.NewLab(box.Box.(sandbox.Site), box.Limits), map[compare.Verdict]float64{}
			var before, after []sweep.Setting
			if strings.HasPrefix(name, "programs") {
				before = []sweep.Setting{{Name: "repeats", Value: "10..30"}}
			}
			if after = before; strings.HasSuffix(name, "slower") {
				after = append(after, sweep.Setting{Name: "set", Value: "steps=240000"})
			}
			turns := [][]sweep.Case{caseOf(b, chain, before...), caseOf(b, chain, after...)}
			if before != nil {
				turns = [][]sweep.Case{slices.Concat(turns...)}
			}
			for b.Loop() {
				var outcome sweep.Outcome
				for _, cases := range turns {
					outcome.Files = append(outcome.Files, sweep.Run(b.Context(), lab, cases, func(*sweep.Outcome) {}).Files...)
				}
				report, err := measure.CompareOutcome(&outcome, compare.Options{MinChange: compare.DefaultMinChange})
				if err != nil {
					b.Fatal(err)
				}
				counts[report.Tests[0].Verdict]++
			}
			for verdict, count := range counts {
				b.ReportMetric(count, strings.ReplaceAll(string(verdict), " ", "-"))
			}
		})
	}
}

// BenchmarkTimerOverhead runs the same kernel with and without the timer tool, by turns.
func BenchmarkTimerOverhead(b *testing.B) {
	lab := newLab(b)
	var plain, ratios results.Values
	for b.Loop() {
		var seconds [2]float64
		for i, tools := range [][]protocol.Tool{nil, {protocol.Timer}} {
			job := program(chain)
			job.Tools, job.Conditions.BenchmarkSeconds = tools, 0.05
			result := lab.Box.Run(b.Context(), lab.Limits, job, nil)
			if result.Verdict != protocol.OK {
				b.Fatal(result)
			}
			seconds[i] = result.Benchmarks[0].Seconds
		}
		plain, ratios = append(plain, seconds[0]), append(ratios, seconds[1]/seconds[0])
	}
	slices.Sort(plain)
	slices.Sort(ratios)
	b.ReportMetric(plain.Median()*1e3, "ms-a-kernel")
	b.ReportMetric(100*(ratios.Median()-1), "%-slower")
}
