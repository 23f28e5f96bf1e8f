package web

import (
	"fmt"
	"html/template"
	"slices"

	"stride/grader/explain"
	"stride/runtime/protocol"
)

// namedPattern is an access pattern as its script takes it.
type namedPattern struct {
	Name string `json:"name"`
	*protocol.AccessPattern
	// waste is the sectors that the View took, for each that it needed.
	waste float64
}

func simulationFuncs() template.FuncMap {
	return template.FuncMap{"checked": explain.Checked, "counts": explain.Counts, "patterns": patternsOf}
}

// patternsOf puts first those with the most to show: the wasteful, and then those that have a layout.
func patternsOf(s *protocol.Simulation) (patterns []namedPattern) {
	for _, kernel := range s.Kernels {
		for _, v := range kernel.Views {
			if traffic := v.Traffic(); v.Pattern != nil {
				name := fmt.Sprintf("%s in kernel “%s”", explain.ViewName(v), kernel.Label)
				patterns = append(patterns, namedPattern{name, v.Pattern, float64(traffic.Sectors) / float64(max(1, traffic.Fewest))})
			}
		}
	}
	interest := func(p namedPattern) int { return 2*min(1, int(p.waste/2)) + min(1, len(p.Extents)/2) }
	slices.SortStableFunc(patterns, func(a, b namedPattern) int { return interest(b) - interest(a) })
	return patterns
}
