package protocol

// EventKind says what an Event describes.
type EventKind string

// The kinds of event.
const (
	Allocate EventKind = "allocate"
	Free     EventKind = "free"
	// Adopt is an unmanaged View, laid over as many elements of a slice as its Iterations.
	Adopt          EventKind = "adopt"
	DeepCopy       EventKind = "deep-copy"
	ParallelFor    EventKind = "parallel-for"
	ParallelReduce EventKind = "parallel-reduce"
	ParallelScan   EventKind = "parallel-scan"
	Fence          EventKind = "fence"
	PushRegion     EventKind = "push-region"
	PopRegion      EventKind = "pop-region"
	// HostCode carries the Accesses made outside kernels since the previous Event or Record.
	HostCode EventKind = "host-code"
	// Found says that the simulated GPU has made a new finding, whose kind is the Label.
	Found EventKind = "finding"
)

// Event is something that the runtime did. A launch is reported when it has ended.
type Event struct {
	Kind  EventKind `json:"kind"`
	Label string    `json:"label,omitempty"` // of the View, the kernel or the region
	// View numbers the allocation (a copy's destination), since labels may repeat.
	View       int `json:"view,omitempty"`
	SourceView int `json:"sourceView,omitempty"`
	// Memory names that allocation's memory space, and SourceMemory the source's.
	Memory       string   `json:"memory,omitempty"`
	SourceMemory string   `json:"sourceMemory,omitempty"`
	Bytes        int64    `json:"bytes,omitempty"`
	Iterations   int      `json:"iterations,omitempty"`
	Accesses     []Access `json:"accesses,omitempty"`
	// Instance is the execution-space instance of a launch, a copy or a fence: 0 is the default one, and -1 all of them.
	Instance int `json:"instance,omitempty"`

	// The simulated GPU sets these for a launch. Scratch has no Accesses.
	Policy        PolicyKind `json:"policy,omitempty"`
	TeamSize      int        `json:"teamSize,omitempty"`
	VectorLength  int        `json:"vectorLength,omitempty"`
	ScratchReads  int64      `json:"scratchReads,omitempty"`
	ScratchWrites int64      `json:"scratchWrites,omitempty"`
	// Overlaps says that another instance had work pending when the launch was made.
	Overlaps bool `json:"overlaps,omitempty"`
}

// Access counts the element reads and writes of one allocation.
type Access struct {
	View   int   `json:"view"`
	Reads  int64 `json:"reads,omitempty"`
	Writes int64 `json:"writes,omitempty"`
	// Atomics are the program's own atomic operations, and Scatters its updates through a ScatterView.
	Atomics  int64 `json:"atomics,omitempty"`
	Scatters int64 `json:"scatters,omitempty"`
	// Requests and Sectors are those of a launch's warps.
	Requests int64 `json:"requests,omitempty"`
	Sectors  int64 `json:"sectors,omitempty"`

	// PeakReads is the most reads and atomic operations by any one iteration, or team, of a launch. A run on one element is one.
	PeakReads int64 `json:"peakReads,omitempty"`
}
