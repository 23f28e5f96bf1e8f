package interp

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"unsafe"

	yaegi "github.com/traefik/yaegi/interp"
	"golang.org/x/tools/go/ssa"
)

// A register is the place of one SSA value.
type register struct {
	*Type
	// constant is the value's one shared copy, if it never changes.
	constant unsafe.Pointer
	// inYaegi says that the trivial Go names it.
	inYaegi bool
	offset  uintptr // in frame.memory, otherwise
}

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

	memory *Type
	// instantiate makes the yaegi closure for a new frame. It is nil if the body is one group of steps.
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
		} else if r.constant == nil {
			parts = append(parts, r.erased)
		}
	}
	erased := structOf(parts)
	b.memory = newType(erased)
	b.machine.checkRoom(b.memory, 1)
	field := 0
	for i, r := range b.registers {
		if !r.inYaegi && r.constant == nil {
			b.registers[i].offset = erased.Field(field).Offset
			field++
		}
	}
	if statements == "" {
		return
	}

	text := fmt.Sprintf("package main\nfunc New(do func(), bind func(...interface{})) func() {\n"+
		"var next, group int\nvar diverted, test bool\n%sbind(&next, &group, &diverted%s)\nreturn func() {\n%s}\n}", &declarations, &addresses, statements)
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
	f := &frame{body: b, regs: make([]unsafe.Pointer, len(b.registers)), memory: b.memory.allocate()}
	var variables []any
	if b.instantiate != nil {
		f.run = b.instantiate(f.do, func(addresses ...any) {
			f.next, f.group, f.diverted = addresses[0].(*int), addresses[1].(*int), addresses[2].(*bool)
			variables = addresses[3:]
		})
	}
	for i, r := range b.registers {
		switch {
		case r.inYaegi:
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
	if b.memory.hasPointers {
		b.memory.clear(f.memory)
	}
	f.caller, f.result, f.thrown, f.deferred = nil, nil, nil, nil
	const worthKeeping = 4096
	if len(b.idle) < worthKeeping {
		b.idle = append(b.idle, f)
	}
}

// reg is the register numbered i, as a variable of type T.
func reg[T any](f *frame, i int) *T { return (*T)(f.regs[i]) }
