package interp

import (
	"errors"
	"go/types"
	"iter"
	"reflect"
	"sort"
	"strings"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// supplied returns the interpreter's own version of a library function, for
// those that look into a value's type or need the Machine, or else nil.
func (m *Machine) supplied(name string) any {
	switch name {
	case "errors.canCompare":
		return func(value any) bool { return erasedValue(value).Type().Comparable() }
	case "errors.checkTarget":
		return m.checkTarget
	case "errors.storeIfAssignable":
		return m.storeIfAssignable
	case "fmt.newError":
		return errors.New
	case "iter.pull":
		return m.pull
	case "sort.Slice", "slices.sortSlice":
		return func(x any, less func(i, j int) bool) { sort.Slice(m.sortable(x), less) }
	case "sort.SliceStable", "slices.sortSliceStable":
		return func(x any, less func(i, j int) bool) { sort.SliceStable(m.sortable(x), less) }
	case "sort.SliceIsSorted":
		return func(x any, less func(i, j int) bool) bool { return sort.SliceIsSorted(m.sortable(x), less) }
	case intrinsic.CorePath + ".HoldsPointers":
		return func(zero any) bool { return zero == nil || core.TypeHoldsPointers(erasedValue(zero).Type()) }
	case intrinsic.CorePath + ".Fail":
		return func(format string, args ...any) {
			core.Fail("%s", m.printing("fmt.Sprintf").(func(string, ...any) string)(format, args...))
		}
	case "strings.Repeat":
		return func(s string, count int) string {
			m.checkRoom(&Type{size: len(s)}, max(count, 0))
			return strings.Repeat(s, count)
		}
	}
	return m.printing(name)
}

func erasedValue(value any) reflect.Value {
	if box, ok := value.(Box); ok {
		value = box.Value
	}
	return reflect.ValueOf(value)
}

// sortable gives a slice a native type that knows its elements' size and pointers.
func (m *Machine) sortable(value any) any {
	box, ok := value.(Box)
	if !ok {
		return value
	}
	if box.Type.erased.Kind() != reflect.Slice {
		return box.Value // for sort to complain of
	}
	elem := m.typeOf(layout.Elem(box.Type.Go))
	return reflect.NewAt(reflect.SliceOf(elem.erased), box.Address()).Elem().Interface()
}

// checkTarget panics as errors.As does for a target in which no error can be stored.
func (m *Machine) checkTarget(target any) {
	box, ok := target.(Box)
	if !ok {
		_ = errors.As(errors.ErrUnsupported, probe(target))
		return
	}
	pointer, isPointer := box.Type.Go.Underlying().(*types.Pointer)
	switch {
	case !isPointer || box.Value == unsafe.Pointer(nil):
		_ = errors.As(errors.ErrUnsupported, probe(0))
	case !types.IsInterface(pointer.Elem()) && m.typeOf(pointer.Elem()).signatureOf("Error") != "func() string":
		_ = errors.As(errors.ErrUnsupported, probe(new(int)))
	}
}

// probe is a target of the same type that errors.As may overwrite.
func probe(target any) any {
	if pointer := reflect.ValueOf(target); pointer.Kind() == reflect.Pointer && !pointer.IsNil() {
		return reflect.New(pointer.Type().Elem()).Interface()
	}
	return target
}

// storeIfAssignable stores err through the pointer target, if its type allows.
func (m *Machine) storeIfAssignable(target, err any) bool {
	address, wanted := erasedValue(target).UnsafePointer(), m.typeOf(layout.Elem(m.dynamicType(target).Go))
	if types.IsInterface(wanted.Go) {
		if m.missingMethod(err, wanted) != "" {
			return false
		}
		*(*any)(address) = err
		return true
	}
	if !wanted.holds(err) {
		return false
	}
	wanted.move(address, wanted.contents(&err))
	return true
}

// pull is iter.Pull for a sequence whose values travel some other way. The
// sequence runs as a coroutine, whose chain of frames hangs from whoever resumed it last.
func (m *Machine) pull(run func(pause func() bool)) (resume func() bool, stop func()) {
	next, end := iter.Pull(func(yield func(struct{}) bool) {
		run(func() bool { return yield(struct{}{}) })
	})
	base := &frame{body: &body{}}
	top, depth := base, 0
	enter := func() (leave func()) {
		outerTop, outerDepth := m.top, m.depth
		base.caller, m.top, m.depth = outerTop, top, outerDepth+depth
		return func() {
			top, depth = m.top, m.depth-outerDepth
			m.top, m.depth = outerTop, outerDepth
		}
	}
	resume = func() bool {
		defer enter()()
		_, paused := next()
		return paused
	}
	stop = func() {
		defer enter()()
		end()
	}
	return resume, stop
}
