package core

import (
	"cmp"
	"sync/atomic"

	"stride/runtime/protocol"
)

// Share is a kernel's work for the iterations [begin, end), which fell to one worker.
type Share = func(worker, begin, end int)

// Pattern is the kind of a launch.
type Pattern int

// The patterns. A pattern that takes several launches makes all but its last as a Pass, of which tools hear nothing.
const (
	For Pattern = iota
	Reduce
	Scan
	Pass
)

// Work is the iterations of a launch, and how they are divided.
type Work struct {
	Begin, End int
	// Chunk is the number of iterations that a worker takes whenever it is free.
	// If it is 0, each worker has one contiguous share.
	Chunk int
	// Iterations is the count that tools hear of, if each of these stands for several.
	Iterations int
	Instance   int
	Grid       Grid
}

// Launch divides work among the workers, and returns when all are done.
// If shares panic, so does Launch, with the value of the lowest worker's.
func Launch(pattern Pattern, label string, work Work, share Share) {
	Dispatch(pattern, label, work, true, share)
}

var launching bool

// hostOnly refuses under go run what the engine refuses before a program starts.
func hostOnly(deed string) {
	if launching {
		Fail("a kernel cannot %s", deed)
	}
}

// Dispatch is Launch, with the choice of running the same shares one after another.
func Dispatch(pattern Pattern, label string, work Work, parallel bool, share Share) {
	AsLaunch(pattern, label, work, func() {
		if work.Chunk == 0 {
			divide(work.Begin, work.End, parallel, share)
		} else {
			deal(work, parallel, share)
		}
	})
}

// AsLaunch calls start, which runs a kernel or hands it to a GPU, and tells the tools.
func AsLaunch(pattern Pattern, label string, work Work, start func()) {
	hostOnly("launch another kernel")
	if config.Bracket != nil {
		defer config.Bracket()()
	}
	launching = true
	defer func() { launching = false }()
	start()
	if pattern != Pass && len(config.Hooks) > 0 {
		kind := [...]protocol.EventKind{For: protocol.ParallelFor, Reduce: protocol.ParallelReduce, Scan: protocol.ParallelScan}[pattern]
		emit(protocol.Event{Kind: kind, Label: label, Iterations: cmp.Or(work.Iterations, work.End-work.Begin), Instance: work.Instance})
	}
}

// Worker gives the number of the worker that calls it, below Concurrency. It is known to a kernel compiled for the CPU,
// and while workers take turns.
// On a GPU the number is a guess, which two threads may share.
func Worker() (worker int, known bool) { return max(turn, 0), turn >= 0 }

// turn is the worker whose share is running while workers take turns, and otherwise -1.
var turn = -1

// Fence waits for the launches of one instance, or of all if it is negative. On a CPU they have ended already.
func Fence(instance int) {
	hostOnly("wait at a fence")
	if config.GPU != nil {
		config.GPU.Wait(instance)
	}
	emit(protocol.Event{Kind: protocol.Fence, Instance: instance})
}

// deal hands out chunks in order, each to whichever worker is free.
func deal(work Work, parallel bool, share Share) {
	count := work.End - work.Begin
	chunks := (count-1)/work.Chunk + 1
	var taken atomic.Int64
	divide(0, min(count, hostWorkers()), parallel, func(worker, _, _ int) {
		defer taken.Store(int64(chunks)) // after a panic, the others stop too
		for chunk := int(taken.Add(1) - 1); chunk < chunks; chunk = int(taken.Add(1) - 1) {
			done := chunk * work.Chunk
			share(worker, work.Begin+done, work.Begin+done+min(work.Chunk, count-done))
		}
	})
}

// A division gives each of so many workers one contiguous share.
type division struct {
	begin, count, workers int
	share                 Share
}

func (d *division) run(worker int) {
	each, spare := d.count/d.workers, d.count%d.workers
	first := d.begin + worker*each + min(worker, spare)
	if worker < spare {
		each++
	}
	d.share(worker, first, first+each)
}

func divide(begin, end int, parallel bool, share Share) {
	work := division{begin, end - begin, min(hostWorkers(), end-begin), share}
	if parallel && work.workers > 1 {
		pool.run(work)
		return
	}
	defer func(outer int) { turn = outer }(turn)
	for worker := range work.workers {
		turn = worker
		work.run(worker)
	}
}

// spread divides the runtime's own work on so many bytes, if they are worth waking the workers for.
func spread(bytes, count int, work func(begin, end int)) {
	const worthSharing = 128 << 10
	divide(0, count, bytes >= worthSharing && !launching, func(_, begin, end int) { work(begin, end) })
}
