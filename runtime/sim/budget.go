package sim

import (
	"fmt"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// The work of a job is counted in steps, so that the same programs are refused on every machine. An access is one.
const (
	maxSteps        = 20_000_000
	launchSteps     = 100
	teamStrandSteps = 4
	releaseSteps    = 4
	// cellsPerStep charges for memory to watch elements with, of which scattered accesses need much.
	cellsPerStep    = 4
	elementsPerStep = 32 // of a copy or a fill
	// trialSteps of a launch or a loop show how large the rest will be.
	trialSteps = 200_000
	// A launch of heavySteps in the first of manyTurns is taken to recur in the rest, since waiting to see would take seconds.
	heavySteps, manyTurns = 2_000_000, 10
)

type budget struct {
	spent int
	// beginning are the long loops of host code that are in their first turn, the outermost first.
	beginning []*LoopPace
}

func (d *Device) spend(steps int) {
	if d.spent += steps; d.spent > maxSteps {
		d.exhaust()
	}
}

func (d *Device) exhaust() {
	launches := 0
	for _, kernel := range d.report.Kernels {
		launches += kernel.Launches
	}
	if launches < 2 {
		panic(tooLarge("this run has used them all", "a million elements fit easily"))
	}
	panic(tooLarge("this run has used them all", fmt.Sprintf("only its first %d launches fit, so repeat less or use smaller Views", launches)))
}

func tooLarge(what, cure string) core.Halt {
	return core.Halt{Verdict: protocol.TimeLimit, Message: fmt.Sprintf(
		"too large for the simulated GPU, which checks every access and stops at %d million: %s; %s, since mistakes and access patterns show at any size",
		maxSteps/1_000_000, what, cure)}
}

// A pace foresees what a launch will cost, from its first units.
type pace struct {
	spentBefore int
	// next is the number of units after which to look again.
	next int
}

// check refuses a launch early, if the rest of it would not fit at the same rate.
func (p *pace) check(d *Device, done, units int) {
	const fewestUnits = 8
	spent := d.spent - p.spentBefore
	if done < max(p.next, fewestUnits) || spent < trialSteps {
		return
	}
	p.next = 2 * done
	needed := float64(spent) / float64(done) * float64(units)
	turns := 1.0
	for _, loop := range d.beginning {
		turns *= float64(loop.turns)
	}
	if needed < heavySteps {
		turns = 1
	}
	if left := float64(maxSteps - p.spentBefore); needed*turns > left {
		l := d.launch
		iterations := float64(l.grid.iterations)
		what := fmt.Sprintf("%v would need about %.0f million", l.operation, needed/1e6)
		if turns > 1 {
			what += fmt.Sprintf(" in each of %.0f turns of the loop around it", turns)
		}
		if p.spentBefore >= 1e6 {
			what += fmt.Sprintf(", after the %d million so far", p.spentBefore/1e6)
		}
		panic(tooLarge(what,
			fmt.Sprintf("about %.0f such %ss would fit in place of its %.0f, and far fewer will do", iterations*left/needed/turns, l.grid.unitName(), iterations)))
	}
}

// LoopPace foresees what a counted loop will cost. It is zero when the loop is entered.
type LoopPace struct{ spent, rate, turns int }

// Foresee is told of a loop that has made no turns, or a power of two, and has some left.
// It refuses the loop if its turns cost about the same, and the rest would not fit.
func (d *Device) Foresee(p *LoopPace, done, left int) {
	if d.launch == nil {
		if at := slices.Index(d.beginning, p); at >= 0 {
			d.beginning = d.beginning[:at]
		}
		if p.turns = left; done == 0 && left >= manyTurns {
			d.beginning = append(d.beginning, p)
		}
	}
	spent, before := d.spent-p.spent, p.rate
	if p.spent, p.rate = d.spent, spent/max(1, done/2); done == 0 {
		p.rate = 0
	}
	steady := done > 1 && 4*max(p.rate-before, before-p.rate) <= p.rate
	if steady && spent >= trialSteps/2 && p.rate > 0 && left > (maxSteps-d.spent)/p.rate && d.launch == nil {
		panic(tooLarge(fmt.Sprintf("this loop would need about %.0f million", float64(p.rate)*(float64(done)+float64(left))/1e6),
			fmt.Sprintf("about %d of its %d turns would fit, or all of them with smaller Views", done+(maxSteps-d.spent)/p.rate, done+left)))
	}
}

// checkProgress stops a strand that does nothing but wait for an element to change, since nobody else runs until it ends.
func (d *Device) checkProgress(a *access, address unsafe.Pointer) {
	const atomicPatience, plainPatience = 20_000, 1_000_000
	spin := &d.launch.spin
	if spin.op != a.op || a.op.changes() || a.op == Read && address != spin.address {
		spin.op, spin.loads = a.op, 0
	}
	// A lock may take several loads to try, so one of them is watched, for ever longer.
	if spin.loads++; spin.loads == 1 || a.op == AtomicLoad && spin.loads&(spin.loads-1) == 0 {
		spin.address, spin.repeats = address, 0
	}
	if address == spin.address {
		spin.repeats++
	}
	const cure = "to wait for other iterations, end the kernel and launch another"
	switch {
	case a.op == AtomicLoad && spin.repeats == atomicPatience:
		d.halt(d.here(protocol.Deadlock, ""), func() (string, string) {
			return d.who() + " waits for something that only another could do, and that one may never get to run",
				"release each lock, token or generator in the iteration that took it; " + cure
		})
	case spin.repeats == plainPatience: // which a long computation might do too, so it is no finding
		panic(core.Halt{Verdict: protocol.TimeLimit, Message: fmt.Sprintf(
			"%s has read %s a million times and nothing else, and no other iteration runs until it ends; %s", d.who(), a.view.element(a.cell), cure)})
	}
}
