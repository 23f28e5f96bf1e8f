package interp

import (
	"runtime"
	"strings"
)

// isOurFault reports, during a panic, whether it is a slip of the engine's own, which must never cost a mark.
// The engine raises a program's bad index or nil pointer only through package check.
func isOurFault(panicked any) bool {
	err, ok := panicked.(runtime.Error)
	if !ok || !strings.Contains(err.Error(), "out of range [") && !strings.Contains(err.Error(), "nil pointer dereference") {
		return false
	}
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for raised := false; ; {
		frame, more := frames.Next()
		if inRuntime := strings.HasPrefix(frame.Function, "runtime."); raised && !inRuntime {
			pkg, _, _ := strings.Cut(strings.TrimPrefix(frame.Function, "stride/runtime/"), ".")
			return pkg == "interp" || pkg == "kernel" || pkg == "backend" || pkg == "sim"
		}
		if raised = raised || frame.Function == "runtime.gopanic"; !more {
			return false
		}
	}
}
