package kernel

import (
	"slices"
	"strings"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// Facts are what a launch knows of its Views that a C++ compiler could not: a byte for each extent and stride that
// the kernel reads, with its value if that is small and constant and otherwise 0; 1 or 2 for each switch of its policy,
// as that is off or on; and then 1 if no two Views overlap.
type Facts []byte

// capturedView is a View among a kernel's arguments.
type capturedView struct{ word, rank, elementSize int }

func (v capturedView) in(arguments []uint64) core.Handle {
	return core.Handle{View: unsafe.Pointer(&arguments[v.word]), Rank: v.rank, ElementSize: v.elementSize}
}

// shapeWord is the data pointer, an extent or a stride of a captured View, under its name in the text.
type shapeWord struct {
	name string
	view capturedView
	word int // within the View
}

// policySwitch is a bool of the launch's policy, such as an MDRange's order, at a byte of the arguments.
type policySwitch struct {
	name string
	at   int
}

const off = 1

// liftShapes takes the loads of shape words out of the body, so that the same body serves under any facts.
// At first the routine assumes what nearly always holds: that Views of rank 1 are contiguous, and switches are off.
func (p *printer) liftShapes() {
	r := p.routine
	p.entry.values = slices.DeleteFunc(p.entry.values, func(load *value) bool {
		c, direct := cellOf(load)
		if !direct || load.op != opLoad || c.variable.place == nil {
			return false
		}
		if load.kind == boolean && c.variable.typ.String() == intrinsic.CorePath+".Policy" {
			p.ref(c.variable.address)
			load.name = p.newName("switch")
			r.switches = append(r.switches, policySwitch{load.name, c.variable.word*layout.Word + c.offset})
			return true
		}
		if load.leaf.view == nil {
			return false
		}
		word := (load.leaf.offset - load.leaf.viewOffset) / layout.Word
		if word != intrinsic.ViewData && word < intrinsic.ViewExtents {
			return false
		}
		p.ref(c.variable.address)
		rank, element := intrinsic.Shape(load.leaf.view)
		view := capturedView{c.variable.word + c.offset/layout.Word - word, rank, layout.Size(element)}
		load.name = p.newName("shape")
		r.shapeWords, r.facts = append(r.shapeWords, shapeWord{load.name, view, word}), append(r.facts, 0)
		if word == intrinsic.ViewData {
			r.views = append(r.views, view)
		} else if rank == 1 && word > intrinsic.ViewExtents {
			r.facts[len(r.facts)-1] = 1
		}
		return true
	})
	r.facts = append(append(r.facts, slices.Repeat(Facts{off}, len(r.switches))...), 0)
	p.each(func(v *value) {
		r.hidesViews = r.hidesViews || v.op == opLoad && v.leaf.view != nil && v.leaf.offset == v.leaf.viewOffset
		orders := v.op == opAtomic && !strings.HasPrefix(v.text, "ATOMIC_ADD") || v.op == opSync && p.hasTeams
		r.synchronises = r.synchronises || orders
	})
}

// Observe appends the facts of a launch.
func (r *Routine) Observe(arguments []uint64, facts Facts) Facts {
	for _, shape := range r.shapeWords {
		value, view := arguments[shape.view.word+shape.word], shape.view.in(arguments)
		header, d, fact := view.Header(), shape.word-intrinsic.ViewExtents, byte(0)
		firstFixed := view.Rank - header.Fixed
		switch isStride := d >= view.Rank; {
		case d < 0 || value > 255:
		case !isStride && d >= firstFixed, isStride && (value == 1 || header.Layout == core.Right && d-view.Rank+1 >= firstFixed):
			fact = byte(value)
		}
		facts = append(facts, fact)
	}
	for _, s := range r.switches {
		facts = append(facts, off+*(*byte)(unsafe.Add(unsafe.Pointer(&arguments[0]), s.at)))
	}
	for i, view := range r.views {
		for _, other := range r.views[:i] {
			if view.in(arguments).Overlaps(other.in(arguments)) {
				return append(facts, 0)
			}
		}
	}
	if r.hidesViews || r.synchronises || len(r.views) < 2 {
		return append(facts, 0)
	}
	return append(facts, 1)
}

// Serves reports whether all that the routine assumes is among the facts.
func (r *Routine) Serves(facts Facts) bool {
	for i, assumed := range r.facts {
		if assumed != 0 && assumed != facts[i] {
			return false
		}
	}
	return true
}

// GainsFrom reports whether the facts say anything that the routine does not assume already.
func (r *Routine) GainsFrom(facts Facts) bool { return !slices.Equal(r.facts, facts) }

// Assuming is the same routine, with the same arguments and sites, for launches that have these facts.
func (r Routine) Assuming(facts Facts) *Routine {
	r.facts = slices.Clone(facts)
	return &r
}
