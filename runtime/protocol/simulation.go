package protocol

// SimulatorOptions shape the simulated GPU.
type SimulatorOptions struct {
	// WarpLanes is 32 or 64. If it is 0, warps have 32 lanes.
	WarpLanes int `json:"warpLanes,omitempty"`
	// BalloonBytes is device memory that something else holds.
	BalloonBytes int64 `json:"balloonBytes,omitempty"`
}

// The units of the simulated GPU.
const (
	// SimulatedMemoryBytes is its memory, unless Job.DeviceMemoryLimit is less.
	SimulatedMemoryBytes = 1 << 30
	SectorBytes          = 32
	CacheLineBytes       = 64
	ManagedPageBytes     = 4 << 10
)

// Simulation is the report of the simulated GPU.
type Simulation struct {
	WarpLanes int `json:"warpLanes"`
	// Findings are also the first of the Result's Diagnostics, in this order.
	Findings []Finding `json:"findings,omitempty"`
	// Advice is about speed, and is never a failure.
	Advice  []Finding      `json:"advice,omitempty"`
	Kernels []KernelCounts `json:"kernels,omitempty"`

	// BytesToDevice and BytesToHost are what copies moved between the host's memory and the device's.
	BytesToDevice int64 `json:"bytesToDevice,omitempty"`
	BytesToHost   int64 `json:"bytesToHost,omitempty"`
	// PagesMigrated counts the moves of managed pages between host and device, evictions included.
	PagesMigrated int64 `json:"pagesMigrated,omitempty"`
	PagesEvicted  int64 `json:"pagesEvicted,omitempty"`

	// Timed says that the program read a timer, whose figures are those of the interpreter.
	Timed bool `json:"timed,omitempty"`
	// Gaps say what was left unchecked or uncounted.
	Gaps []string `json:"gaps,omitempty"`
}

// KernelCounts adds up the launches that have one label, place and kind of policy.
type KernelCounts struct {
	Label    string     `json:"label"`
	Position Position   `json:"position"`
	Policy   PolicyKind `json:"policy"`
	Launches int        `json:"launches"`
	// Iterations counts teams, for a TeamPolicy. TeamSize and VectorLength are those of the first launch.
	Iterations   int64        `json:"iterations"`
	TeamSize     int          `json:"teamSize,omitempty"`
	VectorLength int          `json:"vectorLength,omitempty"`
	Views        []ViewCounts `json:"views,omitempty"`
}

// PolicyKind is the kind of a launch's policy.
type PolicyKind string

// The kinds of policy.
const (
	RangePolicy   PolicyKind = "range"
	MDRangePolicy PolicyKind = "mdrange"
	TeamPolicy    PolicyKind = "team"
)

// ViewCounts is what a kernel did with one allocation, its subviews included.
type ViewCounts struct {
	Label string `json:"label"`
	// Shape gives the extents and the layout, such as "64 x 32, LayoutLeft".
	Shape string `json:"shape"`
	// Memory is a memory space, or a level of scratch.
	Memory string `json:"memory"`

	Reads   int64 `json:"reads,omitempty"`
	Writes  int64 `json:"writes,omitempty"`
	Atomics int64 `json:"atomics,omitempty"`

	// Loads, Stores and Updates, which are atomic, went to global memory.
	Loads   Traffic `json:"loads,omitzero"`
	Stores  Traffic `json:"stores,omitzero"`
	Updates Traffic `json:"updates,omitzero"`
	// BankRequests went to level-0 scratch, and BankConflicts are the extra passes that they took.
	BankRequests  int64 `json:"bankRequests,omitempty"`
	BankConflicts int64 `json:"bankConflicts,omitempty"`
	// Collisions counts the lanes whose atomic update waited for another lane's, on the same element.
	Collisions int64 `json:"collisions,omitempty"`
	// Hottest is the most atomic updates that one launch made to one element.
	Hottest       int64 `json:"hottest,omitempty"`
	PagesMigrated int64 `json:"pagesMigrated,omitempty"`

	// CacheLines are those that one CPU thread would move on to, and BytesUsed what it would want from them.
	CacheLines int64 `json:"cacheLines,omitempty"`
	BytesUsed  int64 `json:"bytesUsed,omitempty"`

	Pattern *AccessPattern `json:"pattern,omitempty"`
}

// Traffic counts warp requests, the sectors that they took, and the fewest that could hold their bytes.
type Traffic struct {
	Requests int64 `json:"requests"`
	Sectors  int64 `json:"sectors"`
	Fewest   int64 `json:"fewest"`
}

// Plus is the sum of two Traffics.
func (t Traffic) Plus(u Traffic) Traffic {
	return Traffic{t.Requests + u.Requests, t.Sectors + u.Sectors, t.Fewest + u.Fewest}
}

// Traffic is all that went to global memory.
func (v ViewCounts) Traffic() Traffic { return v.Loads.Plus(v.Stores).Plus(v.Updates) }

// AccessPattern is the first few requests that one place in a kernel made to a View.
type AccessPattern struct {
	Position     Position `json:"position"`
	Extents      []int    `json:"extents"`
	Strides      []int    `json:"strides"`
	ElementBytes int      `json:"elementBytes"`
	// InLoop says that the place is in an ordinary loop, so that a CPU thread would follow one lane, and not go from lane to lane.
	InLoop bool `json:"inLoop,omitempty"`
	// Requests has, for each lane of each request, its element's place in memory, or -1 if the lane was idle.
	Requests [][]int `json:"requests"`
}
