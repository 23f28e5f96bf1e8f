package sim

import (
	"fmt"
	"sort"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// onHost is the instance that host code belongs to, which is no other's.
const onHost = -2

// queues are the launches and copies that nothing has waited for.
type queues struct {
	// operations are in order of time. Those that have been waited for stay until all have.
	operations []*operation
	pending    map[int]int // how many each instance has
	waited     map[int]time
	// instance is that of what is running, and foreign says that another instance has something pending.
	instance int
	foreign  bool
	// unwaited counts the operations since the last wait of any kind.
	unwaited int
	// lateClocks were started after the last of those, so they time host code and not a launch.
	lateClocks map[uint64]bool
	// fence is a Fence after which host code has done nothing that needed it, and fenced the instance that it waited for.
	fence  *Site
	fenced int
}

// An operation is a launch or a copy.
type operation struct {
	label        string
	site         *Site
	instance     int
	began, ended time
	overlaps     bool // with something that was pending on another instance
	// These are for a launch.
	grid  *grid
	turns []turn
}

// A turn says which strand ran at a time. At each tick until the next turn, the next strand did.
type turn struct {
	at     time
	strand int
}

func (o *operation) strandAt(t time) int {
	turn := o.turns[sort.Search(len(o.turns), func(i int) bool { return o.turns[i].at > t })-1]
	return turn.strand + int(t-turn.at)
}

func (o *operation) String() string {
	if o.grid == nil {
		return "the DeepCopyOn"
	}
	return fmt.Sprintf("kernel %q", o.label)
}

func (d *Device) runOn(instance int) {
	_, busy := d.pending[instance]
	d.instance, d.foreign = instance, len(d.pending) > 1 || len(d.pending) == 1 && !busy
}

func (d *Device) beginOperation(o *operation) {
	d.confirmSuspects()
	if fence := d.fence; fence != nil && o.grid != nil && d.fenced == o.instance {
		d.advise(cause{kind: protocol.RedundantFence, site: fence}, func() (string, string) {
			return fmt.Sprintf("this fence only makes %v wait for earlier kernels, which it would follow anyway", o),
				"kernels run in order, so fence only before a timer, or before host code that uses their Views"
		})
	}
	d.now++
	o.site, o.began, d.fence = d.At.Site, d.now, nil
	d.operations = append(d.operations, o)
	d.runOn(o.instance)
	o.overlaps = d.foreign
}

func (d *Device) endOperation(o *operation) {
	if d.pending == nil {
		d.pending, d.waited = map[int]int{}, map[int]time{}
	}
	o.ended = d.now
	d.now++
	d.pending[o.instance]++
	d.unwaited, d.lateClocks = d.unwaited+1, nil
	d.runOn(onHost)
}

// pendingElsewhere is the operation that ran at a time, if that is pending on another instance than the present one.
func (d *Device) pendingElsewhere(t time) *operation {
	i := sort.Search(len(d.operations), func(i int) bool { return d.operations[i].began > t })
	if i == 0 {
		return nil
	}
	if o := d.operations[i-1]; t <= o.ended && o.instance != d.instance && o.began > d.waited[o.instance] {
		return o
	}
	return nil
}

// Fenced says that the program has called Fence by name, and is called before Wait.
func (d *Device) Fenced() {
	if _, isOwn := d.locate(d.At.Site.pos); isOwn && len(d.pending) == 1 {
		d.fence, d.fenced = d.At.Site, d.operations[len(d.operations)-1].instance
	}
}

// Wait ends what is pending on one instance, or on all.
func (d *Device) Wait(instance int) {
	if d.unwaited = 0; instance == core.EveryInstance {
		clear(d.pending)
	} else if d.pending[instance] > 0 {
		delete(d.pending, instance)
		d.waited[instance] = d.now - 1
	}
	if len(d.pending) == 0 {
		d.operations = nil
	}
	d.runOn(onHost)
}

// TimerStarted is told when a clock is read to begin a measurement. Start tells that reading from others.
func (d *Device) TimerStarted(start uint64) {
	if d.fence = nil; d.unwaited == 0 {
		return
	}
	if d.spend(1); d.lateClocks == nil {
		d.lateClocks = map[uint64]bool{}
	}
	d.lateClocks[start] = true
	d.advise(d.here(protocol.EarlyTimer, ""), func() (string, string) {
		return fmt.Sprintf("the clock is read while %s, so a time measured from here includes that work, and one up to here leaves it out", d.stillRunning()),
			"call par.Fence() first"
	})
}

// TimerRead is told when the time since some start is read.
func (d *Device) TimerRead(start uint64) {
	d.report.Timed = true
	if d.fence = nil; d.unwaited == 0 || d.lateClocks[start] {
		return
	}
	d.find(d.here(protocol.UnfencedTimer, ""), func() (string, string) {
		return fmt.Sprintf("the timer is read while %s, so it measures the launch and not the work", d.stillRunning()),
			"call par.Fence() before reading it"
	})
}

// ClocksCompared is told when one reading of the clock is subtracted from another.
func (d *Device) ClocksCompared(start, end uint64) {
	if d.lateClocks[end] {
		d.TimerRead(start)
	}
}

func (d *Device) stillRunning() string {
	last := d.operations[len(d.operations)-1]
	text := fmt.Sprintf("%v%s may still be running", last, d.onLine(last.site, d.At.Site))
	if d.unwaited > 1 {
		text += fmt.Sprintf(", with %d before it", d.unwaited-1)
	}
	return text
}
