package sim

import (
	"fmt"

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
	// trialSteps of a launch, or of host code's use of one View, show how large the rest will be.
	trialSteps = 200_000
)

type budget struct{ spent int }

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
	if left := float64(maxSteps - p.spentBefore); needed > left {
		l := d.launch
		iterations := float64(l.grid.iterations)
		what := fmt.Sprintf("%v would need about %.0f million", l.operation, needed/1e6)
		if p.spentBefore >= 1e6 {
			what += fmt.Sprintf(", after the %d million so far", p.spentBefore/1e6)
		}
		panic(tooLarge(what,
			fmt.Sprintf("about %.0f such %ss would fit in place of its %.0f, and far fewer will do", iterations*left/needed, l.grid.unitName(), iterations)))
	}
}

// paceHost refuses host code that has begun to walk through a View which it could never finish.
func (d *Device) paceHost(v *view) {
	if v.hostAccesses++; v.hostAccesses == trialSteps && v.cells > maxSteps/2 {
		panic(tooLarge(fmt.Sprintf("host code is going through %v, which has %d elements", v, v.cells),
			fmt.Sprintf("about %d elements would fit, and far fewer will do", maxSteps/4)))
	}
}
