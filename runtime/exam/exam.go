// Package exam is the harness of an exercise's driver. Learners cannot import it.
//
// For each case, a driver draws inputs, calls the answer and records what came
// back. It runs once with the reference solution and once with the submission,
// on the same inputs, and the grader compares the records from outside:
//
//	func Sum(x par.View1[float64]) float64 // the answer supplies the body
//
//	func Drive() {
//		exam.Each(func(c exam.Case) {
//			x := exam.Random(par.NewView1[float64]("x", c.Shape[0]), 0, 1)
//			var sum float64
//			exam.Call(func() { sum = Sum(x) })
//			exam.Result("sum", sum)
//			exam.Unchanged(x)
//		})
//	}
package exam

import (
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/par"
)

// Case is one combination of the shapes, layouts and variants that the exercise lists.
type Case struct {
	Shape []int
	// Layout is that of the run's space if the exercise lists none.
	Layout  par.Layout
	Variant string
}

// View is a View of numbers, of any rank. V is its own type.
type View[V any, T par.Real, I par.Index] interface {
	par.WritableView[T, I]
	par.AnyView[T, I]
	Mirror(space ...par.MemorySpace) V
	Space() par.MemorySpace
	Label() string
	Rank() int
	IsContiguous() bool
}

// Each calls try for each case that the grader asks for.
func Each(try func(Case)) {
	for index := range core.CaseCount() {
		shape, layout, variant := core.BeginCase(index)
		try(Case{shape, par.Layout(layout), variant})
		core.EndCase()
	}
}

// Number draws a number from [low, high).
func Number(low, high float64) float64 { return core.DrawReal(low, high) }

// Random fills a View with numbers drawn from [low, high), and returns it.
// Mostly positive numbers keep sums from cancelling, so that a tight tolerance is fair to any order.
func Random[V View[V, T, I], T par.Real, I par.Index](v V, low, high float64) V {
	if !v.IsContiguous() {
		par.DeepCopy[T, I](v, Random[V, T, I](packed[V, T, I](v), low, high))
		return v
	}
	host := v.Mirror(par.HostSpace)
	par.Fill[T, I](host, 0) // the simulated GPU does not see Draw's writes
	core.Draw(handle[T](&host, host.Rank()), numeric[T](), low, high)
	par.DeepCopy[T, I](v, host)
	return v
}

// Junk fills an output with a value that no answer should leave in it, and returns it.
func Junk[V View[V, T, I], T par.Real, I par.Index](v V) V {
	par.Fill[T, I](v, T(core.Junk(numeric[T]())))
	return v
}

// Name lets checks speak of a View that the answer made, whatever label it gave it. It returns the View.
func Name[V View[V, T, I], T par.Real, I par.Index](name string, v V) V {
	core.NameView(name, handle[T](&v, v.Rank()))
	return v
}

// Call calls the answer between two fences. What happens in it is what structure, cost and speed are judged by.
func Call(answer func()) {
	par.Fence()
	core.BeginCall()
	answer()
	par.Fence()
	core.EndCall()
}

// Result records a number that the answer gave.
func Result[T par.Real](name string, value T) {
	core.RecordNumber(name, unsafe.Pointer(&value), int(unsafe.Sizeof(value)), numeric[T]())
}

// ResultView records the extents and the elements of a View that the answer made or wrote, as they are now.
func ResultView[V View[V, T, I], T par.Real, I par.Index](name string, v V) {
	record[V, T, I](name, v, true)
}

// Unchanged records an input after the call, under its label.
func Unchanged[V View[V, T, I], T par.Real, I par.Index](v V) { record[V, T, I](v.Label(), v, false) }

func record[V View[V, T, I], T par.Real, I par.Index](name string, v V, output bool) {
	if !v.IsContiguous() {
		stage := packed[V, T, I](v)
		par.DeepCopy[T, I](stage, v)
		v = stage
	}
	host := v.Mirror(par.HostSpace)
	par.DeepCopy[T, I](host, v)
	core.RecordView(name, handle[T](&host, host.Rank()), numeric[T](), output)
}

// packed allocates a View beside v, of its shape but with no gaps, since only such a View can be copied between spaces.
func packed[V View[V, T, I], T par.Real, I par.Index](v V) V {
	handle[T](&v, v.Rank()).Header().Layout = core.Right // a mirror would keep LayoutStride's gaps
	return v.Mirror(v.Space())
}

func handle[T, V any](view *V, rank int) core.Handle {
	var element T
	return core.Handle{View: unsafe.Pointer(view), Rank: rank, ElementSize: int(unsafe.Sizeof(element))}
}

func numeric[T par.Real]() core.Numeric {
	var zero T
	return core.Numeric{Float: (zero+1)/2 != 0, Signed: zero-1 < 0}
}
