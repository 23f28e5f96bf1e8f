package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

//go:generate go run ./internal/ranks internal/ranks/ranks.tmpl

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Real is any integer or floating-point type.
type Real interface{ Integer | ~float32 | ~float64 }

// Number is any type that can be added up.
type Number interface {
	Real | ~complex64 | ~complex128
}

// Index has an int for each dimension of a View.
type Index interface {
	[0]int | [1]int | [2]int | [3]int | [4]int | [5]int | [6]int
}

// AnyView is a View of T whose elements can be read, with the rank of I.
type AnyView[T any, I Index] interface{ readable() view[T, I] }

// WritableView is a View of T that is not const, with the rank of I.
type WritableView[T any, I Index] interface{ writable() view[T, I] }

// view is what all ranks share. Its first fields are a core.Header, and the engine relies on them too.
type view[T any, I Index] struct {
	data   *T
	memory *core.Allocation
	layout Layout
	fixed  int
	extent I
	stride I
}

// constView gives a const View's field another name, so that Go will not convert it to a View that can be written.
type constView[T any, I Index] = view[T, I]

func sizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

func holdsPointers[T any]() bool {
	var zero T
	return core.HoldsPointers(zero)
}

func advance[T any](first *T, elements int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), elements*sizeOf[T]()))
}

// eachDimension is a loop with no jumps, so that a kernel sees every d as a constant.
func eachDimension(rank int, visit func(d int)) {
	if rank > 0 {
		visit(0)
	}
	if rank > 1 {
		visit(1)
	}
	if rank > 2 {
		visit(2)
	}
	if rank > 3 {
		visit(3)
	}
	if rank > 4 {
		visit(4)
	}
	if rank > 5 {
		visit(5)
	}
}

func (v *view[T, I]) handle() core.Handle {
	return core.Handle{View: unsafe.Pointer(v), Rank: len(v.extent), ElementSize: sizeOf[T]()}
}

func allocate[T any, I Index](label string, extent I, options []Option) view[T, I] {
	v := view[T, I]{extent: extent}
	core.Allocate(v.handle(), label, propertiesOf(options, holdsPointers[T]()))
	return v
}

func adopt[T any, I Index](elements []T, extent I, options []Option) view[T, I] {
	v := view[T, I]{extent: extent}
	core.Adopt(v.handle(), *(*unsafe.Pointer)(unsafe.Pointer(&elements)), len(elements), propertiesOf(options, holdsPointers[T]()))
	return v
}

func (v view[T, I]) readable() view[T, I] { return v }

// Rank is the number of dimensions.
func (v view[T, I]) Rank() int { return len(v.extent) }

// Extent is the number of indices along dimension d, counted from 0. Past the rank it is 1.
func (v view[T, I]) Extent(d int) int {
	if d >= len(v.extent) {
		return 1
	}
	return v.extent[d]
}

// Stride is the distance in memory, in elements, between neighbours along dimension d.
func (v view[T, I]) Stride(d int) int {
	if uint(d) >= uint(len(v.stride)) {
		core.Fail("%v has no stride along dimension %d, since its rank is %d", v.memory, d, len(v.stride))
	}
	return v.stride[d]
}

// Size is the number of elements.
func (v view[T, I]) Size() int {
	size := 1
	eachDimension(len(v.extent), func(d int) { size *= v.extent[d] })
	return size
}

// Span is the distance, in elements, from the first element to just past the last. Gaps make it more than Size.
func (v view[T, I]) Span() int { return v.handle().Span() }

// IsContiguous reports whether the elements lie side by side, with no gaps.
func (v view[T, I]) IsContiguous() bool { return v.handle().Contiguous() }

// IsAllocated reports whether the View has memory, which the zero View has not.
func (v view[T, I]) IsAllocated() bool { return v.memory != nil }

// Label is the name that the View was given, by which errors and tools speak of it.
func (v view[T, I]) Label() string { return v.memory.Label() }

// Layout is the order of the elements in memory.
func (v view[T, I]) Layout() Layout { return v.layout }

// Space is where the elements are. Where there is no GPU, that is always HostSpace.
func (v view[T, I]) Space() MemorySpace { return MemorySpace(v.memory.Space()) }

// String describes the View, and not its elements.
func (v view[T, I]) String() string { return v.handle().Describe() }

// nth is the element that is k-th in LayoutRight's order, for k below the size.
func (v view[T, I]) nth(k int) View0[T] {
	offset := 0
	eachDimension(len(v.extent), func(step int) {
		d := len(v.extent) - 1 - step
		offset += k % v.extent[d] * v.stride[d]
		k /= v.extent[d]
	})
	return View0[T]{view[T, [0]int]{data: advance(v.data, offset), memory: v.memory}}
}

// indexError is core.IndexError under go run, where finding the dimension would keep At from being inlined.
type indexError[I Index] struct {
	memory        *core.Allocation
	index, extent I
}

func (e indexError[I]) Error() string {
	for d := range len(e.index) {
		if uint(e.index[d]) >= uint(e.extent[d]) {
			return core.IndexError{View: e.memory, Dimension: d, Index: e.index[d], Extent: e.extent[d]}.Error()
		}
	}
	return core.IndexError{}.Error()
}
