package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"stride/grader/compare"
	"stride/grader/plot"
	"stride/grader/results"
	"stride/grader/sweep"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// redrawEvery spaces the drawings of a growing chart, which take the processors that are being measured.
const redrawEvery = 400 * time.Millisecond

func (l Lab) sweep(ctx context.Context, job protocol.Job, report func(protocol.Report), show func(protocol.Display)) protocol.Result {
	plan, recorded, err := l.plan(job)
	if err != nil {
		return rejection(err)
	}
	site, err := l.Box.Reserve(ctx, sandbox.Need{Spaces: plan.Spaces()}, report)
	if err != nil {
		return sandbox.Unfinished(ctx, err)
	}
	defer site.Release()
	lab := sweep.NewLab(site, l.Limits)
	if cores := lab.Machine.Cores; plan.MostThreads() > cores {
		return rejection(fmt.Errorf("--threads may be at most %d here, which is the number of cores", cores))
	}
	cases, differences := plan.Cases()
	lab.LongestSweep = l.Limits.Time
	nextDrawing := 0.0
	outcome := sweep.Run(ctx, lab, cases, func(sofar *sweep.Outcome) {
		display := protocol.Display{Text: sofar.Status, Exhibit: protocol.Exhibit{Progress: new(sofar.Progress)}}
		if sofar.Result.Seconds > nextDrawing {
			if _, charts := (sweep.Drawing{Own: sofar.Files, Recorded: recorded}).Charts(); charts != nil {
				display.Chart, nextDrawing = &charts[0], sofar.Result.Seconds+redrawEvery.Seconds()
			}
		}
		show(display)
	})

	result := outcome.Result
	if outcome.Files[0].Tests == nil {
		return result
	}
	_, charts := sweep.Drawing{Own: outcome.Files, Recorded: recorded}.Charts()
	for _, chart := range charts {
		show(plot.ShowChart(chart))
	}
	for i, file := range outcome.Files {
		table, saved := sweep.Table(file), attach(file, "sweep.json", "Google Benchmark JSON")
		if table.Folded = charts != nil || len(cases) > 1; len(cases) > 1 {
			saved.Name = []string{"old.json", "new.json"}[i]
		}
		show(plot.ShowTable(table, saved))
	}
	if len(cases) > 1 {
		if comparison, err := CompareOutcome(outcome, compare.Options{MinChange: compare.DefaultMinChange, Expected: differences}); err == nil {
			for _, display := range withWarnings(comparison) {
				show(display)
			}
		} else {
			result.Notes = append(result.Notes, err.Error())
		}
	}
	show(plot.ShowTable(outcome.Files[0].Context.Table()))
	return result
}

func rejection(err error) protocol.Result {
	diagnostic := protocol.Diagnostic{Message: err.Error()}
	if mistake, ok := errors.AsType[sweep.DirectiveError](err); ok {
		diagnostic = mistake.Diagnostic
	}
	return protocol.Result{Verdict: protocol.Rejected, Diagnostics: []protocol.Diagnostic{diagnostic}}
}

// plan holds a sweep to what a shared server allows. It reads no file that a cell names.
func (l Lab) plan(job protocol.Job) (plan sweep.Plan, recorded []*results.File, err error) {
	if plan, err = sweep.NewPlan(job, nil); err != nil {
		return plan, nil, err
	}
	plan.Above = l.Above
	for _, space := range plan.Spaces() {
		if l.Spaces != nil && !slices.Contains(l.Spaces, space) {
			return plan, nil, fmt.Errorf("this server has no %s space for you; it has %v", space, l.Spaces)
		}
	}
	for _, name := range plan.Beside {
		file, err := sweep.Recording(name)
		if err != nil {
			return plan, nil, err
		}
		recorded = append(recorded, file)
	}
	return plan, recorded, nil
}

// CompareOutcome compares the two cases of a sweep.
func CompareOutcome(outcome *sweep.Outcome, options compare.Options) (*compare.Report, error) {
	return compare.Compare(compare.NewCase(outcome.Files[:1]), compare.NewCase(outcome.Files[1:]), options)
}

// CompareFiles compares result files that a page has sent. Its errors are for the sender to read.
func CompareFiles(before, after []protocol.Attachment) ([]protocol.Display, error) {
	var cases []compare.Case
	for _, sent := range [][]protocol.Attachment{before, after} {
		if len(sent) == 0 {
			return nil, errors.New("each side of a comparison needs a result file")
		}
		var files []*results.File
		for _, attachment := range sent {
			file, err := results.Parse(attachment.Name, []byte(attachment.Text))
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
		cases = append(cases, compare.NewCase(files))
	}
	comparison, err := compare.Compare(cases[0], cases[1], compare.Options{MinChange: compare.DefaultMinChange})
	if err != nil {
		return nil, err
	}
	return withWarnings(comparison), nil
}

func withWarnings(comparison *compare.Report) []protocol.Display {
	displays := comparison.Displays()
	if comparison.Warnings != nil {
		displays = append(displays, plot.ShowTable(protocol.Table{Title: "Take care", Notes: comparison.Warnings}))
	}
	return displays
}
