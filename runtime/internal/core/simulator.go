package core

import "stride/runtime/protocol"

// Simulator is what a simulated GPU must hear of, beyond what a GPU does.
type Simulator interface {
	// Allocated and Adopted are told of every new View, the host's too.
	Allocated(h Handle, zeroed bool)
	Adopted(h Handle)
	// Mirrored is told of a new mirror. Aliases says that on a CPU it would have been the source itself.
	Mirrored(mirror, source Handle, aliases bool)
	// Rearranged is told of a View that a sort is about to reorder.
	Rearranged(h Handle)
	// Annotate may add to an event before the hooks hear of it.
	Annotate(event *protocol.Event)
}

// Emit tells the hooks of an event.
func Emit(event protocol.Event) { emit(event) }

// Unlisted names memory that is not the heap's, and of which no event tells.
func Unlisted(label string, space MemorySpace) *Allocation {
	return &Allocation{label: label, space: space}
}

// annotated is apart from emit, so that events stay off the heap on other spaces.
func annotated(event protocol.Event) protocol.Event {
	config.Simulator.Annotate(&event)
	return event
}
