package core

import "unsafe"

// Hardware is a GPU that is not simulated.
type Hardware interface {
	GPU
	// Receive waits for the value that the last launch posts.
	Receive(to unsafe.Pointer, bytes int)
	LaunchNative(*NativeLaunch)
}

// Receive waits for the result of a reduction or a scan on a real GPU.
func Receive(to unsafe.Pointer, bytes uintptr) { config.GPU.(Hardware).Receive(to, int(bytes)) }

// NativeLaunch is a launch of a hand-written kernel.
type NativeLaunch struct {
	Source, Name          string
	Blocks, Threads       [3]int
	SharedBytes, Instance int
	Arguments             []NativeArgument
}

// NativeArgument is a number or, if it has a View, the zero of that View's elements.
type NativeArgument struct {
	Value any
	View  Handle
}

// LaunchNative starts a hand-written kernel.
func LaunchNative(launch *NativeLaunch) {
	hardware, ok := config.GPU.(Hardware)
	if !ok {
		Fail("kernel %q is written by hand for a GPU, so it needs the space cuda or hip, and this run's is %s", launch.Name, Space())
	}
	hardware.LaunchNative(launch)
}
