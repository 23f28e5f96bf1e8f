package sim

import (
	"fmt"
	"slices"
	"strings"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// adviseOn says what made a launch's use of a View slow. It keeps quiet about launches too small to matter.
func (d *Device) adviseOn(l *launch, t *tally) {
	const fewRequests = 4
	if len(t.streams) == 0 {
		return
	}
	s, v := t.costliest(), t.view
	if strings.HasPrefix(l.label, "par.") || v.internal { // the library's own, which the program cannot change
		return
	}
	each := func(total int64) float64 { return float64(total) / float64(s.traffic.Requests) }
	switch updates := t.Atomics + t.scatters; {
	case t.Hottest >= 256 && 2*t.Collisions > updates:
		d.advise(cause{kind: protocol.AtomicContention, site: s.site, subject: v.label}, func() (string, string) {
			return fmt.Sprintf("%v makes %d atomic updates to one element of %v, and they take turns", l.operation, t.Hottest, v),
				"use par.Reduce or par.ReduceArray for a few totals, or gather each team's in scratch first"
		})
	case s.traffic.Requests < fewRequests:
	case s.conflicts >= s.traffic.Requests:
		d.advise(cause{kind: protocol.BankConflict, site: s.site, subject: v.label}, func() (string, string) {
			return fmt.Sprintf("in %v, lanes want different words from the same bank of %v, which costs %.1f extra passes a request", l.operation, v, each(s.conflicts)),
				"give neighbouring lanes neighbouring elements, or pad the last dimension by one"
		})
	case s.traffic.Sectors >= 2*s.traffic.Fewest && s.traffic.Sectors >= s.traffic.Fewest+2*s.traffic.Requests:
		d.advise(cause{kind: protocol.Uncoalesced, site: s.site, subject: v.label}, func() (string, string) {
			return fmt.Sprintf("in %v, a warp's request to %v (%s) takes %.1f sectors, where %.1f would hold its bytes",
				l.operation, v, v.shape(), each(s.traffic.Sectors), each(s.traffic.Fewest)), cureForSectors(l, s)
		})
	}
}

func cureForSectors(l *launch, s *stream) string {
	v := s.tally.view
	dimension, step := s.acrossLanes()
	switch {
	case v.isScratch():
		return "level-1 scratch is global memory, so give neighbouring lanes neighbouring elements of the team's"
	case dimension < 0:
		return "neighbouring lanes use scattered elements, so order the data, or the iterations, to bring them together"
	case v.strides[dimension] == 1 && v.elementSize > wordBytes && step == 1:
		return "each request takes one field of many structs, so keep each field in a View of its own"
	case v.strides[dimension] == 1 || len(v.extents) == 1:
		return fmt.Sprintf("neighbouring lanes are %d elements apart, so give neighbouring iterations neighbouring elements", step*v.strides[dimension])
	}
	cure := fmt.Sprintf("neighbouring lanes differ in index %d, whose stride is %d, so ", dimension, v.strides[dimension])
	layout, order := core.Left, "IterateRight"
	if dimension > 0 {
		layout, order = core.Right, "IterateLeft"
	}
	if dimension > 0 && dimension < len(v.extents)-1 {
		return cure + "let the lanes run along the dimension whose stride is 1"
	}
	if cure += fmt.Sprintf("give the View par.%v", layout); l.grid.box != nil {
		cure += fmt.Sprintf(", or the MDRange (whose tiles are %s) the Order par.%s", joined(l.grid.box.Tile[:l.grid.box.Rank], " x "), order)
	}
	return cure
}

// acrossLanes finds the one dimension in which most neighbouring lanes differ by the same step, or gives -1.
func (s *stream) acrossLanes() (dimension, step int) {
	v, pairs := s.tally.view, 0
	votes := map[[2]int]int{}
	for _, cells := range s.requests {
		cells = slices.Compact(slices.DeleteFunc(slices.Clone(cells), func(cell int) bool { return cell < 0 }))
		for i := 1; i < len(cells); i++ {
			a, b := v.index(cells[i-1]), v.index(cells[i])
			pairs++
			for d := range a {
				if a[d] != b[d] && slices.Equal(a[d+1:], b[d+1:]) && slices.Equal(a[:d], b[:d]) {
					votes[[2]int{d, max(a[d]-b[d], b[d]-a[d])}]++
				}
			}
		}
	}
	for choice, count := range votes {
		if 2*count > pairs {
			return choice[0], choice[1]
		}
	}
	return -1, 0
}
