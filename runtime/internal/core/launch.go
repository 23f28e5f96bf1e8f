package core

import (
	"errors"
	"fmt"

	"stride/runtime/protocol"
)

// Share is a kernel's work for the iterations [begin, end), which fell to one worker.
type Share = func(worker, begin, end int)

// Launch divides [begin, end) into one contiguous share for each worker, and
// returns when all are done. If shares panic, so does Launch, with the value of the lowest.
func Launch(reduces bool, label string, begin, end int, share Share) {
	Dispatch(reduces, label, begin, end, true, share)
}

var launching bool

// Dispatch is Launch, with the choice of running the same shares one after another.
func Dispatch(reduces bool, label string, begin, end int, parallel bool, share Share) {
	switch {
	case launching:
		panic(errors.New("a kernel cannot launch another kernel"))
	case end < begin || end-begin < 0:
		panic(fmt.Errorf("kernel %q: cannot run the iterations from %d up to %d", label, begin, end))
	}
	launching = true
	defer func() { launching = false }()
	divide(begin, end, parallel, share)

	kind := protocol.ParallelFor
	if reduces {
		kind = protocol.ParallelReduce
	}
	emit(protocol.Event{Kind: kind, Label: label, Iterations: end - begin})
}

// Fence waits for all launches, which on a CPU have ended already.
func Fence() { emit(protocol.Event{Kind: protocol.Fence}) }

func divide(begin, end int, parallel bool, share Share) {
	count := end - begin
	workers := min(Concurrency(), count)
	work := func(worker int) {
		each, spare := count/workers, count%workers
		first := begin + worker*each + min(worker, spare)
		if worker < spare {
			each++
		}
		share(worker, first, first+each)
	}
	if parallel && workers > 1 {
		pool.run(workers, work)
		return
	}
	for worker := range workers {
		work(worker)
	}
}

// spread divides the runtime's own work on so many bytes, if they are worth waking the workers for.
func spread(bytes, count int, work func(begin, end int)) {
	const worthSharing = 128 << 10
	divide(0, count, bytes >= worthSharing && !launching, func(_, begin, end int) { work(begin, end) })
}
