package fleet

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"stride/internal/version"
	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/sandbox/broker"
)

// revision counts changes to these messages, for builds that have no version.
const revision = "1"

// thisBuild must be the same on both sides, since marks depend on the engine as well as on the messages.
func thisBuild() string { return version.String() + ", protocol " + revision }

// A lane is a part of the work queue. Each build has its own lanes, so that old and new can share a broker during an upgrade.
type lane string

const (
	cpuLane lane = "cpu"
	// sweepLane keeps long measurements from standing before cells.
	sweepLane lane = "sweeps"
)

func lanes() []lane {
	return []lane{cpuLane, lane(protocol.Sim), sweepLane, lane(protocol.CUDA), lane(protocol.HIP)}
}

// laneOf gives the lane of the scarcest of some spaces, and that space.
func laneOf(spaces ...protocol.Space) (lane, protocol.Space) {
	if i := slices.IndexFunc(spaces, protocol.Space.NeedsGPU); i >= 0 {
		return lane(spaces[i]), spaces[i]
	} else if len(spaces) > 0 && !slices.ContainsFunc(spaces, func(s protocol.Space) bool { return s != protocol.Sim }) {
		return lane(protocol.Sim), protocol.Sim
	}
	return cpuLane, protocol.Threads
}

func (l lane) onGPU() bool { return protocol.Space(l).NeedsGPU() }

// servedBy says whether a worker with these spaces pulls from the lane.
func (l lane) servedBy(spaces []protocol.Space) bool {
	return slices.ContainsFunc(spaces, func(space protocol.Space) bool {
		own, _ := laneOf(space)
		return own == l || own == cpuLane && l == sweepLane
	})
}

func (l lane) consumer(build string) string {
	digest := sha256.Sum256([]byte(build))
	return string(l) + "-" + hex.EncodeToString(digest[:6])
}

func (l lane) subject(build, link string) string {
	return broker.Jobs + "." + l.consumer(build) + "." + link
}

// request is all that the work queue holds: where to open a link.
type request struct{ Server, Link string }

// order is a message from server to worker. Reserve and Job are answered, one at a time.
type order struct {
	Reserve *sandbox.Need `json:",omitempty"`
	// Open starts the link's runner, and Close ends it.
	Open  *opening `json:",omitempty"`
	Close bool     `json:",omitempty"`
	// Job is for that runner, or for a fresh one if Limits are given.
	Job       *protocol.Job   `json:",omitempty"`
	Limits    *sandbox.Limits `json:",omitempty"`
	Interrupt bool            `json:",omitempty"`
}

type opening struct {
	Limits sandbox.Limits
	Space  protocol.Space
}

// answer is a message from worker to server. One without a Report is the last to its order.
type answer struct {
	Report *protocol.Report `json:",omitempty"`
	Result *protocol.Result `json:",omitempty"`
	// Dead says that the link's runner can take no more jobs.
	Dead bool `json:",omitempty"`
	// Failure is why there is no other answer.
	Failure string `json:",omitempty"`
}

// WorkerStatus is what a worker says of itself, at every beat.
type WorkerStatus struct {
	Name, Build string
	Spaces      []protocol.Space
	// Lacks says why each other space does not work there.
	Lacks    map[protocol.Space]string
	CPU      string
	Cores    int
	Compiler string
	// Runners are open there. Jobs are running or waiting there, and Finished have ended.
	Runners, Jobs, Finished int
	// Memory is the bytes that its runners may hold, and Held what they do.
	Memory, Held   int64
	Draining, Gone bool
}

// welcome is in a greeting.
type welcome struct {
	Build string
	// Rivals are the lanes that another worker serves too.
	Rivals []lane
}
