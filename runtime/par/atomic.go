package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// AtomicLoad reads an element that other iterations may be changing. Get the element with a View's Element method.
func AtomicLoad[T Real](element View0[T]) (value T) {
	core.AtomicLoad(unsafe.Pointer(element.address()), unsafe.Pointer(&value), sizeOf[T]())
	return value
}

// compareAndSwap compares bits, so that it works for NaN and tells -0 from 0.
func compareAndSwap[T Real](element View0[T], expected, desired T) bool {
	return core.CompareAndSwap(unsafe.Pointer(element.address()), unsafe.Pointer(&expected), unsafe.Pointer(&desired), sizeOf[T]())
}

// AtomicUpdate replaces an element by change of it, as one step, and returns the old value. Change may be called more than once.
func AtomicUpdate[T Real](element View0[T], change func(old T) T) T {
	for {
		if old := AtomicLoad(element); compareAndSwap(element, old, change(old)) {
			return old
		}
	}
}

// AtomicStore writes an element.
func AtomicStore[T Real](element View0[T], value T) { AtomicExchange(element, value) }

// AtomicExchange writes an element and returns the old value.
func AtomicExchange[T Real](element View0[T], value T) T {
	return AtomicUpdate(element, func(T) T { return value })
}

// AtomicCompareExchange writes desired if the element equals expected. Either way it returns the old value.
func AtomicCompareExchange[T Real](element View0[T], expected, desired T) T {
	return replaceIf(element, desired, func(old T) bool { return old == expected })
}

// replaceIf writes nothing unless it must, which keeps a cache line shared.
func replaceIf[T Real](element View0[T], value T, should func(old T) bool) T {
	for {
		if old := AtomicLoad(element); !should(old) || compareAndSwap(element, old, value) {
			return old
		}
	}
}

// AtomicAdd adds to an element and returns the old value. On a GPU, unlike the other atomic
// operations, it does not show the caller's earlier writes to whoever sees its result.
func AtomicAdd[T Real](element View0[T], x T) T {
	return AtomicUpdate(element, func(old T) T { return old + x })
}

// AtomicSub subtracts from an element and returns the old value.
func AtomicSub[T Real](element View0[T], x T) T { return AtomicAdd(element, -x) }

// AtomicMul multiplies an element and returns the old value.
func AtomicMul[T Real](element View0[T], x T) T {
	return AtomicUpdate(element, func(old T) T { return old * x })
}

// AtomicDiv divides an element and returns the old value.
func AtomicDiv[T Real](element View0[T], x T) T {
	return AtomicUpdate(element, func(old T) T { return old / x })
}

// AtomicMod replaces an element by its remainder after division by x, and returns the old value.
func AtomicMod[T Integer](element View0[T], x T) T {
	return AtomicUpdate(element, func(old T) T { return old % x })
}

// AtomicMin lowers an element to x, if that is less, and returns the old value.
func AtomicMin[T Real](element View0[T], x T) T {
	return replaceIf(element, x, func(old T) bool { return x < old })
}

// AtomicMax raises an element to x, if that is more, and returns the old value.
func AtomicMax[T Real](element View0[T], x T) T {
	return replaceIf(element, x, func(old T) bool { return x > old })
}

// AtomicAnd keeps only the element's bits that x has too, and returns the old value.
func AtomicAnd[T Integer](element View0[T], x T) T {
	return AtomicUpdate(element, func(old T) T { return old & x })
}

// AtomicOr sets the element's bits that x has, and returns the old value.
func AtomicOr[T Integer](element View0[T], x T) T {
	return AtomicUpdate(element, func(old T) T { return old | x })
}

// AtomicXor flips the element's bits that x has, and returns the old value.
func AtomicXor[T Integer](element View0[T], x T) T {
	return AtomicUpdate(element, func(old T) T { return old ^ x })
}
