package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// DeepCopy copies every element of src to dst, and returns when that and all earlier work are done.
// It panics unless their extents are equal. If no processor reaches both, they must be contiguous and have one layout.
func DeepCopy[T any, I Index](dst WritableView[T, I], src AnyView[T, I]) {
	DeepCopyOn(Instance{everyInstance}, dst, src)
}

// DeepCopyOn is DeepCopy in the order of one instance. It may return before the copy is done.
func DeepCopyOn[T any, I Index](instance Instance, dst WritableView[T, I], src AnyView[T, I]) {
	to, from := dst.writable(), src.readable()
	core.Copy(to.handle(), from.handle(), instance.id)
}

// ConvertCopy is DeepCopy between Views of different types. One processor must reach both.
func ConvertCopy[To, From Real, I Index](dst WritableView[To, I], src AnyView[From, I]) {
	to, from := dst.writable(), src.readable()
	if same, ok := any(from).(view[To, I]); ok { // only then can they overlap
		core.Copy(to.handle(), same.handle(), everyInstance)
		return
	}
	core.CheckCopy("par.ConvertCopy", to.handle(), from.handle(), false)
	if onGPU {
		Fence()
	}
	byKernel := to.Space().AccessibleFromKernels() && from.Space().AccessibleFromKernels()
	forWhereReached(byKernel, "par.ConvertCopy", to.Size(), func(k int) { to.nth(k).Set(To(from.nth(k).At())) })
	Fence()
}

// forWhereReached is For, or a loop on the host for Views that kernels cannot reach.
func forWhereReached(byKernel bool, label string, count int, body func(k int)) {
	if byKernel {
		For(label, count, body)
		return
	}
	Fence()
	for k := range count {
		body(k)
	}
}

// Fill sets every element of a View to value.
func Fill[T any, I Index](v WritableView[T, I], value T) {
	to := v.writable()
	core.Fill(to.handle(), unsafe.Pointer(&value))
}

func (v view[T, I]) mirror(always, copied bool, spaces []MemorySpace) view[T, I] {
	mirror := v
	if core.Mirror(mirror.handle(), always, *(*[]core.MemorySpace)(unsafe.Pointer(&spaces))) && copied {
		core.Copy(mirror.handle(), v.handle(), everyInstance)
	}
	return mirror
}

func (v *view[T, I]) reshape(keep bool, extents ...int) {
	if holdsPointers[T]() {
		allocate[T](v.Label(), v.extent, nil) // which refuses, and says why
	}
	core.Reshape(v.handle(), extents, keep)
}
