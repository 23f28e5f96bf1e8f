package protocol

import "fmt"

// FindingKind names a sort of mistake, or of advice. The names are stable, so lessons may link to them.
type FindingKind string

// The mistakes.
const (
	DataRace             FindingKind = "race"
	HostAccess           FindingKind = "host-access"
	DeviceAccess         FindingKind = "device-access"
	StaleMirror          FindingKind = "stale-mirror"
	UnfilledMirror       FindingKind = "unfilled-mirror"
	StaleDualView        FindingKind = "stale-dualview"
	BackwardCopy         FindingKind = "backward-copy"
	MissingFence         FindingKind = "missing-fence"
	UnfencedTimer        FindingKind = "unfenced-timer"
	MissingBarrier       FindingKind = "missing-barrier"
	DivergentBarrier     FindingKind = "divergent-barrier"
	Deadlock             FindingKind = "deadlock"
	BadNesting           FindingKind = "bad-nesting"
	Uninitialised        FindingKind = "uninitialised"
	ReductionMisuse      FindingKind = "reduction"
	BadIdentity          FindingKind = "identity"
	RepeatedContribution FindingKind = "missing-single"
	LostContribution     FindingKind = "lost-contribution"
	ScanWrite            FindingKind = "scan-write"
	ScanMismatch         FindingKind = "scan-mismatch"
	Unreleased           FindingKind = "unreleased"
	MissingContribute    FindingKind = "missing-contribute"
	WipedTarget          FindingKind = "wiped-target"
	FailedInsert         FindingKind = "failed-insert"
	WrongLayout          FindingKind = "wrong-layout"
)

// The advice.
const (
	Uncoalesced      FindingKind = "uncoalesced"
	BankConflict     FindingKind = "bank-conflict"
	AtomicContention FindingKind = "atomic-contention"
	Thrashing        FindingKind = "thrashing"
	RedundantFence   FindingKind = "redundant-fence"
	EarlyTimer       FindingKind = "early-timer"
)

// FindingKinds lists the mistakes, and then the advice.
func FindingKinds() []FindingKind {
	return []FindingKind{
		DataRace, HostAccess, DeviceAccess, StaleMirror, UnfilledMirror, StaleDualView, BackwardCopy, MissingFence, UnfencedTimer,
		MissingBarrier, DivergentBarrier, Deadlock, BadNesting, Uninitialised, ReductionMisuse, BadIdentity, RepeatedContribution,
		LostContribution, ScanWrite, ScanMismatch, Unreleased, MissingContribute, WipedTarget, FailedInsert, WrongLayout,
		Uncoalesced, BankConflict, AtomicContention, Thrashing, RedundantFence, EarlyTimer,
	}
}

// Finding is a mistake that the simulated GPU saw, or a piece of advice. Its Message says what happened the first time.
type Finding struct {
	Kind FindingKind `json:"kind"`
	Diagnostic
	Cure  string `json:"cure"`
	Count int64  `json:"count"`
	Race  *Race  `json:"race,omitempty"`
}

// Whole is the finding as one Diagnostic, with its count and its cure.
func (f Finding) Whole() Diagnostic {
	whole := f.Diagnostic
	if f.Count > 1 {
		whole.Message += fmt.Sprintf(" (%d times in all)", f.Count)
	}
	whole.Message += "; " + f.Cure
	return whole
}

// Race is what two iterations did to one element, so that they can be replayed in any order.
type Race struct {
	// Element is such as hist(3). Initial is its value before either iteration, or empty if it is no number.
	Element string      `json:"element"`
	Initial string      `json:"initial,omitempty"`
	Sides   [2]RaceSide `json:"sides"`
}

// RaceSide is one party to a Race. The first side ran first.
type RaceSide struct {
	Who   string     `json:"who"`
	Steps []RaceStep `json:"steps"`
}

// RaceStep is one access.
type RaceStep struct {
	// Op is "read", "write", "atomic read" or "atomic update".
	Op       string   `json:"op"`
	Position Position `json:"position"`
	// Value is what the element held afterwards, if it is a number.
	Value string `json:"value,omitempty"`
}
