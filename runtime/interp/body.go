package interp

import (
	"fmt"
	"go/token"
	"io"
	"reflect"
	"strings"
	"unsafe"

	yaegi "github.com/traefik/yaegi/interp"
	"golang.org/x/tools/go/ssa"

	"stride/runtime/backend"
	"stride/runtime/internal/flow"
	"stride/runtime/internal/layout"
	"stride/runtime/kernel"
)

// A register is the place of one SSA value.
type register struct {
	*Type
	// constant is the value's one shared copy, if it never changes.
	constant unsafe.Pointer
	// inYaegi says that the trivial Go names it.
	inYaegi bool
	offset  uintptr // in frame.memory, which holds it where yaegi does not
	// A register with no Type is another name for an earlier one. A run of those is the operands of a call.
	aliasOf int
}

func (r *register) isVariable() bool { return r.Type != nil && r.constant == nil }

// body is a lowered function. Its first registers are the parameters, then the free variables.
type body struct {
	machine          *Machine
	source           *ssa.Function
	isWrapper        bool
	params, captures []*Type
	results          *Type
	registers        []register
	index            map[ssa.Value]int
	steps            [][]step // by group
	strands          []strand // by block
	// uses counts calls and loop turns, until the body is warm.
	uses int
	// running counts the calls in progress. Recursion is set once there have been two.
	running   int
	recursion *backend.Region

	flow *flow.Function
	// resumeAt has the step of its strand that follows each call. For an append of one value, it is the step that appends.
	resumeAt map[*ssa.Call]int
	landings map[*kernel.Exit]*landing
	blocks   map[token.Pos]*ssa.BasicBlock

	memory *Type
	// instantiate makes the yaegi closure for a new frame. It is nil if yaegi has nothing to do.
	instantiate func(do func(), bind func(...any)) func()
	idle        []*frame
}

// finish lays out the registers and has yaegi compile the statements.
func (b *body) finish(statements string) {
	var parts []reflect.Type
	var declarations, addresses strings.Builder
	for i := range b.registers {
		// Arithmetic that nothing uses has named its registers, though it may have left no statement.
		r := &b.registers[i]
		if r.inYaegi = r.inYaegi && statements != ""; r.inYaegi {
			fmt.Fprintf(&declarations, "var r%d %v\n", i, r.erased)
			fmt.Fprintf(&addresses, ", &r%d", i)
		}
		if r.isVariable() {
			parts = append(parts, r.erased)
		}
	}
	erased := structOf(parts)
	b.memory = newType(erased)
	b.machine.checkRoom(b.memory, 1)
	field := 0
	for i, r := range b.registers {
		if r.isVariable() {
			b.registers[i].offset = erased.Field(field).Offset
			field++
		}
	}
	if statements == "" || b.machine.Warm || !kernel.IsLearners(b.source) {
		return
	}

	text := fmt.Sprintf("package main\nfunc New(do func(), bind func(...interface{})) func() {\n"+
		"var group int\nvar diverted, test bool\n%sbind(&group, &diverted%s)\nreturn func() {\n%s}\n}", &declarations, &addresses, statements)
	interpreter := yaegi.New(yaegi.Options{Stdout: io.Discard, Stderr: io.Discard})
	if _, err := interpreter.Eval(text); err != nil {
		panic(fmt.Errorf("yaegi: %w", err))
	}
	instantiate, err := interpreter.Eval("New")
	if err != nil {
		panic(fmt.Errorf("yaegi: %w", err))
	}
	b.instantiate = instantiate.Interface().(func(func(), func(...any)) func())
}

func (b *body) takeFrame() *frame {
	if last := len(b.idle) - 1; last >= 0 {
		f := b.idle[last]
		b.idle = b.idle[:last]
		return f
	}
	return b.newFrame()
}

func (b *body) newFrame() *frame {
	f := &frame{body: b, regs: make([]unsafe.Pointer, len(b.registers)), memory: b.memory.allocate()}
	var variables []any
	if !b.isWarm() {
		f.run = b.instantiate(f.do, func(addresses ...any) {
			f.group, f.diverted, variables = addresses[0].(*int), addresses[1].(*bool), addresses[2:]
		})
	}
	for i, r := range b.registers {
		switch {
		case r.Type == nil:
			f.regs[i] = f.regs[r.aliasOf]
		case r.inYaegi && f.run != nil:
			f.regs[i], variables = reflect.ValueOf(variables[0]).UnsafePointer(), variables[1:]
			if r.constant != nil {
				r.move(f.regs[i], r.constant)
			}
		case r.constant != nil:
			f.regs[i] = r.constant
		case r.size == 0:
			f.regs[i] = unsafe.Pointer(&zeros)
		default:
			f.regs[i] = unsafe.Add(f.memory, r.offset)
		}
	}
	return f
}

func (b *body) releaseFrame(f *frame) {
	b.memory.clearPointers(f.memory)
	f.caller, f.result, f.thrown, f.deferred = nil, nil, nil, nil
	const worthKeeping = 4096
	if len(b.idle) < worthKeeping {
		b.idle = append(b.idle, f)
	}
}

// at is the address of the register numbered i. Only the lowering makes such numbers, and checking them would slow every step.
func (f *frame) at(i int) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(f.regs)), i*layout.Word))
}

// reg is the register numbered i, as a variable of type T.
func reg[T any](f *frame, i int) *T { return (*T)(f.at(i)) }
