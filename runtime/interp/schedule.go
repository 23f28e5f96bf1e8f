package interp

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A schedule orders a function's host steps and its lines of trivial Go.
//
// Crossing from yaegi to the host costs as much as twenty steps, so steps are
// gathered into as few groups as their operands allow. Arithmetic has no
// effects, and moves before or after the group that is being gathered. The
// first group runs before yaegi is entered, and the last after it has returned.
type schedule struct {
	text   strings.Builder
	groups [][]step

	// pending is the group being gathered, and awaited the values that it sets.
	pending []step
	awaited []ssa.Value
	// delayed is the arithmetic that follows it, and late the values that this sets.
	delayed []string
	late    []ssa.Value
}

// longestGroup keeps the searches through awaited and late short.
const longestGroup = 256

// compute adds a line of arithmetic that sets result.
func (s *schedule) compute(result ssa.Value, line string, operands ...ssa.Value) {
	if len(s.groups) == 0 || anyAmong(operands, s.awaited) || anyAmong(operands, s.late) {
		s.delayed, s.late = append(s.delayed, line), append(s.late, result)
	} else {
		fmt.Fprintln(&s.text, line)
	}
}

// prepareFor lets the next steps read the operands of instr.
func (s *schedule) prepareFor(instr ssa.Instruction) {
	isLate := func(operand *ssa.Value) bool { return slices.Contains(s.late, *operand) }
	if slices.ContainsFunc(instr.Operands(nil), isLate) {
		s.flush()
	}
}

func (s *schedule) limit() {
	if len(s.awaited)+len(s.late) > longestGroup {
		s.flush()
	}
}

func anyAmong(values, set []ssa.Value) bool {
	return slices.ContainsFunc(values, func(v ssa.Value) bool { return slices.Contains(set, v) })
}

// flush writes out all that has been gathered.
func (s *schedule) flush() {
	switch {
	case len(s.groups) == 0:
		s.groups = append(s.groups, s.pending)
	case len(s.pending) > 0:
		fmt.Fprintf(&s.text, "group = %d\ndo()\nif diverted { return }\n", len(s.groups))
		s.groups = append(s.groups, s.pending)
	}
	for _, line := range s.delayed {
		fmt.Fprintln(&s.text, line)
	}
	s.startGroup()
}

func (s *schedule) startGroup() {
	s.pending, s.awaited, s.delayed, s.late = nil, nil, nil, nil
}

// statement adds a line that must follow all that came before it.
func (s *schedule) statement(format string, args ...any) {
	s.flush()
	fmt.Fprintf(&s.text, format+"\n", args...)
}

// leave ends the function, with the pending steps as its last group.
func (s *schedule) leave(isOnlyBlock bool) {
	switch {
	case len(s.groups) == 0 && isOnlyBlock: // there is nothing for yaegi to do
	case len(s.groups) == 0:
		s.flush()
		fallthrough
	default:
		fmt.Fprintf(&s.text, "group = %d\nreturn\n", len(s.groups))
	}
	s.groups = append(s.groups, s.pending)
	s.startGroup()
}
