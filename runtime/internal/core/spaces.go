package core

import "fmt"

// MemorySpace is where a View's elements are.
type MemorySpace int

// The memory spaces. Default stands for that of the run's kernels.
const (
	Host MemorySpace = iota
	Device
	Shared
	Pinned
	Default
)

func (s MemorySpace) String() string {
	return nameOf(int(s), "MemorySpace", "HostSpace", "DeviceSpace", "SharedSpace", "PinnedSpace", "the default space")
}

func (s MemorySpace) defaultLayout() Layout {
	if s == Device || s == Shared {
		return Left
	}
	return Right
}

// A processor is what runs code.
type processor int

const (
	cpu processor = iota
	gpu
)

// resolve gives the space that a View really gets when p runs the kernels. With no GPU, all memory is the host's.
func (p processor) resolve(s MemorySpace) MemorySpace {
	switch {
	case p == cpu:
		return Host
	case s == Default:
		return Device
	}
	return s
}

func (p processor) reaches(s MemorySpace) bool {
	return s == Shared || s == Pinned || (s == Host) == (p == cpu)
}

// DefaultLayout is the layout of a View that is made in a space, and given none.
func DefaultLayout(s MemorySpace) Layout { return chosenLayout(executor().resolve(s).defaultLayout()) }

// HostReaches reports whether host code may use the elements of Views in a space.
func HostReaches(s MemorySpace) bool { return cpu.reaches(executor().resolve(s)) }

// KernelsReach reports whether the run's kernels may use the elements of Views in a space.
func KernelsReach(s MemorySpace) bool { return executor().reaches(executor().resolve(s)) }

// mirrorAliases reports whether a View in source serves as its own mirror. A space that was asked for by name must be the very same.
func mirrorAliases(source, target MemorySpace, named bool) bool {
	return source == target || !named && cpu.reaches(source)
}

// copyRule says why a copy is not possible. Either one processor reaches both sides, or the bytes can be moved as they are.
func copyRule(dst, src MemorySpace, sameBytes bool) error {
	if sameBytes || cpu.reaches(dst) && cpu.reaches(src) || gpu.reaches(dst) && gpu.reaches(src) {
		return nil
	}
	return fmt.Errorf("no processor reaches both %v and %v, so the Views must be contiguous, with one type and layout; "+
		"first copy one to a new View in its own space, or to a mirror of the other", src, dst)
}
