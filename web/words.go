package web

import (
	"fmt"

	"stride/grader/plot"
	"stride/runtime/protocol"
)

// headline says in a few words how a run failed, and nothing if it did not.
func headline(verdict protocol.Verdict) string {
	switch verdict {
	case protocol.OK:
		return ""
	case protocol.Rejected:
		return "The code has an error, so it did not run"
	case protocol.Panicked:
		return "The code failed while running"
	case protocol.Flawed:
		return "The simulated GPU found a fault"
	case protocol.Unavailable:
		return "That space is not available here"
	case protocol.Interrupted:
		return "Stopped"
	}
	if verdict.Blame() == protocol.BlameLimit {
		return "Stopped at a limit"
	}
	return "Stride itself failed; this is not your mistake"
}

func duration(seconds float64) string {
	switch {
	case seconds < 0.001:
		return "under 1 ms"
	case seconds < 0.9995:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	}
	return fmt.Sprintf("%.1f s", seconds)
}

func byteSize(bytes int64) string {
	size, units := float64(bytes), []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return plot.Number(size) + " " + units[0]
}
