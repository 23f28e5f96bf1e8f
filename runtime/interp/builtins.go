package interp

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/layout"
)

type addresses = []unsafe.Pointer

func (l *lowering) builtin(builtin *ssa.Builtin, args []ssa.Value) target {
	m := l.m
	var first *Type
	if len(args) > 0 {
		first = l.typeOf(args[0])
	}
	switch name := builtin.Name(); name {
	case "len", "cap":
		measure := m.measurer(first, name == "cap")
		return func(_ *frame, args addresses, result unsafe.Pointer) { *(*int)(result) = measure(args[0]) }
	case "append":
		return m.appender(m.typeOf(layout.Elem(first.Go)))
	case "copy":
		copyElements := m.typeOf(layout.Elem(first.Go)).copier()
		return func(_ *frame, args addresses, result unsafe.Pointer) {
			dst, src := (*span)(args[0]), (*span)(args[1])
			count := min(dst.length, src.length)
			copyElements(dst.data, src.data, count)
			*(*int)(result) = count
		}
	case "clear":
		return m.clearer(first)
	case "delete":
		t := m.mapOf(first.Go)
		return func(_ *frame, args addresses, _ unsafe.Pointer) { t.delete(args[0], args[1]) }
	case "min", "max":
		return extremum(first, name == "max")
	case "real", "imag":
		part, offset := m.typeOf(builtin.Type().(*types.Signature).Results().At(0).Type()), 0
		if name == "imag" {
			offset = part.size
		}
		return func(_ *frame, args addresses, result unsafe.Pointer) { part.move(result, unsafe.Add(args[0], offset)) }
	case "complex":
		return func(_ *frame, args addresses, result unsafe.Pointer) {
			first.move(result, args[0])
			first.move(unsafe.Add(result, first.size), args[1])
		}
	case "print", "println":
		return l.printer(args, name == "println")
	case "panic":
		return func(_ *frame, args addresses, _ unsafe.Pointer) { m.throw(*(*any)(args[0])) }
	case "recover":
		return func(f *frame, _ addresses, result unsafe.Pointer) { *(*any)(result) = f.recoverPanic() }
	case "Sizeof":
		return func(_ *frame, _ addresses, result unsafe.Pointer) { *(*int)(result) = first.size }
	case "Add":
		return func(_ *frame, args addresses, result unsafe.Pointer) {
			*(*unsafe.Pointer)(result) = unsafe.Add(*(*unsafe.Pointer)(args[0]), *(*int)(args[1]))
		}
	case "ssa:deferstack":
		return func(f *frame, _ addresses, result unsafe.Pointer) { *(**frame)(result) = f }
	case "ssa:wrapnilchk":
		return checkReceiver
	}
	panic(fmt.Errorf("cannot lower the built-in %s", builtin.Name()))
}

// span is how both a string and a slice begin.
type span struct {
	data   unsafe.Pointer
	length int
}

func (m *Machine) measurer(t *Type, capacity bool) func(unsafe.Pointer) int {
	switch sequence := t.Go.Underlying().(type) {
	case *types.Map:
		table := m.mapOf(sequence)
		return func(address unsafe.Pointer) int { return table.at(address).Len() }
	case *types.Pointer:
		return m.measurer(m.typeOf(sequence.Elem()), capacity)
	case *types.Array:
		return func(unsafe.Pointer) int { return int(sequence.Len()) }
	}
	if capacity {
		return func(address unsafe.Pointer) int { return (*layout.Slice)(address).Cap }
	}
	return func(address unsafe.Pointer) int { return (*span)(address).length }
}

// copier copies runs of values of type t, which may overlap.
func (t *Type) copier() func(dst, src unsafe.Pointer, count int) {
	return func(dst, src unsafe.Pointer, count int) {
		switch {
		case count == 0:
		case count == 1:
			t.move(dst, src)
		case t.hasPointers:
			reflect.Copy(reflect.SliceAt(t.erased, dst, count), reflect.SliceAt(t.erased, src, count))
		default:
			copy(unsafe.Slice((*byte)(dst), count*t.size), unsafe.Slice((*byte)(src), count*t.size))
		}
	}
}

func (m *Machine) appender(elem *Type) target {
	grow, copyElements := m.grower(elem), elem.copier()
	return func(_ *frame, args addresses, result unsafe.Pointer) {
		slice, extra := (*layout.Slice)(result), *(*span)(args[1])
		if *slice = *(*layout.Slice)(args[0]); extra.length == 0 {
			return
		}
		if extra.length > slice.Cap-slice.Len {
			grow(slice, extra.length)
		}
		copyElements(unsafe.Add(slice.Data, slice.Len*elem.size), extra.data, extra.length)
		slice.Len += extra.length
	}
}

// grower gives a slice room for more elements, as much as append would.
func (m *Machine) grower(elem *Type) func(slice *layout.Slice, more int) {
	sliceType := newType(reflect.SliceOf(elem.erased))
	return func(slice *layout.Slice, more int) {
		if slice.Len+more < 0 {
			panic(check.Errorf("growslice: len out of range"))
		}
		m.checkRoom(elem, slice.Len+more)
		sliceType.at(unsafe.Pointer(slice)).Grow(more)
	}
}

func (m *Machine) clearer(t *Type) target {
	if t.erased.Kind() == reflect.Map {
		table := m.mapOf(t.Go)
		return func(_ *frame, args addresses, _ unsafe.Pointer) { table.at(args[0]).Clear() }
	}
	sliceType := reflect.SliceOf(m.typeOf(layout.Elem(t.Go)).erased)
	return func(_ *frame, args addresses, _ unsafe.Pointer) { reflect.NewAt(sliceType, args[0]).Elem().Clear() }
}

func extremumOf[T cmp.Ordered](largest bool) target {
	return func(_ *frame, args addresses, result unsafe.Pointer) {
		best := *(*T)(args[0])
		for _, arg := range args[1:] {
			if largest {
				best = max(best, *(*T)(arg))
			} else {
				best = min(best, *(*T)(arg))
			}
		}
		*(*T)(result) = best
	}
}

func extremum(t *Type, largest bool) target {
	return map[reflect.Kind]func(bool) target{
		reflect.Int: extremumOf[int], reflect.Int8: extremumOf[int8], reflect.Int16: extremumOf[int16],
		reflect.Int32: extremumOf[int32], reflect.Int64: extremumOf[int64],
		reflect.Uint: extremumOf[uint], reflect.Uint8: extremumOf[uint8], reflect.Uint16: extremumOf[uint16],
		reflect.Uint32: extremumOf[uint32], reflect.Uint64: extremumOf[uint64], reflect.Uintptr: extremumOf[uintptr],
		reflect.Float32: extremumOf[float32], reflect.Float64: extremumOf[float64], reflect.String: extremumOf[string],
	}[t.erased.Kind()](largest)
}

// printer is the built-in print or println, which write to standard error.
func (l *lowering) printer(values []ssa.Value, line bool) target {
	m, separator, end := l.m, "", ""
	if line {
		separator, end = " ", "\n"
	}
	var argTypes []*Type
	for _, v := range values {
		argTypes = append(argTypes, l.typeOf(v))
	}
	return func(_ *frame, args addresses, _ unsafe.Pointer) {
		words := make([]string, len(args))
		for i, t := range argTypes {
			switch t.erased.Kind() {
			case reflect.Slice:
				slice := (*layout.Slice)(args[i])
				words[i] = fmt.Sprintf("[%d/%d]%p", slice.Len, slice.Cap, slice.Data)
			case reflect.Interface:
				parts := (*[2]unsafe.Pointer)(args[i])
				words[i] = fmt.Sprintf("(%p,%p)", parts[0], parts[1])
			case reflect.UnsafePointer, reflect.Map, reflect.Func:
				words[i] = fmt.Sprintf("%p", *(*unsafe.Pointer)(args[i]))
			default:
				words[i] = fmt.Sprint(t.at(args[i]))
			}
		}
		_, _ = fmt.Fprint(m.Stderr, strings.Join(words, separator), end) // as in Go, a failure is not reported
	}
}

func checkReceiver(_ *frame, args addresses, result unsafe.Pointer) {
	receiver, typeName, method := *(*unsafe.Pointer)(args[0]), *(*string)(args[1]), *(*string)(args[2])
	if receiver == nil {
		short := typeName[strings.LastIndex(typeName, ".")+1:]
		panic(check.Error{Message: fmt.Sprintf("value method %s.%s called using nil *%s pointer", typeName, method, short)})
	}
	*(*unsafe.Pointer)(result) = receiver
}
