package protocol

// Case is one trial of an exercise's answer, for which its driver makes inputs.
type Case struct {
	// Name is unique in a job. With the job's seed, it decides the inputs.
	Name  string `json:"name"`
	Shape []int  `json:"shape,omitempty"`
	// Layout is LayoutRight, LayoutLeft, or empty for that of the space.
	Layout  string `json:"layout,omitempty"`
	Variant string `json:"variant,omitempty"`
	// ExactPeak has dead Views freed during the call, so that its events give the peak of its memory.
	ExactPeak bool `json:"exactPeak,omitempty"`
	// Timed has the call wait until whatever is being compiled is ready.
	Timed bool `json:"timed,omitempty"`
}

// RecordKind says what a Record marks or holds.
type RecordKind string

// The kinds of record, in the order in which a case makes them.
const (
	CaseBegun RecordKind = "begin"
	// Named gives a View that the answer made the name by which checks know it.
	Named RecordKind = "name"
	// The events between Called and Returned are the answer's doing.
	Called   RecordKind = "call"
	Returned RecordKind = "return"
	// Produced holds an output, and Kept an input as the answer left it.
	Produced  RecordKind = "result"
	Kept      RecordKind = "kept"
	CaseEnded RecordKind = "end"
)

// Element is the type of a Record's values.
type Element string

// The types. Every integer is recorded as an int64, and every other number as a float64.
const (
	Integer Element = "integer"
	Single  Element = "float32"
	Double  Element = "float64"
)

// The junk that a driver puts in outputs before the call, by which the grader knows one that was never written.
const (
	JunkReal    = -0x1.5ap120
	JunkInteger = 0x5a
)

// MaxRecordElements is the size of the largest View that is recorded whole.
const MaxRecordElements = 1 << 17

// Record is what an exercise's driver tells the grader.
type Record struct {
	Kind RecordKind `json:"kind"`
	Case string     `json:"case"`

	// InputBytes, of Called, is the size of the inputs that the case has drawn.
	InputBytes int64 `json:"inputBytes,omitempty"`
	// Interpreted, of a Timed case's Called, says that its time will tell nothing of the hardware.
	Interpreted bool `json:"interpreted,omitempty"`
	// Seconds, of Returned, is the wall time of the call and of the fence after it.
	Seconds float64 `json:"seconds,omitempty"`

	// View, of Named, is the View's number in events.
	View int `json:"view,omitempty"`

	Name    string  `json:"name,omitempty"`
	Element Element `json:"element,omitempty"`
	Shape   []int   `json:"shape,omitempty"`
	// Words are the elements in LayoutRight's order, as 8 little-endian bytes each.
	Words []byte `json:"words,omitempty"`
	// Block is set for a View too large to record whole. Each word is then a sum of so many elements, with seeded weights.
	Block int `json:"block,omitempty"`
}
