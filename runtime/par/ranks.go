package par

import "stride/runtime/internal/core"

// View1 is a View of one dimension. The zero View1 has no elements.
type View1[T Number] struct{ view[T, [1]int] }

// NewView1 allocates a View of zeros. Its options are a [Layout] and a [MemorySpace], in any order.
func NewView1[T Number](label string, n int, options ...Option) View1[T] {
	return View1[T]{allocate[T](label, [1]int{n}, layoutOf(options))}
}

// At reads an element. It panics if an index is out of range.
func (v View1[T]) At(i int) T { return *v.address(i) }

// Set writes an element. It panics if an index is out of range.
func (v View1[T]) Set(i int, value T) { *v.address(i) = value }

func (v *View1[T]) address(i int) *T {
	if uint(i) >= uint(v.extent[0]) {
		panic(core.IndexError{View: v.memory, Index: core.Index{i}})
	}
	return element(v.data, i*v.stride[0])
}

// Mirror allocates a View in host memory with the same extents and layout. It copies no elements.
func (v View1[T]) Mirror() View1[T] { return View1[T]{v.mirror()} }

// MirrorView is v itself if the host can reach it, and otherwise a new [View1.Mirror].
func (v View1[T]) MirrorView() View1[T] { return v }

// View2 is a View of two dimensions. The zero View2 has no elements.
type View2[T Number] struct{ view[T, [2]int] }

// NewView2 allocates a View of zeros. Its options are a [Layout] and a [MemorySpace], in any order.
func NewView2[T Number](label string, n0, n1 int, options ...Option) View2[T] {
	return View2[T]{allocate[T](label, [2]int{n0, n1}, layoutOf(options))}
}

// At reads an element. It panics if an index is out of range.
func (v View2[T]) At(i, j int) T { return *v.address(i, j) }

// Set writes an element. It panics if an index is out of range.
func (v View2[T]) Set(i, j int, value T) { *v.address(i, j) = value }

func (v *View2[T]) address(i, j int) *T {
	if uint(i) >= uint(v.extent[0]) || uint(j) >= uint(v.extent[1]) {
		panic(core.IndexError{View: v.memory, Index: core.Index{i, j}})
	}
	return element(v.data, i*v.stride[0]+j*v.stride[1])
}

// Mirror allocates a View in host memory with the same extents and layout. It copies no elements.
func (v View2[T]) Mirror() View2[T] { return View2[T]{v.mirror()} }

// MirrorView is v itself if the host can reach it, and otherwise a new [View2.Mirror].
func (v View2[T]) MirrorView() View2[T] { return v }

// View3 is a View of three dimensions. The zero View3 has no elements.
type View3[T Number] struct{ view[T, [3]int] }

// NewView3 allocates a View of zeros. Its options are a [Layout] and a [MemorySpace], in any order.
func NewView3[T Number](label string, n0, n1, n2 int, options ...Option) View3[T] {
	return View3[T]{allocate[T](label, [3]int{n0, n1, n2}, layoutOf(options))}
}

// At reads an element. It panics if an index is out of range.
func (v View3[T]) At(i, j, k int) T { return *v.address(i, j, k) }

// Set writes an element. It panics if an index is out of range.
func (v View3[T]) Set(i, j, k int, value T) { *v.address(i, j, k) = value }

func (v *View3[T]) address(i, j, k int) *T {
	if uint(i) >= uint(v.extent[0]) || uint(j) >= uint(v.extent[1]) || uint(k) >= uint(v.extent[2]) {
		panic(core.IndexError{View: v.memory, Index: core.Index{i, j, k}})
	}
	return element(v.data, i*v.stride[0]+j*v.stride[1]+k*v.stride[2])
}

// Mirror allocates a View in host memory with the same extents and layout. It copies no elements.
func (v View3[T]) Mirror() View3[T] { return View3[T]{v.mirror()} }

// MirrorView is v itself if the host can reach it, and otherwise a new [View3.Mirror].
func (v View3[T]) MirrorView() View3[T] { return v }
