package interp

import (
	"go/token"
	"go/types"
	"io"
	"reflect"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/protocol"
	"stride/runtime/sim"
)

// Simulate has a simulated GPU run the kernels from now on. It must be called before anything else has run.
// Locate gives the position of code that is the learner's own.
func (m *Machine) Simulate(locate func(token.Pos) (protocol.Position, bool)) *sim.Device {
	m.device = sim.New(engine{m}, locate)
	return m.device
}

type engine struct{ *Machine }

func (e engine) Coroutine(run func(pause func() bool)) (resume func() bool, stop func()) {
	return e.pull(run)
}

func (e engine) Attempt(work func()) (ok bool) {
	m := e.Machine
	top, depth, stdout, stderr := m.top, m.depth, m.Stdout, m.Stderr
	m.Stdout, m.Stderr = io.Discard, io.Discard
	defer func() {
		if m.Stdout, m.Stderr = stdout, stderr; ok {
			return
		}
		// Once the job has ended, there is nothing left for a stop or a limit to end.
		if t := m.catch(recover()); top != nil && t.verdict != "" && t.verdict != protocol.Panicked {
			panic(t)
		}
		m.top, m.depth = top, depth
	}()
	work()
	return true
}

// libraryName is that of a function of par, or of a method as Type.Method. It is empty for any other.
func libraryName(fn *ssa.Function) string {
	if fn == nil || fn.Object() == nil || intrinsic.Package(fn) != intrinsic.ParPath {
		return ""
	}
	receiver := fn.Signature.Recv()
	if receiver == nil {
		return fn.Object().Name()
	}
	t := receiver.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return t.(*types.Named).Obj().Name() + "." + fn.Object().Name()
}

// simulated gives what stands in for a function, or is wrapped around it, on the simulated GPU. It is nil for most.
func (m *Machine) simulated(fn *ssa.Function) callable {
	switch kind, name := intrinsic.Of(fn), libraryName(fn); {
	case kind == intrinsic.Launch:
		return func(_ *Closure, args addresses, _ unsafe.Pointer) { m.host.Kernel(m.memoryOf(args[3])) }
	case kind == intrinsic.AtomicLoad || kind == intrinsic.AtomicAdd || kind == intrinsic.CompareAndSwap:
		return m.simulatedAtomic(fn, kind)
	case strings.HasPrefix(name, "simulate") || strings.HasPrefix(name, "member."):
		return m.simulatedPattern(fn, name)
	case name == "Reducer.final":
		return m.finalOf(fn)
	default:
		return m.watched(fn, name)
	}
}

func (m *Machine) simulatedAtomic(fn *ssa.Function, kind intrinsic.Kind) callable {
	_, elementType := intrinsic.Shape(fn.Params[0].Type())
	d, t := m.device, m.typeOf(elementType)
	number, add := t.erased.Kind(), adder(t.erased.Kind())
	value := func(address unsafe.Pointer) []byte { return unsafe.Slice((*byte)(address), t.size) }
	sum := t.allocate()
	return func(_ *Closure, args addresses, result unsafe.Pointer) {
		element := (*core.Header)(args[0])
		switch address := element.Data; {
		case element.Memory == nil:
			panic(core.IndexError{})
		case kind == intrinsic.AtomicLoad:
			d.Access(sim.AtomicLoad, element.Memory, address, address, number)
			t.move(result, address)
		case kind == intrinsic.AtomicAdd:
			t.move(result, address)
			t.move(sum, address)
			add(sum, args[1])
			d.Adding(address, value(args[1]))
			d.Access(sim.AtomicAdd, element.Memory, address, sum, number)
			t.move(address, sum)
		case string(value(address)) == string(value(args[1])):
			d.Access(sim.Swap, element.Memory, address, args[2], number)
			t.move(address, args[2])
			*(*bool)(result) = true
		default:
			d.Access(sim.AtomicLoad, element.Memory, address, address, number)
			*(*bool)(result) = false
		}
	}
}

func addTo[T uint8 | uint16 | uint32 | uint64 | float32 | float64 | complex64 | complex128](into, other unsafe.Pointer) {
	*(*T)(into) += *(*T)(other)
}

// adder adds numbers of a kind in place.
func adder(kind reflect.Kind) func(into, other unsafe.Pointer) {
	switch kind {
	case reflect.Float32:
		return addTo[float32]
	case reflect.Float64:
		return addTo[float64]
	case reflect.Complex64:
		return addTo[complex64]
	case reflect.Complex128:
		return addTo[complex128]
	case reflect.Int8, reflect.Uint8:
		return addTo[uint8]
	case reflect.Int16, reflect.Uint16:
		return addTo[uint16]
	case reflect.Int32, reflect.Uint32:
		return addTo[uint32]
	}
	return addTo[uint64]
}
