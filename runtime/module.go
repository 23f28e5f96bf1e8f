package runtime

import "embed"

// Module holds the packages that a learner imports, and all of Stride that those import.
//
//go:embed par/*.go fad/*.go chart/*.go internal/core/*.go protocol/*.go
var Module embed.FS
