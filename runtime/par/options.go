package par

import "stride/runtime/internal/core"

// Option is a property of a new View: a [Layout], a [MemorySpace], [Strides], [FixedExtents] or [WithoutInitializing].
type Option interface{ apply(*core.Properties) }

func propertiesOf(options []Option, holdsPointers bool) core.Properties {
	properties := core.Properties{HoldsPointers: holdsPointers}
	for _, option := range options {
		option.apply(&properties)
	}
	return properties
}

// Layout is the order of a View's elements in memory.
type Layout int

const (
	// LayoutRight puts neighbours along the last dimension side by side, as C does. It is the default on a CPU.
	LayoutRight = Layout(core.Right)
	// LayoutLeft puts neighbours along the first dimension side by side, as Fortran does. It is the default on a GPU.
	LayoutLeft = Layout(core.Left)
	// LayoutStride is any other order. It is that of many subviews, and of a View made with [Strides].
	LayoutStride = Layout(core.Strided)
)

func (l Layout) apply(p *core.Properties) { p.Layouts = append(p.Layouts, core.Layout(l)) }

func (l Layout) String() string { return core.Layout(l).String() }

// MemorySpace is where a View's elements live. A View with none lives where the run's kernels do.
// Where there is no GPU, every space is HostSpace.
type MemorySpace int

const (
	// HostSpace is the CPU's memory, which a GPU cannot reach.
	HostSpace = MemorySpace(core.Host)
	// DeviceSpace is the GPU's memory, which host code cannot reach.
	DeviceSpace = MemorySpace(core.Device)
	// SharedSpace is managed memory, whose pages move to whichever processor uses them.
	SharedSpace = MemorySpace(core.Shared)
	// PinnedSpace stays in the CPU's memory, where a GPU can reach it slowly.
	PinnedSpace = MemorySpace(core.Pinned)
)

func (s MemorySpace) apply(p *core.Properties) { p.Spaces = append(p.Spaces, core.MemorySpace(s)) }

func (s MemorySpace) String() string { return core.MemorySpace(s).String() }

// AccessibleFromHost reports whether host code may use the elements of Views in s.
func (s MemorySpace) AccessibleFromHost() bool { return core.HostReaches(core.MemorySpace(s)) }

// AccessibleFromKernels reports whether this run's kernels may use the elements of Views in s.
func (s MemorySpace) AccessibleFromKernels() bool { return core.KernelsReach(core.MemorySpace(s)) }

type strides []int

// Strides gives a View LayoutStride, with these distances, in elements, between neighbours along each dimension.
func Strides(distances ...int) Option { return strides(distances) }

func (s strides) apply(p *core.Properties) {
	LayoutStride.apply(p)
	p.Strides = s
}

type fixedExtents int

// FixedExtents marks a View's last so many extents as constants, as the 3 is in Kokkos's double*[3].
// A hot kernel is compiled for those up to 255, and Resize cannot change them.
func FixedExtents(count int) Option { return fixedExtents(count) }

func (f fixedExtents) apply(p *core.Properties) { p.Fixed = int(f) }

// Initialization says whether a new View's elements are set.
type Initialization bool

// WithoutInitializing saves zeroing a View whose elements will all be written before they are read.
const WithoutInitializing Initialization = false

func (i Initialization) apply(p *core.Properties) { p.Uninitialised = !bool(i) }
