package protocol

// Topic is the kind of help that an editor asks for.
type Topic string

// The topics. Errors is answered in Result.Diagnostics, the others in Result.Answer.
const (
	Errors    Topic = "errors"
	Complete  Topic = "complete"
	Signature Topic = "signature"
	Format    Topic = "format"
)

// Question is an editor's request for help with a Job's File.
type Question struct {
	Topic  Topic `json:"topic"`
	Offset int   `json:"offset,omitempty"` // of the cursor, in bytes

	// IsCell says that the file is a notebook cell, which sees the names that Earlier declare.
	IsCell  bool   `json:"isCell,omitempty"`
	Earlier []File `json:"earlier,omitempty"`
}

// Answer holds the field that the Question's topic asked for.
type Answer struct {
	// Completions replace the text from byte offset From up to the cursor.
	Completions []Symbol `json:"completions,omitempty"`
	From        int      `json:"from,omitempty"`

	// Signature is the name at the cursor, or else the function whose arguments hold it.
	Signature *Symbol `json:"signature,omitempty"`

	Formatted string `json:"formatted,omitempty"`
}

// Symbol describes a declared name.
type Symbol struct {
	Name string `json:"name"`
	// Kind is function, method, variable, field, constant, type, package or keyword.
	Kind        string `json:"kind"`
	Declaration string `json:"declaration,omitempty"`
	Doc         string `json:"doc,omitempty"`
}
