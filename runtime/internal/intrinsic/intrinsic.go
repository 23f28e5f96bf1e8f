// Package intrinsic is the closed list of functions of par that the interpreter
// and the C emitter implement themselves. The rest of par is ordinary Go to them.
package intrinsic

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// The packages that the engine knows by name.
const (
	ParPath  = "stride/runtime/par"
	CorePath = "stride/runtime/internal/core"
)

// Kind is an intrinsic, or None.
type Kind int

// The intrinsics.
const (
	None Kind = iota
	At
	Set
	Launch
)

// The words of a View of rank r: its data, its allocation, r extents and r strides.
const (
	ViewData       = 0
	ViewAllocation = 1
	ViewExtents    = 2
)

// Package is the path of the package that declares fn, or empty for a wrapper that has none.
func Package(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	if fn.Pkg == nil {
		return ""
	}
	return fn.Pkg.Pkg.Path()
}

// Of says which intrinsic fn is.
func Of(fn *ssa.Function) Kind {
	if fn.Object() == nil {
		return None
	}
	switch path, name := Package(fn), fn.Object().Name(); {
	case path == CorePath && name == "Launch":
		return Launch
	case path == ParPath && name == "At":
		return At
	case path == ParPath && name == "Set":
		return Set
	}
	return None
}

// Element gives the rank and the element type of the View that an At or a Set works on.
func Element(fn *ssa.Function) (rank int, element types.Type) {
	params := fn.Signature.Params()
	if Of(fn) == At {
		return params.Len(), fn.Signature.Results().At(0).Type()
	}
	return params.Len() - 1, params.At(params.Len() - 1).Type()
}

// IsView reports whether t is the struct that every rank of View embeds.
func IsView(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	if !ok || s.NumFields() <= ViewExtents {
		return false
	}
	field := s.Field(ViewAllocation)
	return field.Name() == "memory" && field.Pkg().Path() == ParPath
}
