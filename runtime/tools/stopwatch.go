package tools

import (
	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// A Listener is a tool that takes spans from a Stopwatch. A region comes as a PushRegion
// when it opens, and as a PopRegion, with its start and its length, when it closes.
type Listener interface{ Take(protocol.Span) }

// Stopwatch times each launch, copy and region. It waits for the device on both sides of each, since a GPU's work is asynchronous.
type Stopwatch struct {
	Listeners []Listener

	// end is the method value, made once so that a launch allocates nothing.
	end func()

	// depth counts the open brackets, since a copy may be made of launches.
	depth int
	// open is the work being timed. It has no Kind until its event comes, which the first passes of a scan lack.
	open    protocol.Span
	running bool
	regions []protocol.Span
}

// NewStopwatch returns a Stopwatch that goes by core.SinceStart.
func NewStopwatch() *Stopwatch {
	s := &Stopwatch{}
	s.end = s.endWork
	return s
}

func (s *Stopwatch) fenced() float64 {
	core.Drain()
	return core.SinceStart()
}

// Bracket is the hook of that name.
func (s *Stopwatch) Bracket() (end func()) {
	if !s.running {
		s.open, s.running = protocol.Span{Start: s.fenced()}, true
	}
	s.depth++
	return s.end
}

func (s *Stopwatch) endWork() {
	if s.depth--; s.depth > 0 || s.open.Kind == "" {
		return
	}
	s.running = false
	s.open.Seconds = s.fenced() - s.open.Start
	s.announce(s.open)
}

// Hear is the tool's event hook.
func (s *Stopwatch) Hear(event protocol.Event) {
	event.Label = Shorten(event.Label)
	switch event.Kind {
	case protocol.ParallelFor, protocol.ParallelReduce, protocol.ParallelScan, protocol.DeepCopy:
		if s.open.Kind == "" {
			s.open.Event = event
		}
	case protocol.PushRegion:
		s.regions = append(s.regions, protocol.Span{Event: event, Start: s.fenced()})
		s.announce(s.regions[len(s.regions)-1])
	case protocol.PopRegion:
		s.closeRegion(s.fenced())
	default:
		s.announce(protocol.Span{Event: event, Start: core.SinceStart()})
	}
}

func (s *Stopwatch) closeRegion(now float64) {
	if last := len(s.regions) - 1; last >= 0 { // an earlier cell may have opened it
		region := s.regions[last]
		region.Kind, region.Seconds, s.regions = protocol.PopRegion, now-region.Start, s.regions[:last]
		s.announce(region)
	}
}

func (s *Stopwatch) announce(span protocol.Span) {
	for _, listener := range s.Listeners {
		listener.Take(span)
	}
}

// Stop closes the regions that are still open, and returns the whole time.
func (s *Stopwatch) Stop() float64 {
	now := core.SinceStart()
	for len(s.regions) > 0 {
		s.closeRegion(now)
	}
	return now
}
