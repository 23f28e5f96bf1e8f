package protocol

// Tool is an observer that can be attached to a job with no change to its source.
type Tool string

// The tools.
const (
	// MemoryHighWater fills Result.Memory.
	MemoryHighWater Tool = "memory-hwm"
	// EventLog sends an Event report for each allocation, copy and launch.
	EventLog Tool = "events"
)

// Measurements are the part of a Result that tools fill.
type Measurements struct {
	Memory *MemoryPeak `json:"memory,omitempty"`
}

// MemoryPeak is the report of the MemoryHighWater tool.
type MemoryPeak struct {
	// ResidentKB is the runner's peak resident memory during the job, as Kokkos Tools reports it.
	ResidentKB int64 `json:"residentKB"`
	// ViewBytes is the largest total size of the Views that were alive together.
	ViewBytes int64 `json:"viewBytes"`
}
