// Package intrinsic is the closed list of functions of par that the interpreter
// and the C emitter implement themselves. The rest of par is ordinary Go to them.
package intrinsic

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
)

// The packages that the engine knows by name.
const (
	ParPath  = "stride/runtime/par"
	CorePath = "stride/runtime/internal/core"
)

// Kind is an intrinsic, or None.
type Kind int

// The intrinsics. The interpreter has its own of those up to Launch, and the emitter of the first three and those
// after Launch. Each runs the Go of the rest.
const (
	None Kind = iota
	At
	Set
	Element
	Extent
	Size
	AddUp
	Launch

	AtomicLoad
	AtomicAdd
	CompareAndSwap
	Fail
	HoldsPointers
	Worker
	InAnyOrder
	// Prepare is native, and keeps none of the addresses that it is given.
	Prepare
	// Device is any of the functions of DeviceFile.
	Device
)

// DeviceFile is the file of par whose functions exist only on a GPU.
const DeviceFile = ParPath + "/intrinsics_gpu.go"

// The words of a View of rank r: those of a core.Header, r extents and r strides.
const (
	ViewData       = 0
	ViewAllocation = 1
	ViewExtents    = 4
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

// InLibrary reports whether fn is Stride's own code, which may do in a kernel a few things that a learner's may not.
func InLibrary(fn *ssa.Function) bool { return strings.HasPrefix(Package(fn), "stride/runtime/") }

// Of says which intrinsic fn is.
func Of(fn *ssa.Function) Kind {
	path := Package(fn)
	if fn.Object() == nil || path != ParPath && path != CorePath {
		return None
	}
	if file := fn.Prog.Fset.File(fn.Object().Pos()); file != nil && file.Name() == DeviceFile {
		return Device
	}
	name := fn.Object().Name()
	if receiver := fn.Signature.Recv(); receiver != nil {
		named, _ := receiver.Type().(*types.Named)
		if named == nil || !strings.EqualFold(strings.TrimRight(named.Obj().Name(), "0123456"), "View") {
			return None
		}
		name = "View." + name
	}
	switch strings.TrimPrefix(path, "stride/runtime/") + "." + name {
	case "par.View.At":
		return At
	case "par.View.Set":
		return Set
	case "par.View.Element":
		return Element
	case "par.View.Extent":
		return Extent
	case "par.View.Size":
		return Size
	case "par.addUp":
		return AddUp
	case "par.inAnyOrder":
		return InAnyOrder
	case "par.AtomicLoad":
		return AtomicLoad
	case "par.AtomicAdd":
		return AtomicAdd
	case "par.compareAndSwap":
		return CompareAndSwap
	case "internal/core.Launch":
		return Launch
	case "internal/core.Prepare":
		return Prepare
	case "internal/core.Fail":
		return Fail
	case "internal/core.HoldsPointers":
		return HoldsPointers
	case "internal/core.Worker":
		return Worker
	}
	return None
}

// Shape gives the rank and the element type of a View, or of the struct that it embeds.
func Shape(view types.Type) (rank int, element types.Type) {
	fields := view.Underlying().(*types.Struct)
	if !IsView(fields) {
		return Shape(fields.Field(0).Type())
	}
	return int(fields.Field(ViewExtents).Type().Underlying().(*types.Array).Len()), layout.Elem(fields.Field(ViewData).Type())
}

// IsView reports whether t is the struct that every rank of View embeds.
func IsView(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	if !ok || s.NumFields() <= ViewExtents {
		return false
	}
	field := s.Field(ViewAllocation)
	return field.Name() == "memory" && field.Pkg().Path() == ParPath && s.Field(ViewExtents).Name() == "extent"
}

// IsByWorker reports whether t is the slice in which a pattern collects each worker's result.
func IsByWorker(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && named.Obj().Name() == "byWorker" && named.Obj().Pkg().Path() == ParPath
}
