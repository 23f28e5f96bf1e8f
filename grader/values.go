package grader

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"stride/exercises"
	"stride/runtime/protocol"
)

// The default relative tolerances. Reordering a sum of a million float64 values
// moves it by about 1e-13, and doing any of it in float32 by about 1e-8 or more.
const (
	doubleTolerance = 1e-11
	singleTolerance = 1e-4
	// An element that has cancelled to nearly nothing keeps the error of its terms, for which this share of the tolerance allows.
	cancellation = 0.01
)

// array is a record's elements. It may come from a hostile runner, so its shape is not trusted to match them.
type array protocol.Record

func (a array) size() int { return len(a.Words) / 8 }

func (a array) word(i int) uint64 { return binary.LittleEndian.Uint64(a.Words[8*i:]) }

func (a array) at(i int) float64 {
	if a.Element == protocol.Integer {
		return float64(int64(a.word(i)))
	}
	return math.Float64frombits(a.word(i))
}

func (a array) text(i int) string {
	switch a.Element {
	case protocol.Integer:
		return fmt.Sprint(int64(a.word(i)))
	case protocol.Single:
		return fmt.Sprint(float32(a.at(i)))
	default:
		return fmt.Sprint(a.at(i))
	}
}

// index gives an element's index in each dimension.
func (a array) index(i int) []int {
	index := make([]int, len(a.Shape))
	for d, extent := range slices.Backward(a.Shape) {
		index[d], i = i%max(extent, 1), i/max(extent, 1)
	}
	return index
}

// place names an element as a learner would write it.
func (a array) place(i int) string {
	switch {
	case a.Block > 0:
		return fmt.Sprintf("a checksum of the %d elements from %s(%s) on", a.Block, a.Name, joinInts(a.index(i*a.Block), ", "))
	case len(a.Shape) == 0:
		return a.Name
	default:
		return fmt.Sprintf("%s(%s)", a.Name, joinInts(a.index(i), ", "))
	}
}

func joinInts(numbers []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}

// comparison sets a submission's record beside the solution's.
type comparison struct {
	got, want          array
	relative, absolute float64
}

func newComparison(got, want protocol.Record, tolerance exercises.Tolerance) comparison {
	c := comparison{got: array(got), want: array(want), relative: doubleTolerance}
	if want.Element == protocol.Single {
		c.relative = singleTolerance
	}
	if tolerance.Relative != nil {
		c.relative = *tolerance.Relative
	}
	if tolerance.Absolute != nil {
		c.absolute = *tolerance.Absolute
		return c
	}
	scale := 1.0
	for i := range c.want.size() {
		// Junk that the solution leaves in place says nothing of the size of its results.
		if size := math.Abs(c.want.at(i)); size > scale && size < -protocol.JunkReal/2 {
			scale = size
		}
	}
	c.absolute = c.relative * cancellation * scale
	return c
}

func (c comparison) sameShape() bool {
	return slices.Equal(c.got.Shape, c.want.Shape) && c.got.size() == c.want.size() && c.got.Element == c.want.Element
}

// matches compares the submission's element i with the solution's element k.
func (c comparison) matches(i, k int) bool {
	if c.want.Element == protocol.Integer {
		return c.got.word(i) == c.want.word(k)
	}
	return c.near(c.got.at(i), c.want.at(k))
}

// near lets a NaN or an infinity match only its like.
func (c comparison) near(got, want float64) bool {
	switch {
	case math.IsNaN(want):
		return math.IsNaN(got)
	case math.IsInf(want, 0):
		return got == want
	default:
		return math.Abs(got-want) <= c.absolute+c.relative*math.Abs(want)
	}
}

// wrong lists the elements that differ. The shapes must be the same.
func (c comparison) wrong() (wrong []int) {
	for i := range c.want.size() {
		if !c.matches(i, i) {
			wrong = append(wrong, i)
		}
	}
	return wrong
}

// recordsOf returns the records of a kind that have one of the names, or any name if there are none.
func (t *trial) recordsOf(kind protocol.RecordKind, names []string) []protocol.Record {
	return slices.DeleteFunc(slices.Clone(t.records), func(r protocol.Record) bool {
		return r.Kind != kind || len(names) > 0 && !slices.Contains(names, r.Name)
	})
}

// firstDifference finds the first record that is not the solution's, and its wrong elements. There are none if its shape is wrong.
func firstDifference(got, want []protocol.Record, tolerance exercises.Tolerance) (c comparison, wrong []int, found bool) {
	for i, record := range want {
		var given protocol.Record
		if i < len(got) && got[i].Name == record.Name {
			given = got[i]
		}
		if c = newComparison(given, record, tolerance); !c.sameShape() {
			return c, nil, true
		}
		if wrong = c.wrong(); wrong != nil {
			return c, wrong, true
		}
	}
	return c, nil, false
}

func (c comparison) wrongShape() string {
	if c.got.Name == "" {
		return "the answer gave no " + c.want.Name
	}
	return fmt.Sprintf("%s has the extents %s, want %s", c.want.Name, joinInts(c.got.Shape, " × "), joinInts(c.want.Shape, " × "))
}

// wrongResult describes the first result that is not the solution's.
func wrongResult(names []string, tolerance exercises.Tolerance, want, got *trial) fault {
	c, wrong, found := firstDifference(got.recordsOf(protocol.Produced, names), want.recordsOf(protocol.Produced, names), tolerance)
	switch {
	case !found:
		return fault{}
	case wrong == nil:
		return fault{text: c.wrongShape(), cause: c.shapeCause()}
	}
	first := wrong[0]
	text := fmt.Sprintf("%s: got %s, want %s", c.want.place(first), c.got.text(first), c.want.text(first))
	if c.want.Block > 0 {
		return fault{text: text}
	}
	if c.want.size() > 1 {
		text += fmt.Sprintf(" (%d of %d elements wrong)", len(wrong), c.want.size())
	}
	return fault{text: text, cause: c.cause(wrong)}
}

// changedInput describes the first input that is not exactly as the solution left it.
func changedInput(names []string, want, got *trial) fault {
	exact := exercises.Tolerance{Relative: new(0.0), Absolute: new(0.0)}
	c, wrong, found := firstDifference(got.recordsOf(protocol.Kept, names), want.recordsOf(protocol.Kept, names), exact)
	switch {
	case !found:
		return fault{}
	case wrong == nil:
		return fault{text: c.wrongShape()}
	}
	return fault{text: fmt.Sprintf("%s was changed from %s to %s", c.want.place(wrong[0]), c.want.text(wrong[0]), c.got.text(wrong[0]))}
}
