package runner

import (
	"golang.org/x/tools/go/ssa"

	"stride/runtime/front"
	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

func (r *runner) cell(job *protocol.Job) protocol.Result {
	var result protocol.Result
	if unit, err := r.session.Cell(job.File); err != nil {
		result = failed(err)
	} else {
		result = r.runCell(unit)
	}
	result.Stale = r.session.Stale()
	freeDeadViews()
	return result
}

func (r *runner) runCell(unit *front.Unit) protocol.Result {
	cell := unit.Cell
	if refusal := r.prepare(unit); refusal != nil {
		r.tidy(cell.Abandon())
		return failed(refusal)
	}
	_, result := r.call(unit.Entries...)

	progress, succeeded := 0, result.Verdict == protocol.OK
	if cell.Progress != nil {
		progress = *(*int)(r.machine.Global(cell.Progress))
	}
	if succeeded && cell.Shows(progress) {
		r.machine.Peeking = true
		if shown, showing := r.call(cell.Show); showing.Verdict != protocol.OK {
			result = showing
		} else if display := cell.Display(shown.(string)); display != nil {
			r.reports.report(protocol.Report{Display: display})
		}
	}

	r.tidy(cell.Commit(progress, succeeded))
	return result
}

func (r *runner) tidy(left front.Leftovers) {
	r.link(left.Links)
	for _, variable := range left.Variables {
		r.machine.Clear(variable)
	}
	for _, function := range left.Functions {
		r.machine.Forget(function)
	}
}

// freeDeadViews ends a cell, so that an idle notebook, and the next cell's peak, hold only what can be reached.
func freeDeadViews() {
	const worthCollecting = 1 << 20
	if core.LiveBytes() >= worthCollecting {
		core.Collect()
	}
}

func (r *runner) link(links map[*ssa.Function]*ssa.Function) {
	for from, to := range links {
		r.machine.Link(from, to)
	}
}
