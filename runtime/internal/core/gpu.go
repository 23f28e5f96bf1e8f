package core

import (
	"fmt"
	"unsafe"

	"stride/runtime/protocol"
)

// EveryInstance stands for all the execution-space instances.
const EveryInstance = -1

// GPU is a device, real or simulated, that runs the kernels and has memory of its own.
type GPU interface {
	Shape() Shape
	// Allocate makes memory in any space but the host's.
	Allocate(memory *Allocation, bytes int64, zeroed bool) (unsafe.Pointer, error)
	Free(space MemorySpace, data unsafe.Pointer, bytes int64)
	// Copy and Fill take Views in any space, which have been checked and have elements.
	// Fill, and a Copy for EveryInstance, wait for all work, their own too.
	Copy(dst, src Handle, instance int)
	Fill(dst Handle, value unsafe.Pointer)
	// Wait is the program's fence.
	Wait(instance int)

	// Drain waits for all work, and Peek reads device memory, for Stride's own ends. Neither counts as the program's doing.
	Drain()
	Peek(to, from unsafe.Pointer, bytes int)
}

// Shape is how many threads a GPU has, and how they are grouped.
type Shape struct {
	Multiprocessors, ThreadsEach, WarpLanes int
}

func executor() processor {
	if config.GPU != nil {
		return gpu
	}
	return cpu
}

// Drain waits until no kernel or copy is running. Tools hear nothing of it.
func Drain() {
	if config.GPU != nil {
		config.GPU.Drain()
	}
}

// Peek copies bytes out of the device's memory, to be shown.
func Peek(to, from unsafe.Pointer, bytes int) { config.GPU.Peek(to, from, bytes) }

// Halt is a panic that ends the job, and that no program can recover from.
type Halt struct {
	Verdict protocol.Verdict
	Message string
}

// SpaceError is the panic of an access to a View's element by a processor that cannot reach it.
type SpaceError struct{ View *Allocation }

func (e SpaceError) Error() string {
	if e.View.space == Host {
		return fmt.Sprintf("%v is in HostSpace, which a kernel on a GPU cannot reach; DeepCopy it to a View in the default space, and use that", e.View)
	}
	return fmt.Sprintf("%v is in %v, which host code cannot reach; make a mirror with MirrorView, and DeepCopy to it first", e.View, e.View.space)
}
