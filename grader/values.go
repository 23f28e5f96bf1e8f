package grader

import (
	"fmt"
	"math"

	"stride/exercises"
)

// singlePrecisionError is about the most that a sum of float32 values is off by, relative to its size.
const singlePrecisionError = 1e-5

// wrongValue describes the first recorded value that is not the solution's.
func wrongValue(check exercises.Check, want, got *trial) (fault, advice string) {
	for _, name := range check.Records {
		wanted, given := want.records[name], got.records[name]
		if len(given) != len(wanted) {
			return fmt.Sprintf("%s has %d values, want %d", name, len(given), len(wanted)), check.Advice
		}
		for i := range wanted {
			if agree(given[i], wanted[i], check.Absolute, check.Relative) {
				continue
			}
			if len(wanted) > 1 {
				name = fmt.Sprintf("element %d of %s", i, name)
			}
			advice = check.Advice
			if agree(given[i], wanted[i], 0, singlePrecisionError) {
				advice = "That is close, but further off than another order of summing explains. Is something a float32?"
			}
			return fmt.Sprintf("%s: got %v, want %v", name, given[i], wanted[i]), advice
		}
	}
	return "", ""
}

// changedInput describes the first input that is not as the solution left it.
func changedInput(check exercises.Check, want, got *trial) string {
	for _, name := range check.Records {
		before, after := want.records[name], got.records[name]
		if len(after) != len(before) {
			return fmt.Sprintf("%s had %d elements and now has %d", name, len(before), len(after))
		}
		for i := range before {
			if !agree(after[i], before[i], 0, 0) {
				return fmt.Sprintf("%s was changed: an element that was %v is now %v", name, before[i], after[i])
			}
		}
	}
	return ""
}

// agree lets a NaN or an infinity match only its like.
func agree(got, want, absolute, relative float64) bool {
	switch {
	case math.IsNaN(want):
		return math.IsNaN(got)
	case math.IsInf(want, 0):
		return got == want
	default:
		return math.Abs(got-want) <= absolute+relative*math.Abs(want)
	}
}
