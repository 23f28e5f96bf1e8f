package backend

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/kernel"
)

// When a region is compiled. Counts, unlike times, make every run alike.
const (
	// hotAfter is the interpreter's steps in about a third of the time that compiling takes, which the cache often saves.
	hotAfter = 4_000_000
	// longestTurn bounds the steps that count for one turn, since those between two runs of a loop are not its own.
	longestTurn = 1000
	// timedHotAfter is in turns, and keeps the interpreter's share of a measured time under a millisecond.
	timedHotAfter = 1000
)

// maxVariants bounds the compiling done for a region that calls ever new func values.
const maxVariants = 16

// A routine is given up once it has met so many obstacles, with so few turns between them that the interpreter is quicker.
const (
	trialExits       = 1024
	worthwhileStreak = 6
)

// Looking for a routine in every turn of a loop that has none would take as long as the turn.
const patience, longestRest = 16, 1000

// Region is host code that can be compiled: a natural loop, or a function that calls itself.
type Region struct {
	host   *Host
	header *ssa.BasicBlock
	// turns and work are what has been interpreted of it, up to the time that the interpreter's count was seen.
	turns, work, seen int
	planned           bool
	// refusals counts the turns in a row that found no routine, after many of which it is resting for some turns.
	refusals, resting int
	variants          variants
	translated        int
	obstacle          *kernel.Refusal
}

// Region returns the loop that begins at header, or the function if that is its first block.
func (h *Host) Region(header *ssa.BasicBlock) *Region {
	if h.regions[header] == nil {
		h.regions[header] = &Region{host: h, header: header}
	}
	return h.regions[header]
}

// Hot counts a turn or a recursive call, given the interpreter's count of all its steps, and reports whether it is time to Run.
func (r *Region) Hot(work int) bool {
	if r.resting > 0 {
		r.resting--
		return false
	}
	r.turns, r.work, r.seen = r.turns+1, r.work+min(work-r.seen, longestTurn), work
	return r.planned || r.work > hotAfter || r.host.timed && r.turns > timedHotAfter
}

// Obstacle is what last kept the region, or part of it, from running compiled.
func (r *Region) Obstacle() *kernel.Refusal { return r.obstacle }

// A Departure is how compiled code has handed back to the interpreter.
type Departure struct {
	*kernel.Exit
	// Words hold the outputs until the next Run, and keep nothing alive.
	Words []uint64
	// Trace is set for a doomed exit: the place, and the calls that led there.
	Trace []token.Pos
}

// Run runs the region compiled, with room for so many nested calls, until it ends or comes to code
// that only the interpreter can run. The Departure has no Exit if it has done nothing.
func (r *Region) Run(memory kernel.Memory, depth int) Departure {
	h, frame, routine := r.host, r.host.frames[0], r.routine(memory)
	if routine == nil {
		return Departure{}
	}
	h.begin(routine, memory)
	frame.Depth, frame.Unwound = depth, 0
	site := routine.code().call(frame, 0, 0, 0)
	if site.Exit == nil {
		raise(site, frame, routine.traceOf(site, frame))
	}
	departure := Departure{Exit: site.Exit, Words: routine.arguments}
	if site.Exit.Doomed {
		departure.Trace = routine.traceOf(site, frame)
	} else if site.Exit.Obstacle != nil {
		r.obstacle = site.Exit.Obstacle
		routine.exits, routine.turns = routine.exits+1, routine.turns+int(routine.arguments[0])
		routine.futile = routine.exits >= trialExits && routine.turns < worthwhileStreak*routine.exits
	}
	return departure
}

// routine is nil unless one is ready to run.
func (r *Region) routine(memory kernel.Memory) *routine {
	h, found := r.host, r.variants.find(memory)
	if found == nil && h.compiles() && r.translated < maxVariants {
		r.translated++
		found, _ = r.variants.add(h.translator.Region(r.header, memory))
	}
	if found == nil {
		return nil
	}
	if found.Refusal != nil {
		r.obstacle = found.Refusal
	}
	if found.Refusal != nil || found.futile {
		r.refusals++ // other func values may yet make it compile
		r.resting = min(r.refusals/patience, longestRest)
		return nil
	}
	r.refusals = 0
	if !h.ready(found) || found.Routine.Recurses() && !h.hasStack() {
		return nil
	}
	return found
}

func (r *routine) traceOf(site *kernel.Site, frame *kernel.Frame) []token.Pos {
	trace := slices.Clone(site.Trace)
	for _, call := range frame.Callers[:frame.Unwound] {
		trace = append(trace, r.Routine.Sites[call-1].Trace...)
	}
	return trace
}

// hasStack gives the first frame a stack as large as Go allows a goroutine. Only what is used of it takes memory.
func (h *Host) hasStack() bool {
	const size, largestFrame = 1 << 30, 16 << 20
	frame := h.frames[0]
	if frame.Top == 0 {
		bottom, err := reserve(size)
		if err != nil {
			return false
		}
		frame.Top, frame.Floor = bottom+size, bottom+largestFrame
	}
	return true
}
