package exercises

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"stride/runtime/protocol"
)

// Kind is what a Check looks at.
type Kind string

// The kinds of check. Clean, Structure and Cost are judged on the simulated GPU, and only where the results there are right.
const (
	// Results compares what the answer gave with what the solution gave.
	Results Kind = "results"
	// Unchanged requires the inputs to be as the solution leaves them.
	Unchanged Kind = "unchanged"
	// Clean requires the simulated GPU to find no mistake.
	Clean Kind = "clean"
	// Structure judges what really ran.
	Structure Kind = "structure"
	// Cost judges counts that are the same on every machine.
	Cost Kind = "cost"
	// Speed judges time, as a ratio to the solution's.
	Speed Kind = "speed"
)

// Simulated reports whether checks of this kind are judged on the simulated GPU.
func (k Kind) Simulated() bool { return k == Clean || k == Structure || k == Cost }

// Check is one line of the marking scheme.
type Check struct {
	Name   string `toml:"name"`
	Points int    `toml:"points"`
	Kind   Kind   `toml:"kind"`
	Hidden bool   `toml:"-"`
	// Cases names Groups, and Spaces says where they run.
	Cases  []string         `toml:"cases"`
	Spaces []protocol.Space `toml:"spaces"`
	// Needs names earlier checks that must have passed, so that doing nothing earns nothing.
	Needs []string `toml:"needs"`
	// Partial gives points in proportion to the cases that pass, rounded down.
	Partial bool `toml:"partial"`
	// Advice is shown when the check fails.
	Advice string `toml:"advice"`

	// Records narrows a Results or Unchanged check to the records with these names.
	Records []string `toml:"records"`

	// View is the label of an input. The next three describe the kernels that use it or a copy of it, or else all kernels.
	View           string   `toml:"view"`
	Patterns       []string `toml:"patterns"`
	Policies       []string `toml:"policies"`
	SameIterations bool     `toml:"same_iterations"`

	AtLeast []Bound `toml:"at_least"`
	AtMost  []Bound `toml:"at_most"`

	// Within are rising ratios to the solution's time. The first earns all the points, and each next one an equal step fewer.
	Within []float64 `toml:"within"`
}

// Tolerance lets a value be off by Absolute plus Relative times the solution's. Each has a default that suits its type.
type Tolerance struct {
	Relative *float64 `toml:"relative"`
	Absolute *float64 `toml:"absolute"`
}

func (t Tolerance) valid() bool {
	return (t.Relative == nil || isAmount(*t.Relative)) && (t.Absolute == nil || isAmount(*t.Absolute))
}

func isAmount(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }

// Bounds are all the check's limits, from above and below.
func (c Check) Bounds() []Bound { return slices.Concat(c.AtLeast, c.AtMost) }

func (c *Check) complete(usualCases []string) {
	if len(c.Cases) == 0 && c.Kind != Speed {
		c.Cases = usualCases
	}
	switch {
	case len(c.Spaces) > 0:
	case c.Kind.Simulated():
		c.Spaces = []protocol.Space{protocol.Sim}
	default:
		c.Spaces = []protocol.Space{protocol.Threads}
	}
}

func (c Check) validate(e *Exercise) error {
	const maxPoints = 1_000_000
	isEarlier := func(name string) bool {
		return slices.ContainsFunc(e.Checks, func(earlier Check) bool { return earlier.Name == name })
	}
	problems := []error{oneOf("kind", c.Kind, Results, Unchanged, Clean, Structure, Cost, Speed)}
	require := func(holds bool, format string, args ...any) {
		if !holds {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	require(c.Name != "" && !isEarlier(c.Name), "it needs a name of its own")
	require(c.Points > 0 && c.Points <= maxPoints, "points must be a whole number from 1 to %d", maxPoints)
	require(len(c.Cases) > 0, "it covers no cases")
	for i, name := range c.Cases {
		_, exists := e.Group(name)
		require(exists, "there are no cases named %q", name)
		require(!slices.Contains(c.Cases[:i], name), "it names the cases %q twice", name)
	}
	for _, name := range c.Needs {
		require(isEarlier(name), "it needs %q, which is not an earlier check", name)
	}
	for _, space := range c.Spaces {
		problems = append(problems, oneOf("a space", space, protocol.Spaces()...))
		require(!c.Kind.Simulated() || space == protocol.Sim, "a %s check runs on sim alone", c.Kind)
		require(c.Kind != Speed || space != protocol.Sim && len(c.Spaces) == 1, "a speed check runs on one space, which is not sim")
		require(!e.Native || space.NeedsGPU() || c.Kind.Simulated(), "native kernels run on cuda or hip, so the check must name one of those in spaces")
	}
	require(!e.Native || c.Kind == Results || c.Kind == Unchanged,
		"a native kernel is not memory-safe and could forge counts and clocks, so an exercise that allows one is marked on results alone")

	describesKernels := c.View != "" || len(c.Patterns)+len(c.Policies) > 0 || c.SameIterations
	require(len(c.Records) == 0 || c.Kind == Results || c.Kind == Unchanged, "only results and unchanged checks have records")
	require(!describesKernels || c.Kind == Structure, "only a structure check has view, patterns, policies or same_iterations")
	require(len(c.Bounds()) == 0 || c.Kind == Structure || c.Kind == Cost, "only structure and cost checks have at_least or at_most")
	require(describesKernels || len(c.Bounds()) > 0 || c.Kind != Structure && c.Kind != Cost, "it asks for nothing, so every right answer would pass it")
	require(!c.Partial || c.Kind != Clean && c.Kind != Speed, "a %s check cannot be partial", c.Kind)
	require((len(c.Within) > 0) == (c.Kind == Speed), "a speed check, and no other, has within")
	for i, ratio := range c.Within {
		require(isAmount(ratio) && ratio >= 1.1 && (i == 0 || ratio > c.Within[i-1]), "within must rise, from 1.1 or more: closer ratios are lost in noise")
	}
	for _, pattern := range c.Patterns {
		problems = append(problems, oneOf("a pattern", pattern, "for", "reduce", "scan"))
	}
	for _, policy := range c.Policies {
		problems = append(problems, oneOf("a policy", policy, "range", "mdrange", "team"))
	}
	for _, bound := range c.Bounds() {
		problems = append(problems, bound.validate())
	}
	for _, problem := range problems {
		if problem != nil {
			return problem
		}
	}
	return nil
}

// Measure is something that the simulated GPU counts during the answer's call.
type Measure string

// The measures that may be narrowed to one input, with its copies.
const (
	Reads          Measure = "reads"
	Writes         Measure = "writes"
	Atomics        Measure = "atomics"
	ScatterUpdates Measure = "scatter-updates"
	// BusiestIteration is the most reads of one View by one iteration or team.
	BusiestIteration  Measure = "busiest-iteration"
	SectorsPerRequest Measure = "sectors-per-request"
	// BytesMoved is the traffic of kernels, in whole sectors.
	BytesMoved Measure = "bytes-moved"
)

// The measures of the whole call.
const (
	ScratchReads  Measure = "scratch-reads"
	Launches      Measure = "launches"
	HostAccesses  Measure = "host-accesses"
	BytesToHost   Measure = "bytes-to-host"
	BytesToDevice Measure = "bytes-to-device"
	// OverlappingLaunches counts those made while another instance has work pending.
	OverlappingLaunches Measure = "overlapping-launches"
	// Copies counts those between memory spaces.
	Copies Measure = "copies"
	// MemoryPeak is the most bytes that the answer's own Views take at one time.
	MemoryPeak Measure = "memory-peak"
)

// Bound limits a Measure to Times the solution's, plus Plus. Times is 1 if it is left out.
type Bound struct {
	Measure Measure  `toml:"measure"`
	View    string   `toml:"view"`
	Times   *float64 `toml:"times"`
	Plus    float64  `toml:"plus"`
}

// Limit is the bound for a case in which the solution measured so much.
func (b Bound) Limit(solution float64) float64 {
	if b.Times != nil {
		solution *= *b.Times
	}
	return solution + b.Plus
}

func (b Bound) validate() error {
	measures := []Measure{Reads, Writes, Atomics, ScatterUpdates, BusiestIteration, SectorsPerRequest, BytesMoved}
	key := "a measure with a view"
	if b.View == "" {
		key, measures = "a measure", append(measures, ScratchReads, Launches, OverlappingLaunches, HostAccesses, BytesToHost, BytesToDevice, Copies, MemoryPeak)
	}
	if !isAmount(b.Plus) || b.Times != nil && !isAmount(*b.Times) {
		return errors.New("times and plus must be numbers that are not negative")
	}
	return oneOf(key, b.Measure, measures...)
}
