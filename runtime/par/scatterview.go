package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// ScatterOp is how a [ScatterView] combines what iterations give to one element.
type ScatterOp int

// The operations. Each has its method of [ScatterElement]: Add, Mul, Min and Max.
const (
	ScatterSum ScatterOp = iota
	ScatterProd
	ScatterMin
	ScatterMax
)

// ScatterView lets many iterations update the same elements of a View, its target, in the way that suits the hardware:
// a copy for each CPU thread, atomics where there are too many threads for that, and plain updates on serial.
//
// The target is itself the first copy, on every space, as it is in Kokkos on a GPU. So updates combine with what it
// holds, its elements mean nothing between a kernel and Contribute, and Reset wipes it.
type ScatterView[T Real, I Index] struct {
	target view[T, I]
	// copies has a row for each worker but the first, with the target's strides.
	copies View2[T]
	op     ScatterOp
}

// NewScatterView makes a ScatterView of a target, whose elements it leaves as they are.
func NewScatterView[T Real, I Index](target WritableView[T, I], op ScatterOp) ScatterView[T, I] {
	s := ScatterView[T, I]{target: target.writable(), op: op}
	switch {
	case !s.target.IsAllocated():
		core.Fail("par.NewScatterView: the target is %v", s.target.memory)
	case op < ScatterSum || op > ScatterMax:
		core.Fail("ScatterView of %v: the operation is %d, but must be par.ScatterSum, ScatterProd, ScatterMin or ScatterMax", s.target.memory, int(op))
	}
	span, copies := s.target.Span(), core.Concurrency()-1
	if onGPU {
		copies = 0
	}
	s.copies = NewView2[T](s.target.Label()+" copies", copies, span, Strides(span+cacheLineBytes/sizeOf[T](), 1), WithoutInitializing)
	Fill(s.copies, s.neutral())
	return s
}

func (s ScatterView[T, I]) identity() T {
	lowest, highest := extremes[T]()
	return [...]T{ScatterSum: 0, ScatterProd: 1, ScatterMin: highest, ScatterMax: lowest}[s.op]
}

// neutral is the identity made to change nothing at all, not even an infinity or the sign of a zero.
func (s ScatterView[T, I]) neutral() T {
	switch identity := s.identity(); {
	case !isFloat[T]() || s.op == ScatterProd:
		return identity
	case s.op == ScatterSum:
		return -identity
	default:
		return 2 * identity
	}
}

func scatterJoin[T Real](op ScatterOp, a, b T) T {
	switch op {
	case ScatterSum:
		return a + b
	case ScatterProd:
		return a * b
	case ScatterMin:
		return min(a, b)
	}
	return max(a, b)
}

func (s ScatterView[T, I]) copyOf(worker int) view[T, I] {
	v := s.target
	if worker > 0 {
		v.data = advance(s.copies.data, (worker-1)*s.copies.stride[0])
	}
	return v
}

// ScatterAccess is one iteration's way into a [ScatterView].
type ScatterAccess[T Real, I Index] struct {
	own      view[T, I]
	op       ScatterOp
	parallel bool
}

// Access is called inside the kernel, by each iteration that makes updates.
func (s ScatterView[T, I]) Access() ScatterAccess[T, I] {
	if onGPU {
		return ScatterAccess[T, I]{s.target, s.op, true}
	}
	worker, _ := core.Worker()
	if worker > s.copies.extent[0] {
		core.Fail("ScatterView of %v: it was made for %d workers, and this space has more; make it again", s.target.memory, s.copies.extent[0]+1)
	}
	return ScatterAccess[T, I]{s.copyOf(worker), s.op, s.copies.extent[0] > 0}
}

// ScatterElement is an element that can be updated, but not read.
type ScatterElement[T Real] struct {
	element  View0[T]
	op       ScatterOp
	parallel bool
}

// Element takes an index for each dimension. It panics if one is out of range.
func (a ScatterAccess[T, I]) Element(index ...int) ScatterElement[T] {
	v, offset := a.own, 0
	if len(index) != len(v.extent) {
		core.Fail("ScatterView of %v: it has rank %d, but Element was given %d indices", v.memory, len(v.extent), len(index))
	}
	eachDimension(len(v.extent), func(d int) {
		if uint(index[d]) >= uint(v.extent[d]) {
			core.Fail("ScatterView of %v: index %d is outside dimension %d (extent %d)", v.memory, index[d], d, v.extent[d])
		}
		offset += index[d] * v.stride[d]
	})
	return ScatterElement[T]{v.elementAt(offset), a.op, a.parallel}
}

func (v view[T, I]) elementAt(offset int) View0[T] {
	return View0[T]{view[T, [0]int]{data: advance(v.data, offset), memory: v.memory}}
}

// Add adds to the element, under ScatterSum.
func (e ScatterElement[T]) Add(x T) { e.update(ScatterSum, x) }

// Mul multiplies the element, under ScatterProd.
func (e ScatterElement[T]) Mul(x T) { e.update(ScatterProd, x) }

// Min lowers the element to x, if that is less, under ScatterMin.
func (e ScatterElement[T]) Min(x T) { e.update(ScatterMin, x) }

// Max raises the element to x, if that is more, under ScatterMax.
func (e ScatterElement[T]) Max(x T) { e.update(ScatterMax, x) }

func (e ScatterElement[T]) update(op ScatterOp, x T) {
	if op != e.op {
		e.refuse()
	}
	// Asked here, this is a constant to the compiler, which then has no atomic loop in the way of hoisting checks.
	switch _, ownCopy := core.Worker(); {
	case !onGPU && (ownCopy || !e.parallel):
		e.element.Set(scatterJoin(op, e.element.At(), x))
	case op == ScatterSum:
		AtomicAdd(e.element, x)
	default:
		AtomicUpdate(e.element, func(old T) T { return scatterJoin(op, old, x) })
	}
}

func (e ScatterElement[T]) refuse() {
	switch memory := e.element.memory; e.op {
	case ScatterSum:
		core.Fail("ScatterView of %v: it was made with par.ScatterSum, so its only update is Add", memory)
	case ScatterProd:
		core.Fail("ScatterView of %v: it was made with par.ScatterProd, so its only update is Mul", memory)
	case ScatterMin:
		core.Fail("ScatterView of %v: it was made with par.ScatterMin, so its only update is Min", memory)
	}
	core.Fail("ScatterView of %v: it was made with par.ScatterMax, so its only update is Max", e.element.memory)
}

// Contribute gathers all updates into the target. If dst is another View, it then combines the target's elements into that one's.
func (s ScatterView[T, I]) Contribute(dst WritableView[T, I]) {
	to, target, op := dst.writable(), s.target, s.op
	core.CheckCopy("ScatterView.Contribute", to.handle(), target.handle(), false)
	s.gather()
	if !s.isTarget(to) {
		For("par.ScatterView.Contribute", to.Size(), func(k int) { to.nth(k).Set(scatterJoin(op, to.nth(k).At(), target.nth(k).At())) })
	}
}

// gather empties the copies into the target, so that doing it twice is harmless.
func (s ScatterView[T, I]) gather() {
	if s.copies.Size() == 0 {
		return
	}
	const block = 1024 // elements, which stay in the cache while each copy is added
	size, neutral, contiguous := s.target.Size(), s.neutral(), s.target.IsContiguous()
	For("par.ScatterView.Contribute", (size+block-1)/block, func(b int) {
		for row := range s.copies.Extent(0) {
			each := func(op ScatterOp, element func(view[T, I], int) View0[T]) {
				for k, end := b*block, min(size, (b+1)*block); k < end; k++ {
					total, part := element(s.target, k), element(s.copyOf(row+1), k)
					total.Set(scatterJoin(op, total.At(), part.At()))
					part.Set(neutral)
				}
			}
			if contiguous && s.op == ScatterSum { // the usual case has a loop that can be vectorised
				each(ScatterSum, view[T, I].elementAt)
			} else {
				each(s.op, view[T, I].nth)
			}
		}
	})
}

func (s ScatterView[T, I]) isTarget(v view[T, I]) bool {
	return v.data == s.target.data && v.extent == s.target.extent && v.stride == s.target.stride
}

// Reset begins again: it sets every element, the target's too, to the operation's identity.
func (s ScatterView[T, I]) Reset() {
	identity := s.identity()
	core.Fill(s.target.handle(), unsafe.Pointer(&identity))
	Fill(s.copies, s.neutral())
}

// ResetExcept is Reset, unless kept is the target: then later updates combine with those so far.
func (s ScatterView[T, I]) ResetExcept(kept AnyView[T, I]) {
	if s.isTarget(kept.readable()) {
		s.gather()
	} else {
		s.Reset()
	}
}
