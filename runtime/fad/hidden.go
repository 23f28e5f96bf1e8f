package fad

import (
	"stride/runtime/internal/core"
	"stride/runtime/par"
)

//go:generate go run ../par/internal/ranks ranks.tmpl

// Contiguous is a count of partials that lie side by side in memory, while a View's other dimensions follow its layout.
// That is the order in which vector lanes read them fastest.
type Contiguous int

// Hidden is the count of partials of a new View. With a plain int, they are one more dimension, the last,
// which follows the layout: under LayoutLeft, a number's partials are far apart.
type Hidden interface{ int | Contiguous }

// mostPartials keeps sums and products of a count from wrapping.
const mostPartials = 1 << 30

// slotsFor is the hidden dimension's extent. It has room for the value.
func slotsFor(label string, partials int) int {
	if uint(partials) > mostPartials {
		core.Fail("view %q: the count of partials is %d, but must be from 0 to %d", label, partials, mostPartials)
	}
	return partials + 1
}

func checkHidden(memory *core.Allocation, slots int) {
	if slots < 1 {
		core.Fail("fad: the last dimension of %v has extent %d, but needs a place for each partial and one for the value", memory, slots)
	}
}

// arrange gives the options of a new View's storage.
func arrange[H Hidden](hidden H, options []par.Option, extents ...int) []par.Option {
	// The count lasts as long as the View, so a hot kernel may be compiled for it, and its loop unrolled.
	options = append([]par.Option{par.FixedExtents(1)}, options...)
	if _, contiguous := any(hidden).(Contiguous); !contiguous {
		return options
	}
	var others []par.Option
	var layouts []par.Layout
	space := core.Default
	for _, option := range options {
		switch option := option.(type) {
		case par.Layout:
			layouts = append(layouts, option)
			continue
		case par.MemorySpace:
			space = core.MemorySpace(option)
		}
		others = append(others, option)
	}
	if len(layouts) == 0 {
		layouts = append(layouts, par.Layout(core.DefaultLayout(space)))
	}
	if len(layouts) > 1 || layouts[0] != par.LayoutLeft {
		return options // LayoutRight is contiguous already, and par refuses a conflict
	}
	strides, step := make([]int, len(extents)+1), int(hidden)+1
	for d, extent := range extents {
		strides[d], step = step, step*max(1, extent)
	}
	strides[len(extents)] = 1
	return append(others, par.Strides(strides...))
}

func checkStride[H Hidden](hidden H, label string, stride int) {
	if _, contiguous := any(hidden).(Contiguous); contiguous && stride != 1 {
		core.Fail("view %q: its partials cannot both be Contiguous and have the stride %d", label, stride)
	}
}

// AnyView is a View of dual numbers, of the type V.
type AnyView[V any] interface {
	// Partials is the count of partials of each element.
	Partials() int
	// Label is the name that the View was given.
	Label() string

	copyFrom(src V)
}

// DeepCopy is par.DeepCopy for Views of dual numbers, which must have the same count of partials.
func DeepCopy[V AnyView[V]](dst, src V) {
	if dst.Partials() != src.Partials() && min(dst.Partials(), src.Partials()) >= 0 {
		core.Fail("fad.DeepCopy: view %q has %d partials, but view %q has %d", dst.Label(), dst.Partials(), src.Label(), src.Partials())
	}
	dst.copyFrom(src)
}
