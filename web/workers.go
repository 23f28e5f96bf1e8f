package web

import (
	"math"

	"stride/runtime/protocol"
	"stride/sandbox/fleet"
	"stride/server/store"
)

// Workers shows the machines that run code, and what waits for them. The answers are those of one class.
type Workers struct {
	Frame
	fleet.Status
	// Shared says that workers on other machines may join.
	Shared  bool
	Piles   []Pile
	Backlog store.Backlog
	Parked  []Parked
}

// Pile is an exercise's answers that are not marked yet.
type Pile struct {
	store.Pile
	Where Link
	// Absent is a space that they need, and that no worker has.
	Absent protocol.Space
}

// Parked is an answer that waits for staff.
type Parked struct {
	store.ParkedMarking
	Where Link
}

// GiB writes bytes in those.
func (Workers) GiB(bytes int64) string { return Number(math.Round(float64(bytes)/(1<<30)*10) / 10) }
