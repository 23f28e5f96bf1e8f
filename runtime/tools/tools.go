// Package tools observes a job through the runtime's event hooks. A tool needs
// no change to the program, and costs nothing when it is not attached.
package tools

import "stride/runtime/protocol"

// HighWater follows the total size of the Views that are alive.
type HighWater struct{ live, peak int64 }

// NewHighWater begins with so many bytes in Views that earlier cells made.
func NewHighWater(live int64) *HighWater { return &HighWater{live, live} }

// Hear is the tool's event hook.
func (h *HighWater) Hear(event protocol.Event) {
	switch event.Kind {
	case protocol.Allocate:
		h.live += event.Bytes
		h.peak = max(h.peak, h.live)
	case protocol.Free:
		h.live -= event.Bytes
	}
}

// Peak is the largest total so far.
func (h *HighWater) Peak() int64 { return h.peak }
