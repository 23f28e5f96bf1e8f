package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// Number is the type of a View's elements.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// view is what all ranks share. I is an array with an int for each dimension.
// The engine relies on the order of the fields.
type view[T Number, I [1]int | [2]int | [3]int] struct {
	data   *T
	memory *core.Allocation
	extent I
	stride I
}

func allocate[T Number, I [1]int | [2]int | [3]int](label string, extent I, layout Layout) view[T, I] {
	var extents core.Index
	for d := range len(extent) {
		extents[d] = extent[d]
	}
	var zero T
	v := view[T, I]{extent: extent}
	v.memory = core.Allocate(label, int(unsafe.Sizeof(zero)), len(extent), extents, layout == LayoutLeft)
	v.data = (*T)(v.memory.Data())
	for d := range len(extent) {
		v.stride[d] = v.memory.Stride(d)
	}
	return v
}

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
func (v view[T, I]) Stride(d int) int { return v.stride[d] }

// Size is the number of elements.
func (v view[T, I]) Size() int { return v.Extent(0) * v.Extent(1) * v.Extent(2) }

// Label is the name that the View was given, by which errors and tools speak of it.
func (v view[T, I]) Label() string { return v.memory.Label() }

// Layout is the order of the elements in memory.
func (v view[T, I]) Layout() Layout {
	if v.memory.Left() {
		return LayoutLeft
	}
	return LayoutRight
}

// String describes the View, and not its elements.
func (v view[T, I]) String() string { return v.memory.Describe() }

func (v view[T, I]) mirror() view[T, I] {
	return allocate[T](v.Label()+"_mirror", v.extent, v.Layout())
}

func (v view[T, I]) allocation() *core.Allocation { return v.memory }

func (v view[T, I]) fill(value T) { core.Fill(v.memory, unsafe.Pointer(&value)) }

func element[T Number](first *T, offset int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), offset*int(unsafe.Sizeof(*first))))
}

// DeepCopy copies every element of src to dst. It panics unless their extents are equal.
func DeepCopy[V interface{ allocation() *core.Allocation }](dst, src V) {
	core.Copy(dst.allocation(), src.allocation())
}

// Fill sets every element of a View to value.
func Fill[T Number](v interface{ fill(T) }, value T) { v.fill(value) }
