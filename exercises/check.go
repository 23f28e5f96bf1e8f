package exercises

import (
	"errors"
	"fmt"
)

// Kind is what a Check looks at.
type Kind string

// The kinds of check. Values needs every one of its cases to have finished.
// The others judge the cases that did, so that one crash is not punished twice.
const (
	// Values compares Records with the solution's, within the tolerances.
	Values Kind = "values"
	// Unchanged requires Records, which hold the inputs after the call, to equal the solution's.
	Unchanged Kind = "unchanged"
	// Launch requires View to be read by launches of as many iterations as
	// the solution's, which share the work and do not race.
	Launch Kind = "launch"
	// NoHostLoop requires the host's own work not to grow with the input.
	NoHostLoop Kind = "no-host-loop"
)

// CallRecord is the record that a driver makes just before it calls the answer.
// What happens from then until its next record is the answer's doing.
const CallRecord = "call"

// Check is one line of the marking scheme. It earns all its points or none.
type Check struct {
	Name   string `toml:"name"`
	Points int    `toml:"points"`
	Kind   Kind   `toml:"kind"`
	// Cases selects the driver's cases whose names begin with it.
	Cases string `toml:"cases"`
	// Needs names an earlier check that must have passed, so that doing nothing earns nothing.
	Needs string `toml:"needs"`
	// Advice is shown when the check fails.
	Advice string `toml:"advice"`

	Records []string `toml:"records"`
	// A value may be off by Absolute plus Relative times the solution's.
	Relative float64 `toml:"relative"`
	Absolute float64 `toml:"absolute"`

	// View is the label of an input.
	View string `toml:"view"`
}

func validateChecks(checks []Check) error {
	if len(checks) == 0 {
		return errors.New("no checks")
	}
	earlier := map[string]bool{}
	for i, check := range checks {
		if err := check.validate(earlier); err != nil {
			return fmt.Errorf("check %d: %w", i+1, err)
		}
		earlier[check.Name] = true
	}
	return nil
}

func (c Check) validate(earlier map[string]bool) error {
	switch {
	case c.Name == "" || earlier[c.Name]:
		return errors.New("it needs a name of its own")
	case c.Points <= 0:
		return errors.New("points must be positive")
	case c.Needs != "" && !earlier[c.Needs]:
		return fmt.Errorf("it needs %q, which is not an earlier check", c.Needs)
	case !(c.Relative >= 0 && c.Absolute >= 0):
		return errors.New("tolerances must not be negative")
	}
	switch c.Kind {
	case Values, Unchanged:
		if len(c.Records) == 0 {
			return errors.New("it lists no records")
		}
	case Launch:
		if c.View == "" {
			return errors.New("it names no view")
		}
	case NoHostLoop:
	default:
		return fmt.Errorf("kind %q is none of %s, %s, %s and %s", c.Kind, Values, Unchanged, Launch, NoHostLoop)
	}
	return nil
}
