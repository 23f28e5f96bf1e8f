package protocol

// Space is where kernels run.
type Space string

// The execution spaces.
const (
	Serial  Space = "serial"
	Threads Space = "threads"
	Sim     Space = "sim"
	CUDA    Space = "cuda"
	HIP     Space = "hip"
)

// Spaces lists the execution spaces, the default first.
func Spaces() []Space { return append(CPUSpaces(), Sim, CUDA, HIP) }

// CPUSpaces lists the spaces whose kernels share the host's memory. One runner can serve them by turns.
func CPUSpaces() []Space { return []Space{Threads, Serial} }

// Family is a set of spaces that share a back end of par. A runner keeps to one.
type Family string

// The families. Each has the files of par whose names end in it.
const (
	CPUFamily Family = "cpu"
	SimFamily Family = "sim"
	GPUFamily Family = "gpu"
)

// Family is the one that s belongs to.
func (s Space) Family() Family {
	switch {
	case s == Sim:
		return SimFamily
	case s.NeedsGPU():
		return GPUFamily
	}
	return CPUFamily
}

// NeedsGPU reports whether s runs on a real GPU.
func (s Space) NeedsGPU() bool { return s == CUDA || s == HIP }

// Device describes a GPU.
type Device struct {
	Name string `json:"name"`
	// Architecture is what kernels are compiled for, such as sm_90 or gfx942.
	Architecture string `json:"architecture"`
	// Driver and Compiler are names with versions, and Flags the compiler's options.
	Driver   string   `json:"driver"`
	Compiler string   `json:"compiler"`
	Flags    []string `json:"flags"`

	Multiprocessors int   `json:"multiprocessors"`
	WarpLanes       int   `json:"warpLanes"`
	MemoryBytes     int64 `json:"memoryBytes"`
	FreeBytes       int64 `json:"freeBytes"`

	// Lost says that a kernel has faulted or will not end, so that the runner must.
	Lost bool `json:"lost,omitempty"`
}
