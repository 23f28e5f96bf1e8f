package protocol

import "fmt"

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
	// Waiting comes from the supervisor alone.
	Waiting *Waiting `json:"waiting,omitempty"`
}

// Waiting is a job's place in a queue: 1 is next, and 0 says that its turn has come.
// A job that has begun may have to wait again.
type Waiting struct {
	Position int `json:"position"`
	// For is what the job lacks, as a reader would put it: "the GPU".
	For string `json:"for,omitempty"`
}

// String says where the job stands, and is empty once its turn has come.
func (w Waiting) String() string {
	if w.Position == 0 {
		return ""
	}
	return fmt.Sprintf("Waiting for %s: number %d in the queue", w.For, w.Position)
}

// Output is a piece of what the program printed. It may end inside a character.
type Output struct {
	Stderr bool   `json:"stderr,omitempty"`
	Data   []byte `json:"data"`
}
