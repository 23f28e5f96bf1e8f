package protocol

// Command is a message from supervisor to runner. Exactly one field is set.
type Command struct {
	Job *Job `json:"job,omitempty"`
	// Stop ends the current job, if there is one, with a diagnostic at the line that was running.
	Stop    *Stop    `json:"stop,omitempty"`
	Library *Library `json:"library,omitempty"`
}

// Stop gives the verdict and the message with which a job is to end.
type Stop struct {
	Verdict Verdict `json:"verdict"`
	Message string  `json:"message"`
}

// Compile asks the supervisor for a shared library. Several may be pending at
// once, and one may still be pending when its job ends; each gets its Library.
type Compile struct {
	ID     int    `json:"id"`
	Source string `json:"source"` // a whole C file, which includes no header
}

// Library answers the Compile with the same ID. One of its other fields is set.
type Library struct {
	ID         int    `json:"id"`
	Object     []byte `json:"object,omitempty"`
	NoCompiler bool   `json:"noCompiler,omitempty"`
	// Failure is why the compiler failed, which is always Stride's fault.
	Failure string `json:"failure,omitempty"`
}

// Report is a message from runner to supervisor. Exactly one field is set.
type Report struct {
	Output  *Output  `json:"output,omitempty"`
	Display *Display `json:"display,omitempty"`
	Event   *Event   `json:"event,omitempty"`
	Record  *Record  `json:"record,omitempty"`
	Compile *Compile `json:"compile,omitempty"`
	Result  *Result  `json:"result,omitempty"`
}

// Output is a piece of what the program printed. It may end inside a character.
type Output struct {
	Stderr bool   `json:"stderr,omitempty"`
	Data   []byte `json:"data"`
}

// Record is an output of an exercise's driver, for the grader to compare.
type Record struct {
	// Case is the case that the driver had begun. A Record with no Name marks its beginning.
	Case string `json:"case"`
	Name string `json:"name,omitempty"`
	// Bits are float64 values by math.Float64bits, since JSON has no NaN.
	Bits []uint64 `json:"bits,omitempty"`
}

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
)

// Event is something that the runtime did. A launch is reported when it has ended.
type Event struct {
	Kind  EventKind `json:"kind"`
	Label string    `json:"label,omitempty"` // of the View, the kernel or the region
	// View numbers the allocation (a copy's destination), since labels may repeat.
	View       int      `json:"view,omitempty"`
	SourceView int      `json:"sourceView,omitempty"`
	Bytes      int64    `json:"bytes,omitempty"`
	Iterations int      `json:"iterations,omitempty"`
	Accesses   []Access `json:"accesses,omitempty"`
	// Instance is the execution-space instance of a launch, a copy or a fence: 0 is the default one, and -1 all of them.
	Instance int `json:"instance,omitempty"`
}

// Access counts the element reads and writes of one allocation.
type Access struct {
	View   int   `json:"view"`
	Reads  int64 `json:"reads,omitempty"`
	Writes int64 `json:"writes,omitempty"`

	// PeakReads is the most reads by any one iteration of a launch.
	PeakReads int64 `json:"peakReads,omitempty"`
	// Shared says that an element which one iteration wrote was read or written by another.
	Shared bool `json:"shared,omitempty"`
}
