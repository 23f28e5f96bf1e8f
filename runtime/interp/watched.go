package interp

import (
	"go/types"
	"time"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
	"stride/runtime/sim"
)

// A watcher is wrapped around a function of the library. It must call run once.
type watcher func(args addresses, result unsafe.Pointer, run func())

// watched gives a function of the library that tells the simulated GPU what it means, or nil if it need not.
func (m *Machine) watched(fn *ssa.Function, name string) callable {
	if intrinsic.Package(fn) == "time" && (fn.Signature.Recv() == nil || fn.Signature.Recv().Type().String() == "time.Time") {
		name = "time." + fn.Name()
	}
	watch := m.watcherOf(fn, name)
	if watch == nil {
		return nil
	}
	var call callable
	if fn.Blocks == nil {
		call = m.nativeFunction(fn)
	} else {
		call = m.bodyOf(fn).call
	}
	return func(closure *Closure, args addresses, result unsafe.Pointer) {
		at := m.device.At
		watch(args, result, func() {
			call(closure, args, result)
			m.device.At = at
		})
	}
}

func first(tell func()) watcher {
	return func(_ addresses, _ unsafe.Pointer, run func()) {
		tell()
		run()
	}
}

func afterwards(tell func(args addresses, result unsafe.Pointer)) watcher {
	return func(args addresses, result unsafe.Pointer, run func()) {
		run()
		tell(args, result)
	}
}

func (m *Machine) watcherOf(fn *ssa.Function, name string) watcher {
	d := m.device
	switch name {
	case "Fence", "Instance.Fence":
		return first(d.Fenced)
	case "NewTimer":
		return afterwards(func(_ addresses, result unsafe.Pointer) { d.TimerStarted(**(**uint64)(result)) })
	case "Timer.Reset":
		return afterwards(func(args addresses, _ unsafe.Pointer) { d.TimerStarted(*argument[*uint64](args, 0)) })
	case "Timer.Seconds":
		return afterwards(func(args addresses, _ unsafe.Pointer) { d.TimerRead(*argument[*uint64](args, 0)) })
	case "time.Now":
		return afterwards(func(_ addresses, result unsafe.Pointer) { d.TimerStarted(readingAt(result)) })
	case "time.Since":
		return afterwards(func(args addresses, _ unsafe.Pointer) { d.TimerRead(readingAt(args[0])) })
	case "time.Sub":
		return afterwards(func(args addresses, _ unsafe.Pointer) { d.ClocksCompared(readingAt(args[1]), readingAt(args[0])) })
	case "InsertResult.Failed", "InsertResult.Success", "InsertResult.Index":
		return first(d.InsertExamined)
	case "UnorderedMap.FailedInsert":
		return first(d.FailuresExamined)
	case "UnorderedMap.Insert":
		keys, added, existing := offsetOf(fn.Params[0].Type(), "keys"), offsetOf(resultsOf(fn.Signature), "added"), offsetOf(resultsOf(fn.Signature), "existing")
		return func(args addresses, result unsafe.Pointer, run func()) {
			d.Inserting(field[core.Header](args[0], keys).Memory, func() bool {
				run()
				return !*field[bool](result, added) && !*field[bool](result, existing)
			})
		}
	case "UniqueToken.Acquire":
		return afterwards(func(_ addresses, result unsafe.Pointer) { d.Lent(sim.Token, *(*int)(result)) })
	case "UniqueToken.Release":
		return afterwards(func(args addresses, _ unsafe.Pointer) { d.Returned(sim.Token, argument[int](args, 1)) })
	case "RandomPool.lend":
		loan := offsetOf(resultsOf(fn.Signature), "loan")
		return afterwards(func(_ addresses, result unsafe.Pointer) { d.Lent(sim.Generator, *field[int](result, loan)) })
	case "RandomPool.FreeState":
		loan := offsetOf(fn.Params[1].Type(), "loan")
		return afterwards(func(args addresses, _ unsafe.Pointer) { d.Returned(sim.Generator, *field[int](args[1], loan)) })
	case "MemoryPool.Allocate":
		handle := handles(fn.Signature.Results().At(0).Type())
		return afterwards(func(_ addresses, result unsafe.Pointer) { d.Recycled(handle(result)) })
	case "carve":
		handle, region := handles(resultsOf(fn.Signature)), offsetOf(fn.Params[0].Type(), "region")
		return afterwards(func(args addresses, result unsafe.Pointer) { d.Carved(handle(result), *field[int](args[0], region)/2) })
	case "DualView.copyTo", "DualView.reshape":
		dual := layout.Elem(fn.Params[0].Type())
		handle, host := handles(dual), offsetOf(dual, "host")
		return afterwards(func(args addresses, _ unsafe.Pointer) {
			sides := argument[unsafe.Pointer](args, 0)
			d.Paired(handle(sides), handle(unsafe.Add(sides, host)))
		})
	case "NewUnorderedMap", "NewRandomPool", "newSlots":
		return func(_ addresses, _ unsafe.Pointer, run func()) { d.Furnishing(run) }
	case "ScatterElement.update":
		return func(_ addresses, _ unsafe.Pointer, run func()) { d.Scattering(run) }
	case "ScatterView.Contribute", "ScatterView.ResetExcept":
		return func(args addresses, _ unsafe.Pointer, run func()) {
			d.Gathering(argument[core.Header](args, 0).Memory)
			run()
		}
	case "ScatterView.Reset":
		return func(args addresses, _ unsafe.Pointer, run func()) {
			d.Resetting(argument[core.Header](args, 0).Memory, run)
		}
	}
	return nil
}

func readingAt(clock unsafe.Pointer) uint64 { return uint64((*time.Time)(clock).UnixNano()) }

func offsetOf(t types.Type, name string) int64 {
	fields := t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		if fields.Field(i).Name() == name {
			return layout.Offsets(fields)[i]
		}
	}
	panic("there is no field " + name + " in " + t.String())
}

func field[T any](whole unsafe.Pointer, offset int64) *T { return (*T)(unsafe.Add(whole, offset)) }

// handles makes them for a View, or for a struct that begins with one.
func handles(t types.Type) func(view unsafe.Pointer) core.Handle {
	rank, element := intrinsic.Shape(t)
	size := layout.Size(element)
	return func(view unsafe.Pointer) core.Handle { return core.Handle{View: view, Rank: rank, ElementSize: size} }
}
