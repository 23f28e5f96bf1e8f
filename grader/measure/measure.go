// Package measure is the one door through which the command line and the notebook reach tools, sweeps and
// comparisons. Whatever those find comes back as Displays, which a terminal prints and a page draws.
package measure

import (
	"context"
	"strconv"

	"stride/grader/explain"
	"stride/grader/results"
	"stride/grader/sweep"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Runner runs a job as sandbox.Runner.Run does.
type Runner func(context.Context, protocol.Job, func(protocol.Report)) protocol.Result

// Findings are what the tools made of one job.
type Findings struct {
	// Peaks has a table for each memory space.
	Peaks []protocol.Table
	// Timed are the other tools' reports, and File has their times. Both are nil if nothing was timed.
	Timed []protocol.Display
	File  *results.File
}

// Once runs a job under the lab's OpenMP settings, and explains its result.
func Once(ctx context.Context, lab sweep.Lab, job protocol.Job, report func(protocol.Report), run Runner) (protocol.Result, Findings) {
	lab.OpenMP.Apply(&job)
	result := run(ctx, job, report)
	result.Notes = append(result.Notes, lab.OpenMP.Ignored...)
	var findings Findings
	if result.Verdict == protocol.Rejected || result.Verdict == protocol.Unavailable {
		result.Measurements = protocol.Measurements{}
	}
	if result.Memory != nil {
		findings.Peaks = explain.Peaks(result.Memory)
	}
	if result.Execution != nil {
		findings.File = &results.File{Name: job.File.Name, Context: lab.Context(job.File.Name), Tests: results.FromJob(result)}
		findings.File.Context.AddDevice(result.Device)
		findings.File.Context["space"], findings.File.Context["threads"] = string(job.Space), strconv.Itoa(result.Execution.Threads)
		findings.Timed = explain.Timed(job, result, findings.File.Context)
	}
	return result, findings
}

// Lab is a notebook's means.
type Lab struct {
	Box    sandbox.Host
	Limits sandbox.Limits
	// Above are the cells that must run before a swept one.
	Above []protocol.File
	// Spaces are those that a sweep may use. If it is empty, any may be.
	Spaces []protocol.Space
}

// IsSweep reports whether a source asks for a sweep. Such a cell runs in runners of its own, and so defines nothing.
func IsSweep(source []byte) bool { return sweep.Asked(source) }

// Run runs a notebook's job in its runner, and then reports its tools' findings as Displays.
// If its source asks for a sweep, it runs that instead, for no longer than the time limit in all.
func Run(ctx context.Context, lab Lab, job protocol.Job, report func(protocol.Report), runner sandbox.Handle) protocol.Result {
	show := func(display protocol.Display) { report(protocol.Report{Display: &display}) }
	if IsSweep(job.File.Source) {
		return lab.sweep(ctx, job, report, show)
	}
	machine, err := runner.Machine(ctx, report)
	if err != nil {
		return sandbox.Unfinished(ctx, err)
	}
	result, findings := Once(ctx, sweep.LabOn(machine, lab.Box, lab.Limits), job, report, runner.Run)
	for _, display := range findings.Timed {
		show(display)
	}
	// The displays hold the rest, which is too large to be kept twice.
	result.Measurements = protocol.Measurements{Memory: result.Memory}
	return result
}

// attach offers a result file for saving.
func attach(file *results.File, name, title string) protocol.Attachment {
	text, _ := file.JSON() // a sweep's figures are finite
	return protocol.Attachment{Name: name, Title: title, Text: string(text)}
}
