package kernel

import (
	"strings"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/intrinsic"
	"stride/runtime/library"
)

// OnHost puts a refusal in words for host code, which is interpreted instead: what the code does, and what to do about it.
func (r *Refusal) OnHost() (deed, cure string) {
	if callee := r.libraryCallee(); callee != nil {
		return explainCall(callee)
	}
	const moveOut = ", or do that in a loop of its own"
	switch r.format {
	case noMaps:
		return "uses a map", "index a slice instead" + moveOut
	case noAppend:
		return "calls append", "make the slice at its full length first, and set its elements"
	case noAllocation, noLastingVariable:
		return "allocates memory", "allocate once beforehand, and use that memory again"
	case noLargeVariables:
		return "copies or declares a large array", "declare it once beforehand, and use a pointer to it or a slice"
	case noPointerStores:
		return "stores a pointer, a slice or a string", "keep those in local variables, and store only numbers, such as indices into one slice"
	case noInterfaces:
		return "uses an interface", "use a concrete type or a type parameter"
	case noStrings:
		return "makes a string", "fill a []byte that was made beforehand" + moveOut
	case noDefer:
		return "defers a call", "make the call before each return"
	case unknownFunc, noRecursion:
		return "calls a func value that may change", "choose the function beforehand, or put the calls in an if"
	}
	return "does what only the interpreter can", "keep the work that is repeated most to numbers, slices and Views"
}

// libraryCallee is the function of the library, if any, whose call by the program led to the refusal.
func (r *Refusal) libraryCallee() *ssa.Function {
	callee := r.callee
	for at := r.where; at.scope != nil && !IsLearners(at.scope.function); at = at.scope.caller() {
		if at.scope.function.Object() != nil {
			callee = at.scope.function
		}
	}
	return callee
}

// IsLearners reports whether a function is the program's own, and not the library's or a wrapper.
func IsLearners(fn *ssa.Function) bool {
	path := intrinsic.Package(fn)
	return path != "" && !library.Has(path)
}

func explainCall(fn *ssa.Function) (deed, cure string) {
	switch deed, path := "calls "+qualified(fn), intrinsic.Package(fn); {
	case strings.HasPrefix(path, "math/rand"):
		return deed, "draw the numbers in a kernel, from a par.RandomPool"
	case path == "fmt":
		return deed, "keep the numbers, and format or print them afterwards"
	case path == intrinsic.ParPath && takesFunc(fn):
		return deed, "move the loop into the kernel, so that there are fewer launches"
	default:
		return deed, "make that call less often, or in a loop of its own"
	}
}

func qualified(fn *ssa.Function) string { return fn.Object().Pkg().Name() + "." + fn.Object().Name() }
