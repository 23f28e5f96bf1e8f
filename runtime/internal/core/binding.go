package core

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"stride/runtime/protocol"
)

// defaultWorkers is the concurrency under go run, where no runner has read OMP_NUM_THREADS.
func defaultWorkers() int {
	outermost, _, _ := strings.Cut(os.Getenv("OMP_NUM_THREADS"), ",")
	if threads, err := strconv.Atoi(strings.TrimSpace(outermost)); err == nil && threads > 0 {
		return min(threads, protocol.MaxThreads)
	}
	return runtime.GOMAXPROCS(0)
}

// Bind keeps each worker to its own CPUs. The caller is worker 0, and must itself call release.
func Bind(affinity [][]int) (release func(), err error) {
	undo, errs := make([]func(), len(affinity)), make([]error, len(affinity))
	pool.each(len(affinity), func(worker int) {
		runtime.LockOSThread()
		undo[worker], errs[worker] = bindThread(affinity[worker])
	})
	release = func() {
		pool.each(len(affinity), func(worker int) {
			if undo[worker] != nil {
				undo[worker]()
			}
			runtime.UnlockOSThread()
		})
	}
	for worker, err := range errs {
		if err != nil {
			release()
			return nil, fmt.Errorf("binding thread %d to CPUs %v: %w", worker, affinity[worker], err)
		}
	}
	return release, nil
}
