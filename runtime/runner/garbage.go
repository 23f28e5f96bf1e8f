package runner

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"stride/runtime/protocol"
)

// collectSeldom spares a short run the collections of a heap growing from nothing. The ballast, which the caller keeps, is never touched and so takes no memory.
func collectSeldom() (ballast []byte) {
	// Go first collects at 4 MB for each 100 percent. This puts that off until the library has been checked.
	debug.SetGCPercent(1200)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, 100)
	return make([]byte, 12<<20)
}

// A runner that has had no job for restTime gives its spare memory back, if it may have made worthFreeing bytes of garbage.
const (
	restTime     = 30 * time.Second
	worthFreeing = 3 << 20
)

type resting struct{ allocated uint64 } // in all, when memory was last given back

// until returns the next job, or nil when there are no more.
func (r *resting) until(jobs <-chan *protocol.Job) *protocol.Job {
	select {
	case job := <-jobs:
		return job
	case <-time.After(restTime):
	}
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	if metrics.Read(sample); sample[0].Value.Uint64()-r.allocated > worthFreeing {
		r.allocated = sample[0].Value.Uint64()
		debug.FreeOSMemory()
	}
	return <-jobs
}
