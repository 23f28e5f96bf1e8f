package interp

import (
	"bytes"
	"go/types"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/core"
	"stride/runtime/internal/layout"
	"stride/runtime/sim"
)

func argument[T any](args addresses, i int) T { return *(*T)(args[i]) }

// simulatedPattern is one of the functions that par's files for the simulated GPU leave to it.
func (m *Machine) simulatedPattern(fn *ssa.Function, name string) callable {
	d := m.device
	switch name {
	case "member.rank":
		return func(_ *Closure, _ addresses, result unsafe.Pointer) { *(*int)(result) = d.TeamRank() }
	case "member.size":
		return func(_ *Closure, _ addresses, result unsafe.Pointer) { *(*int)(result) = d.TeamSize() }
	case "member.barrier":
		return func(*Closure, addresses, unsafe.Pointer) { d.Barrier() }
	case "member.single":
		return func(_ *Closure, args addresses, _ unsafe.Pointer) {
			d.Single(argument[sim.Group](args, 1), bodyAt(args[2], nil))
		}
	case "simulateBroadcast":
		move := m.typeOf(resultsOf(fn.Signature)).move
		return func(_ *Closure, args addresses, result unsafe.Pointer) {
			d.Broadcast(argument[sim.Group](args, 0), bodyAt(args[1], result), result, move)
		}
	case "simulateNestedFor":
		return func(_ *Closure, args addresses, _ unsafe.Pointer) {
			d.NestedFor(argument[sim.Range](args, 0), bodyAt(args[1], nil))
		}
	case "simulateNestedReduce", "simulateNestedScan":
		reducerAt, pattern := m.reducers(fn.Params[1].Type()), d.NestedReduce
		if name == "simulateNestedScan" {
			pattern = d.NestedScan
		}
		return func(_ *Closure, args addresses, result unsafe.Pointer) {
			pattern(argument[sim.Range](args, 0), reducerAt(args[1]), bodyAt(args[2], nil), result)
		}
	}
	launch := m.simulatedLaunch(fn, name)
	return func(_ *Closure, args addresses, result unsafe.Pointer) {
		defer m.leaveKernel()
		m.inKernel = true
		launch(argument[string](args, 0), argument[*core.Policy](args, 1), args, result)
	}
}

func (m *Machine) simulatedLaunch(fn *ssa.Function, name string) func(label string, p *core.Policy, args addresses, result unsafe.Pointer) {
	d := m.device
	if name == "simulateFor" {
		return func(label string, p *core.Policy, args addresses, _ unsafe.Pointer) {
			d.For(label, p, bodyAt(args[2], nil))
		}
	}
	reducerAt := m.reducers(fn.Params[2].Type())
	switch name {
	case "simulateScan":
		return func(label string, p *core.Policy, args addresses, result unsafe.Pointer) {
			d.Scan(label, p, reducerAt(args[2]), bodyAt(args[3], nil), result)
		}
	case "simulateReduce":
		return func(label string, p *core.Policy, args addresses, _ unsafe.Pointer) {
			d.Reduce(label, p, reducerAt(args[2]), bodyAt(args[3], nil), argument[bool](args, 4), func(total unsafe.Pointer) {
				argument[*Closure](args, 5).call(addresses{total}, nil)
			})
		}
	}
	return func(label string, p *core.Policy, args addresses, _ unsafe.Pointer) {
		reducer, closure, totals := reducerAt(args[2]), argument[*Closure](args, 3), argument[layout.Slice](args, 4)
		reducer.Identity = bytes.Repeat(reducer.Identity, totals.Len)
		update := &struct {
			core.Header
			extent, stride int
		}{sim.PrivateArray(label), totals.Len, 1}
		body := sim.Body{Captures: closure, Call: func(index, running unsafe.Pointer, _ bool) {
			update.Data = running
			closure.call(addresses{index, unsafe.Pointer(update)}, nil)
		}}
		d.Reduce(label, p, reducer, body, false, func(total unsafe.Pointer) {
			copy(unsafe.Slice((*byte)(totals.Data), len(reducer.Identity)), unsafe.Slice((*byte)(total), len(reducer.Identity)))
		})
	}
}

// reducers reads the values of one instance of par.Reducer. What it gives lasts as long as the value does.
func (m *Machine) reducers(t types.Type) func(address unsafe.Pointer) *sim.Reducer {
	fields := t.Underlying().(*types.Struct)
	element, joinAt := m.typeOf(fields.Field(0).Type()), layout.Offsets(fields)[1]
	add, joined := adder(element.erased.Kind()), element.allocate()
	return func(address unsafe.Pointer) *sim.Reducer {
		if element.hasPointers {
			core.Fail("a reduction's value must be a number, a boolean, or an array or a struct of those")
		}
		r := &sim.Reducer{Element: element.erased, Identity: unsafe.Slice((*byte)(address), element.size), Join: add}
		join := *(**Closure)(unsafe.Add(address, joinAt))
		// A program may have given par.Sum another Identity.
		if r.IsSum = join.facts().isSum && len(bytes.Trim(r.Identity, "\x00")) == 0; !r.IsSum {
			r.Join = func(into, other unsafe.Pointer) {
				join.call(addresses{into, other}, joined)
				element.move(into, joined)
			}
		}
		return r
	}
}

// finalOf is a Reducer's final, which every lane of a team calls. Interpreting its branch would cost more than the reduction.
func (m *Machine) finalOf(fn *ssa.Function) callable {
	final, move := offsetOf(fn.Params[0].Type(), "Final"), m.typeOf(resultsOf(fn.Signature)).move
	return func(_ *Closure, args addresses, result unsafe.Pointer) {
		if closure := *field[*Closure](args[0], final); closure != nil {
			closure.call(args[1:], result)
		} else {
			move(result, args[1])
		}
	}
}

// A bodyCall is the arguments of a pattern's body. A callee copies them first, so all its calls can share these.
type bodyCall struct {
	closure        *Closure
	args           [3]unsafe.Pointer
	update, result unsafe.Pointer
	final          bool
}

func (b *bodyCall) call(index, update unsafe.Pointer, final bool) {
	b.args[0], b.update, b.final = index, update, final
	b.closure.call(b.args[:len(b.closure.function.source.Params)], b.result)
}

// bodyAt describes the func value at an address, which is to put any result at result.
func bodyAt(address, result unsafe.Pointer) sim.Body {
	b := &bodyCall{closure: *(**Closure)(address), result: result}
	b.args[1], b.args[2] = unsafe.Pointer(&b.update), unsafe.Pointer(&b.final)
	f := b.closure.facts()
	return sim.Body{
		Call: b.call, Store: f.store, OnlyAdds: f.onlyAdds, Compares: f.compares,
		MayWriteCaptures: b.closure.mayWriteCaptures(), Captures: b.closure,
	}
}
