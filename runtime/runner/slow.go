package runner

import (
	"fmt"

	"stride/runtime/interp"
)

// slowNotes says where a run spent its time in the interpreter, why, and what to do.
func (r *runner) slowNotes() (notes []string) {
	for _, slow := range r.machine.Slow() {
		if place, ok := r.session.Position(slow.Pos); ok {
			notes = append(notes, fmt.Sprintf("%v: this %s was interpreted, which can be tens of times slower than go run, %s.",
				place, slow.Subject, r.explain(slow)))
		}
	}
	return notes
}

func (r *runner) explain(slow interp.Slowness) string {
	switch {
	case r.simulator != nil:
		return "because the simulated GPU watches every access. Use smaller sizes on sim, or another space"
	case slow.Obstacle == nil && slow.Subject == "loop":
		return "because it is given ever new func values, or calls what cannot be compiled. Write the repeated work as plain loops over slices or Views"
	case slow.Obstacle == nil:
		return "because only loops and recursive functions are compiled, and not what the library calls back. " +
			"Use slices.Sort or par.Sort for plain numbers, or write the work as a loop"
	}
	deed, cure := slow.Obstacle.OnHost()
	doer := "it"
	for _, pos := range slow.Obstacle.Trace {
		if place, ok := r.session.Position(pos); ok {
			doer = fmt.Sprintf("line %d", place.Line)
			if here, _ := r.session.Position(slow.Pos); here.File != place.File {
				doer += " of " + place.File
			}
			break
		}
	}
	return fmt.Sprintf("because %s %s. To have it compiled, %s", doer, deed, cure)
}
