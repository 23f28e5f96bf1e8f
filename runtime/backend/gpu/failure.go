package gpu

import (
	"cmp"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// earliestFailure is that of the first iteration of the first launch to have had one.
func (d *Device) earliestFailure() (earliest kernel.DeviceFailure, found bool) {
	if !d.failed() {
		return earliest, false
	}
	for _, failure := range &d.report.Failures {
		if failure.Order != 0 && failure.Site != 0 && (!found || failure.Order < earliest.Order) {
			earliest, found = failure, true
		}
	}
	return earliest, found
}

// raiseAnyFailure panics with the earliest. Unless the Device is Lost, no kernel may be running.
func (d *Device) raiseAnyFailure() {
	failure, found := d.earliestFailure()
	if !found {
		return
	}
	if d.report.Failed = 0; !d.Lost {
		d.must(d.reset())
	}
	k, operands := d.launched[failure.Order>>kernel.SerialShift-1], failure.Operands
	site := &k.routine.Sites[failure.Site-1]
	d.Program.Raise(site.Trace, func() {
		if site.Guard {
			panic(core.SpaceError{View: k.unreachableAt(uintptr(operands[0] &^ kernel.Unreachable))})
		}
		site.Raise(operands[:])
	})
}

// unreachableAt is the View of the last launch that an address belongs to: the one that begins nearest below it.
func (k *Kernel) unreachableAt(at uintptr) *core.Allocation {
	return slices.MinFunc(k.unreachable, func(a, b core.Header) int { return cmp.Compare(at-uintptr(a.Data), at-uintptr(b.Data)) }).Memory
}

// printRecords prints what a kernel did, in the order of its iterations, and as far as any that failed.
func (d *Device) printRecords(k *Kernel) {
	state := new(kernel.DeviceState)
	d.Peek(unsafe.Pointer(state), d.state.pointer(), int(unsafe.Sizeof(*state)))
	d.zero(d.state, int64(unsafe.Sizeof(*state)))
	if state.Printed > kernel.PrintedWords {
		d.must(d.reset())
		panic(core.Halt{Verdict: protocol.OutputLimit, Message: "output limit exceeded: a kernel printed more than a GPU has room for; print from a few iterations only"})
	}
	var records [][]uint64
	for words := unsafe.Slice((*uint64)(d.printed.pointer()), state.Printed); len(words) > 0; {
		length := 2 + words[1]&0xff
		records, words = append(records, words[:length]), words[length:]
	}
	slices.SortStableFunc(records, func(a, b []uint64) int { return cmp.Compare(a[0], b[0]) })
	failure, failed := d.earliestFailure()
	for _, record := range records {
		if !failed || record[0] <= failure.Order {
			d.Program.Print(k.routine.Sites[record[1]>>8-1].Print(record[2:]))
		}
	}
}
