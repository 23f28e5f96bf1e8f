package grader

import (
	"fmt"
	"slices"

	"stride/runtime/protocol"
)

// An answer need not be the solution's twin, so its counts are compared loosely.
const (
	// spare is how many accesses or launches are not yet a loop.
	spare = 8
	// imbalance is how many times the reads of one of the solution's iterations are not yet the work of many.
	imbalance = 16
)

func isLaunch(event protocol.Event) bool {
	return event.Kind == protocol.ParallelFor || event.Kind == protocol.ParallelReduce || event.Kind == protocol.ParallelScan
}

// reader is a launch, or a stretch of host code, that read an input.
type reader struct {
	protocol.Event
	reads int64
}

// readersOf lists what read the input with that label, or a copy of it, during the call.
func (t *trial) readersOf(label string) (readers []reader) {
	copies := slices.Clone(t.inputs[label])
	for _, event := range t.events {
		if event.Kind == protocol.DeepCopy && slices.Contains(copies, event.SourceView) {
			copies = append(copies, event.View)
		}
		var reads int64
		for _, access := range event.Accesses {
			if slices.Contains(copies, access.View) {
				reads += access.Reads
			}
		}
		if reads > 0 {
			readers = append(readers, reader{event, reads})
		}
	}
	return readers
}

func (t *trial) firstLaunchReading(label string) (reader, bool) {
	for _, reader := range t.readersOf(label) {
		if isLaunch(reader.Event) {
			return reader, true
		}
	}
	return reader{}, false
}

// wrongLaunch describes how the answer's work on an input is not shared out as the solution's is.
// Every reader counts, so a decoy launch beside the real work gains nothing.
func wrongLaunch(label string, want, got *trial, views map[int]protocol.Event) string {
	model, ok := want.firstLaunchReading(label)
	if !ok {
		return "" // the input is empty
	}

	var launchReads int64
	for _, reader := range got.readersOf(label) {
		if !isLaunch(reader.Event) {
			continue
		}
		if reader.Iterations != model.Iterations {
			return fmt.Sprintf("kernel %q reads %s in %s, want %d", reader.Label, label, count(reader.Iterations, "iteration"), model.Iterations)
		}
		launchReads += reader.reads
	}
	if launchReads == 0 {
		return "no parallel kernel reads " + label
	}
	// Reading one number an iteration is a fault of its own, which hostLoop finds.
	if hostReads, _ := got.hostAccesses(); hostReads >= model.reads && hostReads > int64(model.Iterations)+spare {
		return fmt.Sprintf("the host reads %d elements, so the work on %s is not left to the kernel", hostReads, label)
	}
	for _, event := range got.events {
		if isLaunch(event) {
			if fault := unsharedWork(event, model, views); fault != "" {
				return fault
			}
		}
	}
	return ""
}

// unsharedWork finds iterations that race, or one that does the work of many.
func unsharedWork(launch protocol.Event, model reader, views map[int]protocol.Event) string {
	share := model.reads / int64(model.Iterations)
	for _, access := range launch.Accesses {
		label := views[access.View].Label
		if access.Shared {
			return fmt.Sprintf("iterations of kernel %q race: one writes an element of %q that another uses", launch.Label, label)
		}
		if access.PeakReads > imbalance*share+spare {
			return fmt.Sprintf("one iteration of kernel %q reads %q %d times, which is the work of many", launch.Label, label, access.PeakReads)
		}
	}
	return ""
}

// hostLoop describes host work that grows with the input.
func hostLoop(want, got *trial) string {
	reads, writes := got.hostAccesses()
	modelReads, modelWrites := want.hostAccesses()
	switch {
	case reads > modelReads+spare:
		return fmt.Sprintf("the host reads %d elements of Views, outside any kernel", reads)
	case writes > modelWrites+spare:
		return fmt.Sprintf("the host writes %d elements of Views, outside any kernel", writes)
	case got.launches() > want.launches()+spare:
		return fmt.Sprintf("the host launches %d kernels, one after another", got.launches())
	}
	return ""
}

func (t *trial) hostAccesses() (reads, writes int64) {
	for _, event := range t.events {
		if event.Kind == protocol.HostCode {
			for _, access := range event.Accesses {
				reads, writes = reads+access.Reads, writes+access.Writes
			}
		}
	}
	return reads, writes
}

func (t *trial) launches() (launches int) {
	for _, event := range t.events {
		if isLaunch(event) {
			launches++
		}
	}
	return launches
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
