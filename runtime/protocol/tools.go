package protocol

// Tool is an observer that can be attached to a job with no change to its source.
type Tool string

// The tools. Each but EventLog fills one field of Measurements.
const (
	MemoryHighWater Tool = "memory-hwm"
	MemoryTimeline  Tool = "memory-timeline"
	Timer           Tool = "timer"
	CopyLog         Tool = "copies"
	Trace           Tool = "trace"
	// EventLog sends an Event report for each allocation, copy and launch.
	EventLog Tool = "events"
)

// Tools lists those that a user may ask for.
func Tools() []Tool { return []Tool{MemoryHighWater, MemoryTimeline, Timer, CopyLog, Trace} }

// Title says in a few words what t reports.
func (t Tool) Title() string {
	return map[Tool]string{
		MemoryHighWater: "Memory peak", MemoryTimeline: "Memory timeline", Timer: "Kernel and region timer",
		CopyLog: "Log of copies", Trace: "Trace for Perfetto",
	}[t]
}

// MaxThreads bounds the concurrency of the threads space.
const MaxThreads = 1024

// Conditions are the part of a Job that an experiment varies.
type Conditions struct {
	// Threads is the concurrency of the threads space. If it is 0, the number of cores is.
	Threads int `json:"threads,omitempty"`
	// Affinity has the CPUs on which each thread may run. If it is empty, threads are not bound.
	Affinity [][]int `json:"affinity,omitempty"`
	// DefaultLayout is "left" or "right", for the Views that name none. If it is empty, their space chooses.
	DefaultLayout string `json:"defaultLayout,omitempty"`
	// BenchmarkSeconds is how long par.Benchmark keeps timing. If it is 0, it goes on until its figure is steady.
	BenchmarkSeconds float64 `json:"benchmarkSeconds,omitempty"`
	// PatienceSeconds is how long the memory tools may spend looking for dead Views. If it is 0, that is one second.
	PatienceSeconds float64 `json:"patienceSeconds,omitempty"`
	// GPUBalloonBytes is plain memory of a real GPU that is held, unused, during the job.
	GPUBalloonBytes int64 `json:"gpuBalloonBytes,omitempty"`
}

// Measurements are the part of a Result that tools fill. Times count from the job's
// beginning, and leave out compiling and the search for dead Views.
type Measurements struct {
	Memory   *MemoryPeak `json:"memory,omitempty"`
	Timeline *Timeline   `json:"timeline,omitempty"`
	Timings  *Timings    `json:"timings,omitempty"`
	Copies   *Spans      `json:"copies,omitempty"`
	Trace    *Spans      `json:"trace,omitempty"`

	// Benchmarks come from par.Benchmark, which needs no tool.
	Benchmarks []Benchmark `json:"benchmarks,omitempty"`
	// Execution is set if anything was timed.
	Execution *Execution `json:"execution,omitempty"`
}

// Execution is how a timed job ran.
type Execution struct {
	Threads int `json:"threads"`
	// Interpreted says that the times tell nothing of the hardware.
	Interpreted bool `json:"interpreted,omitempty"`
	// CPUSeconds is what the runner has used since it started.
	CPUSeconds float64 `json:"cpuSeconds"`
	// LayoutApplied says that Conditions.DefaultLayout decided the layout of a View of rank 2 or more.
	LayoutApplied bool `json:"layoutApplied,omitempty"`
}

// Benchmark is the outcome of one par.Benchmark. All but Calls is for one call of its body.
type Benchmark struct {
	Label      string  `json:"label"`
	Calls      int     `json:"calls"`
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpuSeconds"`
	Bytes      int64   `json:"bytes,omitempty"`
	Flops      int64   `json:"flops,omitempty"`
}

// MemoryPeak is the report of the MemoryHighWater tool.
type MemoryPeak struct {
	// ResidentKB is the runner's peak resident memory during the job, as Kokkos Tools reports it.
	ResidentKB int64 `json:"residentKB"`
	// ViewBytes is the largest total size of the Views that were alive together, in all spaces.
	ViewBytes int64       `json:"viewBytes"`
	Spaces    []SpacePeak `json:"spaces,omitempty"`
}

// SpacePeak is the most that one memory space held.
type SpacePeak struct {
	Space string `json:"space"`
	// Bytes was certainly held. AtMost is more only if the tool ran out of patience, and so may count dead Views.
	Bytes  int64 `json:"bytes"`
	AtMost int64 `json:"atMost"`
	// Views were alive at the peak, the largest first. The smallest of very many are left out.
	Views []LiveViews `json:"views,omitempty"`
}

// LiveViews are Views with one label that one line made.
type LiveViews struct {
	Label string   `json:"label"`
	Made  Position `json:"made,omitzero"`
	Count int      `json:"count"`
	Bytes int64    `json:"bytes"` // of them all
}

// Timeline is the size of each memory space's Views over time.
type Timeline struct {
	Steps   []MemoryStep `json:"steps,omitempty"`
	Seconds float64      `json:"seconds"`
	// Thinned says that of steps close in time, only the highest and the last were kept.
	Thinned bool `json:"thinned,omitempty"`
}

// MemoryStep is a View's allocation, or the moment at which it was found dead.
type MemoryStep struct {
	Seconds float64 `json:"seconds"`
	Space   string  `json:"space"`
	Label   string  `json:"label,omitempty"`
	Change  int64   `json:"change"`
	Total   int64   `json:"total"`
}

// Timings is the report of the Timer tool.
type Timings struct {
	Seconds float64  `json:"seconds"`
	Entries []Timing `json:"entries,omitempty"`
}

// Timing sums the launches, copies or regions that have one label and lie in the same regions.
type Timing struct {
	Kind  EventKind `json:"kind"`
	Label string    `json:"label"`
	// Within is the index of the enclosing region's entry, which is lower, or -1.
	Within int `json:"within"`
	// Place is the first call's.
	Place   Position `json:"place,omitzero"`
	Calls   int      `json:"calls"`
	Seconds float64  `json:"seconds"`
	First   float64  `json:"first"`
	Least   float64  `json:"least"`
	Most    float64  `json:"most"`
}

// Spans are the first so many of a job's launches, copies and regions, in the order in which they ended.
type Spans struct {
	Spans   []Span `json:"spans,omitempty"`
	Omitted int    `json:"omitted,omitempty"`
	// Routes sum all copies, omitted ones too.
	Routes []Route `json:"routes,omitempty"`
}

// Span is an Event with its time and place.
type Span struct {
	Event
	SourceLabel string   `json:"sourceLabel,omitempty"`
	Place       Position `json:"place,omitzero"`
	Start       float64  `json:"start"`
	Seconds     float64  `json:"seconds"`
}

// Route sums the copies from one memory space to another.
type Route struct {
	From    string  `json:"from"`
	To      string  `json:"to"`
	Copies  int     `json:"copies"`
	Bytes   int64   `json:"bytes"`
	Seconds float64 `json:"seconds"`
}
