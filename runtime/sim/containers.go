package sim

import (
	"fmt"
	"slices"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// containers is what the Device has been told of par's.
type containers struct {
	// failedInserts are those since the program last asked, of which the first was at failedAt.
	failedInserts int
	failedAt      *Site
	failedMap     string
	// watchesInserts says that the program looks at what its inserts return.
	watchesInserts bool
	furnishing     bool
}

// Furnishing marks the Views that a constructor makes as a container's own, on which advice would be no use.
func (d *Device) Furnishing(construct func()) {
	defer func(outer bool) { d.furnishing = outer }(d.furnishing)
	d.furnishing = true
	construct()
}

// Loan is something that an iteration must give back.
type Loan int

// The loans.
const (
	Generator Loan = iota
	Token
)

type loan struct {
	kind   Loan
	number int
	site   *Site
	strand int
}

// Lent is told of a generator or a token that has been taken.
func (d *Device) Lent(kind Loan, number int) {
	if l := d.launch; l != nil && d.rehearsal == nil {
		l.loans = append(l.loans, loan{kind, number, d.At.Site, l.strandID})
	}
}

// Returned is told of one that has been given back.
func (d *Device) Returned(kind Loan, number int) {
	if l := d.launch; l != nil && d.rehearsal == nil {
		for i, loan := range slices.Backward(l.loans) {
			if loan.kind == kind && loan.number == number {
				l.loans = slices.Delete(l.loans, i, i+1)
				return
			}
		}
	}
}

func (d *Device) checkLoans(l *launch) {
	for _, loan := range l.loans {
		d.find(cause{kind: protocol.Unreleased, site: loan.site}, func() (string, string) {
			who := fmt.Sprintf("%s of %v", l.grid.name(loan.strand), l.operation)
			if loan.kind == Token {
				return who + " acquires a token and never releases it, so the ids will run out", "call Release on every path out of the iteration"
			}
			return who + " gets a generator and never frees it, so the pool will run out", "call FreeState on every path out of the iteration"
		})
	}
}

// Recycled is told of a block that a memory pool has handed out, whose elements have no values.
func (d *Device) Recycled(h core.Handle) {
	if h.Header().Memory == nil || d.rehearsal != nil {
		return
	}
	v := viewOf(h.Header().Memory)
	first := v.cellAt(h.Header().Data)
	v.changed.fill(first, first+h.Size(), v, unset)
	v.mayBeUnset, v.unsetBy = true, d.At.Site
}

// Scattering counts the atomic operations of update as a ScatterView's.
func (d *Device) Scattering(update func()) {
	l := d.launch
	if l == nil {
		update()
		return
	}
	l.scattering, l.scatters = true, true
	defer func() { l.scattering = false }()
	update()
}

// Gathering is told of a ScatterView's Contribute or ResetExcept, before it is done.
func (d *Device) Gathering(target *core.Allocation) {
	if target != nil {
		v := viewOf(target)
		v.scattered, v.contributed = nil, d.At.Site
	}
}

// Resetting does a ScatterView's Reset. If that wipes results which nothing has used, the next read is a mistake.
func (d *Device) Resetting(target *core.Allocation, reset func()) {
	if target == nil {
		reset() // which refuses, and says why
		return
	}
	v, site := viewOf(target), d.At.Site
	unused := v.contributed != nil && v.unread
	if reset(); unused {
		v.wiped = site
	}
	v.contributed = nil
}

// checkTarget is told of a read of a View, which may be a ScatterView's target.
func (d *Device) checkTarget(v *view) {
	if v.wiped != nil {
		d.reportWiped(v)
	}
	if update := v.scattered; update != nil && (d.launch == nil || !d.launch.scatters) {
		v.scattered = nil
		d.find(cause{protocol.MissingContribute, d.At.Site, update, v.label}, func() (string, string) {
			return fmt.Sprintf("%v is read after a ScatterView's updates%s, which on CPU threads are still in each thread's own copy", v, d.onLine(update, d.At.Site)),
				"call the ScatterView's Contribute first"
		})
	}
}

func (d *Device) reportWiped(v *view) {
	wiped := v.wiped
	v.wiped = nil
	d.find(cause{protocol.WipedTarget, wiped, d.At.Site, v.label}, func() (string, string) {
		return fmt.Sprintf("this Reset wipes the results in %v before they are read%s, since a ScatterView works in its target", v, d.onLine(d.At.Site, wiped)),
			"use the results first, or call ResetExcept with the target"
	})
}

// Inserting does an UnorderedMap's Insert, which reports whether it failed.
func (d *Device) Inserting(keys *core.Allocation, insert func() (failed bool)) {
	site, watches := d.At.Site, d.watchesInserts
	failed := insert()
	if d.watchesInserts = watches; !failed || d.rehearsal != nil {
		return
	}
	if d.failedInserts++; d.failedInserts == 1 {
		d.failedAt, d.failedMap = site, brief(keys.Label())
	}
}

// InsertExamined is told when an insert's result is looked at.
func (d *Device) InsertExamined() { d.watchesInserts = true }

// FailuresExamined is told when a map is asked whether inserts have failed.
func (d *Device) FailuresExamined() { d.failedInserts = 0 }

func (d *Device) checkInserts() {
	if d.failedInserts > 0 && !d.watchesInserts {
		d.find(cause{kind: protocol.FailedInsert, site: d.failedAt}, func() (string, string) {
			return fmt.Sprintf("%s into map %q found no room, and nothing checked, so those keys are missing", plural(d.failedInserts, "insert"), d.failedMap),
				"a map never grows by itself: ask FailedInsert after the kernel, and then Rehash with more room and insert again"
		})
	}
}

// Transposed is told of an unmanaged View in a layout other than the order in which its slice is indexed at a position.
func (d *Device) Transposed(h core.Handle, indexed *Site) {
	order, layout := "row by row", core.Right
	if h.Header().Layout == core.Right {
		order, layout = "column by column", core.Left
	}
	d.find(cause{kind: protocol.WrongLayout, site: d.At.Site, other: indexed}, func() (string, string) {
		return fmt.Sprintf("the slice is indexed %s%s, but this %s View of it has %v, so its elements are scrambled",
				order, d.onLine(indexed, d.At.Site), joined(h.Extents(), " x "), h.Header().Layout),
			fmt.Sprintf("an unmanaged View must have its data's layout, so give it par.%v, and DeepCopy it if another is wanted", layout)
	})
}
