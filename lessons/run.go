package lessons

import (
	"context"
	"fmt"
	"slices"

	"stride/grader/measure"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// CellOutcome is how one cell fared in RunCells.
type CellOutcome struct {
	File    string
	Cell    *Cell
	Seconds float64
	// Err is a Mistake if the cell did not do what its words say, and any other error if Stride failed.
	Err error
	// Skipped says how and why a cell that needs a GPU, or a sweep that needs a C compiler, was checked and not run.
	Skipped string
}

// RunCells runs each cell of a lesson and of its Q&A as a reader who starts at that cell would: in a fresh
// runner, after the cells that it builds on. So a cell that leans on an aside is found out.
func RunCells(ctx context.Context, box *sandbox.Sandbox, limits sandbox.Limits, lesson *Lesson) (outcomes []CellOutcome) {
	bodies := []*Body{&lesson.Body}
	for _, entry := range lesson.Entries {
		bodies = append(bodies, &entry.Body)
	}
	for _, body := range bodies {
		for _, cell := range body.Cells {
			outcomes = append(outcomes, body.try(ctx, box, limits, cell))
		}
	}
	return outcomes
}

func (b *Body) try(ctx context.Context, box *sandbox.Sandbox, limits sandbox.Limits, cell *Cell) CellOutcome {
	outcome := CellOutcome{File: b.File, Cell: cell}
	var result protocol.Result
	for _, space := range cell.spaces() {
		if result = b.run(ctx, box, limits, cell, space); result.Verdict != protocol.Unavailable {
			break
		}
	}
	outcome.Seconds = result.Seconds
	if result.Verdict == protocol.Unavailable && (cell.GPU || measure.IsSweep([]byte(cell.Source))) {
		cause, done := firstDiagnostic(result).Message, "type-checked only"
		if cell.GPU {
			done, result = b.compileForGPU(ctx, box, limits, cell)
		} else {
			result = b.typeCheck(ctx, box, limits, cell)
		}
		if result.Verdict == protocol.OK {
			outcome.Skipped = fmt.Sprintf("the cell %s was not run, and was %s: %s", cell.ID, done, cause)
			return outcome
		}
	}
	outcome.Err = b.judge(cell, result)
	return outcome
}

func (b *Body) run(ctx context.Context, box *sandbox.Sandbox, limits sandbox.Limits, cell *Cell, space protocol.Space) protocol.Result {
	runner, err := box.Start(limits, space)
	if err != nil {
		return protocol.Result{Verdict: protocol.Internal, Diagnostics: []protocol.Diagnostic{{Message: err.Error()}}}
	}
	defer runner.Close()
	lab := measure.Lab{Box: box, Limits: limits}
	for _, earlier := range cell.BuildsOn(b.Cells) {
		job := earlier.Job(earlier.Source, space)
		if result := runner.Run(ctx, job, nil); result.Verdict != protocol.OK {
			return result
		}
		lab.Above = append(lab.Above, job.File)
	}
	return measure.Run(ctx, lab, cell.Job(cell.Source, space), func(protocol.Report) {}, runner)
}

func (b *Body) typeCheck(ctx context.Context, box *sandbox.Sandbox, limits sandbox.Limits, cell *Cell) protocol.Result {
	question := protocol.Question{Topic: protocol.Errors, IsCell: true, Earlier: b.filesAbove(cell)}
	result := box.Run(ctx, limits, protocol.Job{Kind: protocol.Editor, File: cell.Job(cell.Source, "").File, Question: &question}, nil)
	if result.Verdict == protocol.OK && len(result.Diagnostics) > 0 {
		result.Verdict = protocol.Rejected
	}
	return result
}

func (b *Body) filesAbove(cell *Cell) (files []protocol.File) {
	for _, earlier := range cell.BuildsOn(b.Cells) {
		files = append(files, earlier.Job(earlier.Source, "").File)
	}
	return files
}

func firstDiagnostic(result protocol.Result) protocol.Diagnostic {
	return append(result.Diagnostics, protocol.Diagnostic{Message: string(result.Verdict)})[0]
}

func (b *Body) judge(cell *Cell, result protocol.Result) error {
	first := firstDiagnostic(result)
	mistake := Mistake{File: b.File, Line: cell.Line, Column: 1}
	switch failed := result.Verdict != protocol.OK; {
	case result.Verdict.Blame() == protocol.BlameStride || result.Verdict == protocol.Interrupted:
		return fmt.Errorf("%s:%d:1: the cell %s could not be run: %s", b.File, cell.Line, cell.ID, first.Message)
	case !failed && cell.Fails:
		mistake.Message = fmt.Sprintf("the cell %s is meant to fail, and did not", cell.ID)
	case failed && !cell.Fails:
		if at := slices.IndexFunc(b.Cells, func(c *Cell) bool { return c.Name() == first.File }); at >= 0 && first.Line > 0 {
			mistake.Line, mistake.Column = b.Cells[at].Line+first.Line, first.Column
		}
		mistake.Message = fmt.Sprintf("running the cell %s: %s", cell.ID, first.Message)
	case cell.FailsWith != "" && !slices.Contains(Kinds(result), cell.FailsWith):
		mistake.Message = fmt.Sprintf("the cell %s is meant to fail with %s, and gave %v: %s", cell.ID, cell.FailsWith, Kinds(result), first.Message)
	default:
		return nil
	}
	return mistake
}
