package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// Native is CUDA or HIP C++ source that holds hand-written kernels. They run only on the spaces cuda and hip.
//
// A kernel is a __global__ function. It takes a View of rank 2 as a View2<double>, say, which has
// operator()(i, j), extent(d), stride(d), size() and data. Nothing checks its indices.
type Native string

// Grid is the threads that run a hand-written kernel.
type Grid struct {
	// Blocks and Threads are gridDim and blockDim. A 0 after the first number stands for 1.
	Blocks, Threads [3]int
	// SharedBytes is the size of each block's extern __shared__ array.
	SharedBytes int
	Instance    Instance
}

// Launch starts the kernel of that name, and may return before it has ended. The arguments are numbers, booleans
// and Views of those. The kernel's parameters must have exactly their types: long for an int, and int for an int32.
func (n Native) Launch(name string, grid Grid, arguments ...any) {
	launch := core.NativeLaunch{
		Source: string(n), Name: name, Blocks: grid.Blocks, Threads: grid.Threads, SharedBytes: grid.SharedBytes, Instance: grid.Instance.id,
	}
	for _, argument := range arguments {
		if v, isView := argument.(interface{ nativeArgument() core.NativeArgument }); isView {
			launch.Arguments = append(launch.Arguments, v.nativeArgument())
		} else {
			launch.Arguments = append(launch.Arguments, core.NativeArgument{Value: argument})
		}
	}
	core.LaunchNative(&launch)
}

func (v view[T, I]) nativeArgument() core.NativeArgument {
	var zero T
	return core.NativeArgument{Value: zero, View: core.Handle{View: unsafe.Pointer(&v), Rank: len(v.extent), ElementSize: sizeOf[T]()}}
}
