package tools_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"stride/runtime/internal/core"
	"stride/runtime/par"
	"stride/runtime/protocol"
	"stride/runtime/tools"
)

func attachStopwatch(t testing.TB, listeners ...tools.Listener) *tools.Stopwatch {
	core.MarkStart()
	watch := tools.NewStopwatch()
	watch.Listeners = listeners
	core.Configure(core.Config{Hooks: []func(protocol.Event){watch.Hear}, Measuring: core.Measuring{Bracket: watch.Bracket}})
	t.Cleanup(func() { core.Configure(core.Config{}) })
	return watch
}

func TestTimerSumsByLabelWithinRegions(t *testing.T) {
	const nap = 2 * time.Millisecond
	timer, trace := tools.NewTimer(nowhere), tools.NewTrace(&tools.Ledger{}, nowhere)
	watch := attachStopwatch(t, timer, trace)
	sleep := func() { par.For("sleep", 1, func(int) { time.Sleep(nap) }) }
	sleep()
	for range 3 {
		par.PushRegion("step")
		sleep()
		par.Scan("scan", 64, func(i int, _ *int, _ bool) {
			if i == 0 { // which only the first pass reaches
				time.Sleep(nap)
			}
		})
		par.PopRegion()
	}
	par.PushRegion("left open")
	defer par.PopRegion()
	sleep()

	report := timer.Report(watch.Stop())
	var got []string
	for _, e := range report.Entries {
		got = append(got, fmt.Sprint(e.Label, " in ", e.Within, " ×", e.Calls))
		if e.Least < nap.Seconds() || e.Seconds > report.Seconds || e.Within >= 0 && e.Seconds > report.Entries[e.Within].Seconds {
			t.Errorf("%+v is too short, or longer than what holds it", e)
		}
	}
	want := []string{"sleep in -1 ×1", "step in -1 ×3", "sleep in 1 ×3", "scan in 1 ×3", "left open in -1 ×1", "sleep in 4 ×1"}
	if !slices.Equal(got, want) || len(trace.Spans.Spans) != 12 {
		t.Errorf("got %q and %d spans", got, len(trace.Spans.Spans))
	}
}

func TestReportsAreBoundedButCountEverything(t *testing.T) {
	const launches = 30_000
	timer, trace := tools.NewTimer(nowhere), tools.NewTrace(&tools.Ledger{}, nowhere)
	watch := attachStopwatch(t, timer, trace)
	for i := range launches {
		par.For(fmt.Sprint(i), 1, func(int) {})
	}
	entries, calls := timer.Report(watch.Stop()).Entries, 0
	for _, entry := range entries {
		calls += entry.Calls
	}
	if len(entries) > 1001 || calls != launches || trace.Omitted == 0 || len(trace.Spans.Spans)+trace.Omitted != launches {
		t.Errorf("%d entries hold %d calls; %d spans, and %d omitted", len(entries), calls, len(trace.Spans.Spans), trace.Omitted)
	}
}
