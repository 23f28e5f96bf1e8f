package protocol

// JobKind says what a runner is to do with a Job's File.
type JobKind string

// The kinds of job.
const (
	// Program runs the file's main function.
	Program JobKind = "program"
	// Cell runs the file as a notebook cell, after the cells that this runner has run.
	Cell JobKind = "cell"
	// Exam runs the Driver's Drive function against the file, whose main is not called.
	Exam JobKind = "exam"
	// Editor answers the job's Question about the file and runs nothing.
	Editor JobKind = "editor"
	// CompileCell compiles a cell's kernels for cuda or hip, which needs no GPU, and runs nothing.
	CompileCell JobKind = "compile-cell"
)

// MaxSourceBytes is the size of the largest file or cell that a runner accepts.
const MaxSourceBytes = 1 << 20

// File is Go source as the learner saved it.
type File struct {
	// Name begins each diagnostic: a path, or a title such as "cell 3".
	// Cells are told apart by it, so a cell keeps its name when it is edited.
	Name   string `json:"name"`
	Source []byte `json:"source"`
}

// Job is one piece of work for a runner.
type Job struct {
	Kind  JobKind `json:"kind"`
	File  File    `json:"file"`
	Space Space   `json:"space,omitempty"` // Threads if empty
	Tools []Tool  `json:"tools,omitempty"`

	// Owner is whose job this is, by any name. Owners get equal shares of a busy machine. A runner is not told.
	Owner string `json:"owner,omitempty"`
	// Timed asks to have the machine's cores alone, since the job's times will be compared.
	Timed bool `json:"timed,omitempty"`

	// Params are what par.IntParam and its kin read.
	Params Params `json:"params,omitempty"`

	// MemoryLimit is the number of bytes past which an allocation is refused
	// at its line. The supervisor sets it, and watches resident memory too.
	MemoryLimit int64 `json:"memoryLimit,omitempty"`

	// DeviceMemoryLimit bounds the bytes of the Views on a GPU. If it is 0, what is free does.
	DeviceMemoryLimit int64 `json:"deviceMemoryLimit,omitempty"`
	// AllowNative lets the file hold hand-written CUDA or HIP kernels, which are not memory-safe.
	AllowNative bool `json:"allowNative,omitempty"`

	Conditions Conditions `json:"conditions,omitzero"`

	// Simulator is for the Sim space.
	Simulator SimulatorOptions `json:"simulator,omitzero"`

	// Repeatable interprets everything, with workers that take turns, so that a run on Threads gives the same on any machine.
	Repeatable bool `json:"repeatable,omitempty"`
	// Warm interprets all code in the form that is otherwise kept for what has run many times, so that tests can reach it.
	Warm bool `json:"warm,omitempty"`

	// Driver, Cases and Seed belong to Exam jobs.
	Driver *File  `json:"driver,omitempty"`
	Cases  []Case `json:"cases,omitempty"`
	Seed   uint64 `json:"seed,omitempty,string"`

	// Question belongs to Editor jobs.
	Question *Question `json:"question,omitempty"`
}
