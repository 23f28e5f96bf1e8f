package grader

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"stride/runtime/protocol"
)

// cause names the likely reason for wrong elements, where their pattern shows it.
func (c comparison) cause(wrong []int) string {
	all := func(holds func(i int) bool) bool {
		return !slices.ContainsFunc(wrong, func(i int) bool { return !holds(i) })
	}
	junk := float64(protocol.JunkReal)
	if c.want.Element == protocol.Integer {
		junk = protocol.JunkInteger
	}
	edge, factor := c.edge(wrong), c.got.at(wrong[0])/c.want.at(wrong[0])
	const singleError = 1e-5
	switch {
	case edge != "" && all(func(i int) bool { return c.got.at(i) == junk || c.got.at(i) == 0 }):
		return fmt.Sprintf("The %s of %s was missed. Check where the loops begin and end.", edge, c.want.Name)
	case all(func(i int) bool { return c.got.at(i) == junk }):
		return fmt.Sprintf("%s still holds the junk that it had before the call. Set its elements: adding to them is not enough.", c.want.Name)
	case all(func(i int) bool { return math.IsNaN(c.got.at(i)) }):
		return "NaN comes from 0/0, the root of a negative number, or memory that was never set."
	case c.want.Element == protocol.Double && all(func(i int) bool {
		return math.Abs(c.got.at(i)-c.want.at(i)) <= singleError*max(math.Abs(c.want.at(i)), 0.1)
	}):
		return "That is close, but further off than another order of summing explains. Is something a float32?"
	case c.transposed():
		return fmt.Sprintf("%s is transposed. Check the order of its indices.", c.want.Name)
	case c.shifted(1) || c.shifted(-1):
		return fmt.Sprintf("The right values are in %s, but each is one place off.", c.want.Name)
	case edge != "":
		return fmt.Sprintf("Only the %s of %s is wrong. Check where the loops begin and end.", edge, c.want.Name)
	case c.want.Element == protocol.Integer && len(wrong) < 3: // whole numbers divide by chance
		return ""
	case c.want.size() > len(wrong)*2 || math.Round(factor) == 0 || !all(func(i int) bool { return c.near(c.got.at(i)/math.Round(factor), c.want.at(i)) }):
		return ""
	case factor < 0:
		return "The sign is wrong."
	default:
		return fmt.Sprintf("That is %.0f times too large. Is something counted more than once, such as by every thread of a team?", factor)
	}
}

func (c comparison) shapeCause() string {
	if shape := c.want.Shape; len(shape) == 2 && slices.Equal(c.got.Shape, []int{shape[1], shape[0]}) {
		return fmt.Sprintf("%s is transposed. Check the order of its extents.", c.want.Name)
	}
	return ""
}

// edge names the first or last row, column or element, if that is just what is wrong.
func (c comparison) edge(wrong []int) string {
	shape := c.want.Shape
	for d, extent := range shape {
		noun := fmt.Sprint("index of dimension ", d)
		if len(shape) <= 2 {
			noun = [][]string{{"element"}, {"row", "column"}}[len(shape)-1][d]
		}
		for end, index := range map[string]int{"first": 0, "last": extent - 1} {
			if extent > 1 && len(wrong)*extent == c.want.size() && !slices.ContainsFunc(wrong, func(i int) bool { return c.want.index(i)[d] != index }) {
				return end + " " + noun
			}
		}
	}
	return ""
}

// transposed also knows an oblong matrix that was filled in the order of the other layout.
func (c comparison) transposed() bool {
	if len(c.want.Shape) != 2 {
		return false
	}
	rows, columns := c.want.Shape[0], c.want.Shape[1]
	either := [2]bool{true, true}
	for i := range c.want.size() {
		other := i%columns*rows + i/columns
		either[0], either[1] = either[0] && c.matches(i, other), either[1] && c.matches(other, i)
	}
	return either[0] || either[1]
}

func (c comparison) shifted(by int) bool {
	for i := max(0, -by); i < c.want.size()-max(0, by); i++ {
		if !c.matches(i+by, i) {
			return false
		}
	}
	return c.want.size() > 2
}

// knownMistake is a wrong answer whose cause the author has put in words. It runs when it is first needed.
type knownMistake struct {
	cause   string
	attempt func() *attempt
}

func (b *Batch) knownMistakes(ctx context.Context) (known []knownMistake) {
	for _, wrong := range b.exercise.Wrong {
		if wrong.Cause == "" {
			continue
		}
		known = append(known, knownMistake{wrong.Cause, sync.OnceValue(func() *attempt {
			// One space is enough to recognise a mistake. If it cannot run, only advice is lost.
			t, err := b.runShared(ctx, wrong.File, b.papers[0].sittings[0])
			if err != nil {
				return nil
			}
			return &attempt{runs: []*transcript{t}}
		})})
	}
	return known
}

// recognise gives the cause of a known mistake that has the submission's results, in a wrong case and in all others that both finished.
func (b *Batch) recognise(wrong *trial, a *attempt) string {
	if wrong.space != b.papers[0].sittings[0].space || wrong.gaveNothing() {
		return ""
	}
	for _, known := range b.known {
		twin := known.attempt()
		if twin == nil {
			continue
		}
		differs := func(t *trial) bool {
			other := twin.trial(t.space, t.name)
			if other == nil || !other.finished || !t.finished {
				return t == wrong
			}
			return wrongResult(nil, b.exercise.Tolerance, other, t).text != ""
		}
		if !slices.ContainsFunc(a.runs, func(run *transcript) bool {
			return run.space == wrong.space && slices.ContainsFunc(run.trials, differs)
		}) {
			return known.cause
		}
	}
	return ""
}

// gaveNothing says that all results are zeros or junk, as an unfinished answer's are, whatever its mistakes.
func (t *trial) gaveNothing() bool {
	for _, record := range t.recordsOf(protocol.Produced, nil) {
		for i := range array(record).size() {
			if value := array(record).at(i); value != 0 && value != protocol.JunkReal {
				return false
			}
		}
	}
	return true
}
