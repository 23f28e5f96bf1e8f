package par

// Option is a property of a new View: a [Layout] or a [MemorySpace].
type Option interface{ isOption() }

// Layout is the order of a View's elements in memory.
type Layout int

const (
	// LayoutRight puts neighbours along the last dimension side by side, as C does. It is the default on a CPU.
	LayoutRight Layout = iota
	// LayoutLeft puts neighbours along the first dimension side by side, as Fortran does.
	LayoutLeft
)

func (Layout) isOption() {}

func (l Layout) String() string {
	if l == LayoutLeft {
		return "LayoutLeft"
	}
	return "LayoutRight"
}

// MemorySpace is where a View's elements live. A View with none lives where the run's kernels do.
type MemorySpace int

// HostSpace is the CPU's memory.
const HostSpace MemorySpace = 0

func (MemorySpace) isOption() {}

func (MemorySpace) String() string { return "HostSpace" }

func layoutOf(options []Option) Layout {
	layout, chosen := LayoutRight, false
	for _, option := range options {
		if given, ok := option.(Layout); ok {
			if chosen && given != layout {
				panic("a View has one layout, but both LayoutLeft and LayoutRight were given")
			}
			layout, chosen = given, true
		}
	}
	return layout
}
