package par

import "stride/runtime/internal/core"

// IntParam is the number given on the command line, as in --set n=4096 or --set n=1e6, or else the default.
// It panics if what was given is no whole number.
func IntParam(name string, otherwise int) int { return core.IntParam(name, otherwise) }

// FloatParam is [IntParam] for any finite number.
func FloatParam(name string, otherwise float64) float64 { return core.FloatParam(name, otherwise) }

// StringParam is [IntParam] for text.
func StringParam(name, otherwise string) string {
	if text, set := core.Param(name); set {
		return text
	}
	return otherwise
}
