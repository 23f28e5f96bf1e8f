package sim

import (
	"go/token"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// Body is a func of the program's that a pattern calls, with what its code shows.
type Body struct {
	// Call passes on as many of these as the func takes: the address of its index or Team, its running value, and a scan's flag.
	Call func(index, update unsafe.Pointer, final bool)
	// Store is where it first assigns to its running value, and OnlyAdds says that it does nothing to that but add.
	Store    token.Pos
	OnlyAdds bool
	// Compares says that it compares its running value with another.
	Compares bool
	// MayWriteCaptures says that it may change variables of the function around it.
	MayWriteCaptures bool
	// Captures lists the variables that it certainly assigns to, or else those whose earlier values it may use.
	Captures interface {
		Variables(assigned bool) []Variable
	}
}

// Variable is a captured variable.
type Variable struct {
	Name    string
	Address unsafe.Pointer
}

// A launch is the kernel that is running.
type launch struct {
	*operation
	position
	device *Device
	policy *core.Policy
	place  Place
	// patterns are the sites of the launch itself, and of the nested patterns in it.
	patterns []*Site

	strandID int
	// lane is the strand's in its warp.
	lane int
	// These are set for a TeamPolicy.
	*team
	strand *strand

	chains   map[unsafe.Pointer]*chain
	acquired []acquisition
	spin     struct {
		op             Op
		address        unsafe.Pointer
		loads, repeats int
	}
	// loaded is the element that the strand has just loaded, so that the swap which completes an update is not counted again.
	loaded unsafe.Pointer
	// peeked is the element of the last atomic load, and mayHoldLock says that this iteration or team has used the result of an atomic update.
	peeked      unsafe.Pointer
	mayHoldLock bool
	// scattering says that the strand is updating through a ScatterView, and scatters that some strand has.
	scattering, scatters bool
	// conflict is the last that was reported.
	conflict conflict
	// badIdentity excuses what follows from that finding.
	badIdentity bool
	tallies     []*tally
	streams     int
	loans       []loan
}

// run makes a launch, of which work is the kernel.
func (d *Device) run(pattern core.Pattern, label string, p *core.Policy, work func(l *launch)) {
	d.memory.tidy()
	core.AsLaunch(pattern, label, p.Work, func() {
		d.FlushHostCode()
		d.spend(launchSteps)
		l := &launch{device: d, policy: p, place: d.At, patterns: []*Site{d.At.Site}, chains: map[unsafe.Pointer]*chain{}}
		l.operation = &operation{label: brief(label), instance: p.Work.Instance, grid: newGrid(p)}
		d.beginOperation(l.operation)
		if d.launch = l; l.grid.kind == protocol.TeamPolicy {
			l.team = d.newTeam(l)
		}
		work(l)
		d.flushWarp()
		d.At = l.place
		d.checkLoans(l)
		d.confirmSuspects()
		d.summarise(l)
		d.launch, d.replay, d.ended = nil, nil, l
		d.endOperation(l.operation)
	})
	d.ended = nil
}

// For runs a kernel, and leaves it pending.
func (d *Device) For(label string, p *core.Policy, body Body) {
	d.run(core.For, label, p, func(l *launch) {
		if l.team != nil {
			d.eachTeam(body, nil, nil)
			return
		}
		d.eachIteration(func(index unsafe.Pointer) { body.Call(index, nil, false) })
	})
}

// eachIteration runs those of a range or an MDRange, each as a strand.
func (d *Device) eachIteration(iterate func(index unsafe.Pointer)) {
	l := d.launch
	var index core.Index
	pace := pace{spentBefore: d.spent}
	for strand := range l.grid.units() {
		pace.check(d, strand, l.grid.units())
		if l.lane = strand % l.grid.blockSize % d.WarpLanes; l.lane == 0 {
			d.flushWarp()
		}
		if d.spend(1); l.grid.index(strand, &index) {
			d.beginUnit(strand)
			d.At = Place{Site: l.place.Site}
			iterate(unsafe.Pointer(&index))
		}
	}
}

// beginUnit starts an iteration or a team, which nothing in the launch is ordered before.
func (d *Device) beginUnit(strand int) {
	d.switchTo(strand)
	d.launch.position, d.launch.acquired = positionAt(d.now), nil
	d.launch.peeked, d.launch.mayHoldLock = nil, false
}

// switchTo ticks the clock, and notes whose time it is.
func (d *Device) switchTo(strand int) {
	l := d.launch
	d.now++
	if last := len(l.turns) - 1; last < 0 || l.turns[last].strand+int(d.now-l.turns[last].at) != strand {
		l.turns = append(l.turns, turn{d.now, strand})
	}
	l.strandID, l.loaded, l.spin.loads, d.warp.cursor = strand, nil, 0, 0
}

func (l *launch) notePattern(site *Site) {
	if !slices.Contains(l.patterns, site) {
		l.patterns = append(l.patterns, site)
	}
}
