// Package sweep times one program over sizes, layouts, spaces and thread counts.
//
// A [Plan] spans a grid of points. The sweep goes round them, and runs the program once at each in a fresh
// runner, where par.Benchmark warms up and takes a median of fenced calls. That is one repeat. Calls within a
// process share its luck with pages and cores, so only repeats in separate processes show the real noise; and
// going round spreads any drift of the machine over all points. Rounds go on until each point is steady.
//
// What is measured is kept as a results.File, from which the tables and charts are made, so
// a recording from another machine is drawn by the same code.
package sweep

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"stride/runtime/protocol"
)

const maxPoints = 1000

// The axes that are no parameter of the program.
const (
	layoutAxis  = "layout"
	spaceAxis   = "space"
	threadsAxis = "threads"
	balloonKey  = "balloon_bytes"
)

// Plan is what to run, and where.
type Plan struct {
	// Job is the program or the cell, with its fixed parameters. Above are the cells to run before it.
	Job   protocol.Job
	Above []protocol.File

	// axes are in the order of a test's name: sizes first. Those of the engine are absent unless asked for.
	axes []axis

	minRepeats, maxRepeats int
	steady                 float64
	budget                 time.Duration

	balloon  int64
	compared string

	// Beside names the recordings to be drawn with the results.
	Beside []string
	// Ceilings has the machine's best bandwidth and arithmetic measured too.
	Ceilings bool
}

type axis struct {
	name   string
	values []string
}

func isSize(name string) bool { return name != layoutAxis && name != spaceAxis && name != threadsAxis }

func (p *Plan) values(name string) []string {
	if at := slices.IndexFunc(p.axes, func(a axis) bool { return a.name == name }); at >= 0 {
		return p.axes[at].values
	}
	return nil
}

// setAxis replaces an axis. With no values, it removes it.
func (p *Plan) setAxis(name string, values []string) {
	p.axes = slices.DeleteFunc(slices.Clone(p.axes), func(a axis) bool { return a.name == name })
	if values != nil {
		p.axes = append(p.axes, axis{name, values})
	}
	order := []string{layoutAxis, spaceAxis, threadsAxis}
	slices.SortStableFunc(p.axes, func(a, b axis) int { return slices.Index(order, a.name) - slices.Index(order, b.name) })
}

// Spaces lists those that the plan uses.
func (p *Plan) Spaces() (spaces []protocol.Space) {
	for _, space := range p.values(spaceAxis) {
		spaces = append(spaces, protocol.Space(space))
	}
	return spaces
}

// MostThreads is the largest count that the plan names, or 0.
func (p *Plan) MostThreads() (most int) {
	for _, text := range p.values(threadsAxis) {
		threads, _ := strconv.Atoi(text)
		most = max(most, threads)
	}
	return most
}

func (p *Plan) validate() error {
	points := 1
	for _, a := range p.axes {
		if points *= len(a.values); points > maxPoints {
			return fmt.Errorf("a sweep may have at most %d points", maxPoints)
		}
	}
	switch spaces := p.Spaces(); {
	case p.MostThreads() > 0 && !slices.Contains(spaces, protocol.Threads):
		return errors.New("--threads is for the threads space, which is not among those swept")
	case p.balloon > 0 && slices.ContainsFunc(spaces, func(s protocol.Space) bool { return s != protocol.Sim && !s.NeedsGPU() }):
		return errors.New("a balloon takes a GPU's memory, so --balloon needs --spaces sim, cuda or hip")
	case len(spaces) > 1 && slices.Contains(spaces, protocol.Sim):
		return errors.New("sim gives counts and no times, so it cannot share a sweep with another space")
	case p.balloon > 0 && p.compared != "":
		return errors.New("--balloon makes a comparison already, so it cannot go with --compare")
	case p.compared != "" && len(p.values(p.compared)) != 2:
		return fmt.Errorf("--compare %s needs exactly two values of %s, and the sweep has %d; name a size, layout, space or threads",
			p.compared, p.compared, len(p.values(p.compared)))
	}
	return nil
}

// Case is one side of a comparison, or the whole of a plain sweep.
type Case struct {
	Name string
	Plan Plan
}

// Cases gives two if the plan asks for a comparison, with the keys by which their contexts are meant to differ.
func (p *Plan) Cases() (cases []Case, differences []string) {
	before, after := *p, *p
	before.Ceilings, after.Ceilings = false, false
	switch {
	case p.balloon > 0:
		before.balloon = 0
		return []Case{{"no balloon", before}, {"balloon", after}}, []string{balloonKey}
	case p.compared != "":
		values := p.values(p.compared)
		before.setAxis(p.compared, values[:1])
		after.setAxis(p.compared, values[1:])
		return []Case{{p.compared + " " + values[0], before}, {p.compared + " " + values[1], after}}, []string{p.compared, "parameters"}
	}
	return []Case{{p.Job.File.Name, *p}}, nil
}

// point is one job of a sweep.
type point struct {
	job protocol.Job
	// suffix follows a benchmark's label in the name of its test.
	suffix string
}

func (p *Plan) points() []point {
	first := point{job: p.Job}
	points := []point{first}
	for _, a := range p.axes {
		var next []point
		for _, from := range points {
			if a.name == threadsAxis && from.job.Space != protocol.Threads {
				next = append(next, from)
				continue
			}
			for _, value := range a.values {
				next = append(next, p.move(from, a, value))
			}
		}
		points = next
	}
	return points
}

func (p *Plan) move(to point, a axis, value string) point {
	switch job := &to.job; a.name {
	case layoutAxis:
		job.Conditions.DefaultLayout = value
	case threadsAxis:
		job.Conditions.Threads, _ = strconv.Atoi(value)
	case spaceAxis:
		if job.Space = protocol.Space(value); job.Space.NeedsGPU() {
			job.Conditions.GPUBalloonBytes = p.balloon
		} else if p.balloon > 0 {
			job.Simulator.BalloonBytes = p.balloon
		}
	default:
		job.Params = maps.Clone(job.Params)
		job.Params[a.name] = value
	}
	if p.isNamed(a) {
		to.suffix += "/" + a.name + ":" + value
	}
	return to
}

// isNamed says whether an axis is in the names of tests. One that is fixed is in the context
// instead, so that a sweep on one space or layout can be compared with a sweep on another.
func (p *Plan) isNamed(a axis) bool {
	return len(a.values) > 1 || isSize(a.name) && a.name != p.compared
}

// describe gives the keys that the plan adds to a context.
func (p *Plan) describe() map[string]any {
	keys := map[string]any{}
	for _, a := range p.axes {
		if !p.isNamed(a) {
			keys[a.name] = a.values[0]
		}
	}
	var fixed []string
	for _, name := range slices.Sorted(maps.Keys(p.Job.Params)) {
		fixed = append(fixed, name+"="+p.Job.Params[name])
	}
	if fixed != nil {
		keys["parameters"] = strings.Join(fixed, " ")
	}
	if p.balloon > 0 {
		keys[balloonKey] = strconv.FormatInt(p.balloon, 10)
	}
	return keys
}
