package core

import (
	"syscall"
	"time"
	"unsafe"
)

// cpuMask has a bit for each CPU, as sched_setaffinity(2) takes it.
type cpuMask [128]uint64

// affinityCall gets or sets the CPUs of the calling thread.
func affinityCall(call uintptr, mask *cpuMask) error {
	if _, _, errno := syscall.RawSyscall(call, 0, unsafe.Sizeof(*mask), uintptr(unsafe.Pointer(mask))); errno != 0 {
		return errno
	}
	return nil
}

// bindThread keeps the calling thread to some CPUs, and returns a function that undoes that.
func bindThread(cpus []int) (undo func(), err error) {
	var before, wanted cpuMask
	for _, cpu := range cpus {
		if cpu >= 0 && cpu < 64*len(wanted) {
			wanted[cpu/64] |= 1 << (cpu % 64)
		}
	}
	if err := affinityCall(syscall.SYS_SCHED_GETAFFINITY, &before); err != nil {
		return nil, err
	}
	// Undoing fails only if those CPUs have since been taken from the process.
	return func() { _ = affinityCall(syscall.SYS_SCHED_SETAFFINITY, &before) }, affinityCall(syscall.SYS_SCHED_SETAFFINITY, &wanted)
}

// CPUSeconds is the processor time that all of this process's threads have used.
func CPUSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
