package tools

import (
	"maps"
	"slices"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// AccessCounter counts the element accesses of interpreted code, and adds them to the stream of events.
type AccessCounter struct {
	send  func(protocol.Event)
	views map[int]*viewAccesses
	// iteration numbers the running iteration of a launch, from 1. It is 0 in host code.
	iteration int
}

type viewAccesses struct {
	protocol.Access
	iteration, readsInIteration int
	elements                    map[uintptr]elementUse
}

// elementUse is what the iterations of a launch have done to one element.
type elementUse struct {
	first            int
	several, written bool
}

// NewAccessCounter returns a counter that passes events on to send.
func NewAccessCounter(send func(protocol.Event)) *AccessCounter {
	return &AccessCounter{send: send, views: map[int]*viewAccesses{}}
}

// Count records an access to an allocation's element, which its address tells from the others.
func (c *AccessCounter) Count(view int, address uintptr, write bool) {
	v := c.views[view]
	if v == nil {
		v = &viewAccesses{Access: protocol.Access{View: view}, elements: map[uintptr]elementUse{}}
		c.views[view] = v
	}
	if write {
		v.Writes++
	} else {
		v.Reads++
	}
	if c.iteration == 0 {
		return
	}
	if v.iteration != c.iteration {
		v.iteration, v.readsInIteration = c.iteration, 0
	}
	if !write {
		v.readsInIteration++
		v.PeakReads = max(v.PeakReads, int64(v.readsInIteration))
	}
	use, seen := v.elements[address]
	if !seen {
		use.first = c.iteration
	}
	use.several, use.written = use.several || use.first != c.iteration, use.written || write
	v.elements[address] = use
	v.Shared = v.Shared || use.several && use.written
}

// Launch begins a launch, and returns a share that runs its iterations one by one.
func (c *AccessCounter) Launch(share core.Share) core.Share {
	c.EndHostCode()
	return func(worker, begin, end int) {
		for i := begin; i < end; i++ {
			c.iteration++
			share(worker, i, i+1)
		}
	}
}

// Hear is the tool's event hook.
func (c *AccessCounter) Hear(event protocol.Event) {
	if event.Kind == protocol.ParallelFor || event.Kind == protocol.ParallelReduce || event.Kind == protocol.ParallelScan {
		event.Accesses, c.iteration = c.take(), 0
	} else {
		c.EndHostCode()
	}
	c.send(event)
	// What the host does with the slice under an unmanaged View cannot be seen, so it is taken to read all of it.
	if event.Kind == protocol.Adopt {
		c.send(protocol.Event{Kind: protocol.HostCode, Accesses: []protocol.Access{{View: event.View, Reads: int64(event.Iterations)}}})
	}
}

// EndHostCode reports the accesses that host code has made since the last event, if any.
func (c *AccessCounter) EndHostCode() {
	if c.iteration == 0 && len(c.views) > 0 {
		c.send(protocol.Event{Kind: protocol.HostCode, Accesses: c.take()})
	}
}

func (c *AccessCounter) take() []protocol.Access {
	var accesses []protocol.Access
	for _, view := range slices.Sorted(maps.Keys(c.views)) {
		accesses = append(accesses, c.views[view].Access)
	}
	clear(c.views)
	return accesses
}
