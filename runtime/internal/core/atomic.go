package core

import (
	"bytes"
	"sync"
	"sync/atomic"
	"unsafe"
)

// narrow guards the numbers that are too small for Go's atomic operations.
var narrow sync.Mutex

// AtomicLoad copies the number of so many bytes at address to result.
func AtomicLoad(address, result unsafe.Pointer, size int) {
	switch size {
	case 8:
		*(*uint64)(result) = atomic.LoadUint64((*uint64)(address))
	case 4:
		*(*uint32)(result) = atomic.LoadUint32((*uint32)(address))
	default:
		narrow.Lock()
		defer narrow.Unlock()
		copy(unsafe.Slice((*byte)(result), size), unsafe.Slice((*byte)(address), size))
	}
}

// CompareAndSwap stores desired at address, if what is there has the bits of expected.
func CompareAndSwap(address, expected, desired unsafe.Pointer, size int) bool {
	switch size {
	case 8:
		return atomic.CompareAndSwapUint64((*uint64)(address), *(*uint64)(expected), *(*uint64)(desired))
	case 4:
		return atomic.CompareAndSwapUint32((*uint32)(address), *(*uint32)(expected), *(*uint32)(desired))
	}
	narrow.Lock()
	defer narrow.Unlock()
	current := unsafe.Slice((*byte)(address), size)
	same := bytes.Equal(current, unsafe.Slice((*byte)(expected), size))
	if same {
		copy(current, unsafe.Slice((*byte)(desired), size))
	}
	return same
}
