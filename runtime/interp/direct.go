package interp

import (
	"math/rand"
	rand2 "math/rand/v2"
	"reflect"
	"strings"
	"unsafe"

	"stride/runtime/internal/core"
)

// direct calls a native function without reflect, which takes ten times as
// long as most of them, if its signature is one that programs use in loops.
func (m *Machine) direct(native any) callable {
	switch f := native.(type) {
	case func() float64:
		return func(_ *Closure, _ addresses, result unsafe.Pointer) { *(*float64)(result) = f() }
	case func() int:
		return func(_ *Closure, _ addresses, result unsafe.Pointer) { *(*int)(result) = f() }
	case func() float32:
		return func(_ *Closure, _ addresses, result unsafe.Pointer) { *(*float32)(result) = f() }
	case func() uint64:
		return func(_ *Closure, _ addresses, result unsafe.Pointer) { *(*uint64)(result) = f() }
	case func(*core.Policy, string, unsafe.Pointer, uintptr, any):
		return func(_ *Closure, args addresses, _ unsafe.Pointer) {
			f(*(**core.Policy)(args[0]), *(*string)(args[1]), *(*unsafe.Pointer)(args[2]), *(*uintptr)(args[3]), *(*any)(args[4]))
		}
	case func(float64) float64:
		return direct1(f)
	case func(float64) bool:
		return direct1(f)
	case func(int) int:
		return direct1(f)
	case func(int) string:
		return direct1(f)
	case func(rune) bool:
		return direct1(f)
	case func(rune) rune:
		return direct1(f)
	case func(string) string:
		return direct1(f)
	case func(uint64) int:
		return direct1(f)
	case func(*rand.Rand) float64:
		return direct1(f)
	case func(*rand2.Rand) float64:
		return direct1(f)
	case func(*rand.Rand) float32:
		return direct1(f)
	case func(*rand.Rand) int:
		return direct1(f)
	case func(*rand.Rand) int64:
		return direct1(f)
	case func(*rand2.Rand) uint64:
		return direct1(f)
	case func(float64, float64) float64:
		return direct2(f)
	case func(string, string) bool:
		return direct2(f)
	case func(string, string) int:
		return direct2(f)
	case func(*rand.Rand, int) int:
		return direct2(f)
	case func(*rand2.Rand, int) int:
		return direct2(f)
	case func(*strings.Builder, byte) error:
		return direct2(func(b *strings.Builder, c byte) any { return f(b, c) })
	case func(*strings.Builder, rune) (int, error):
		return directWrite(f)
	case func(*strings.Builder, string) (int, error):
		return directWrite(f)
	case func(string, ...any) string:
		return direct2(func(format string, operands []any) string { return f(format, operands...) })
	}
	return nil
}

func direct1[A, R any](f func(A) R) callable {
	return func(_ *Closure, args addresses, result unsafe.Pointer) { *(*R)(result) = f(*(*A)(args[0])) }
}

func direct2[A, B, R any](f func(A, B) R) callable {
	return func(_ *Closure, args addresses, result unsafe.Pointer) {
		*(*R)(result) = f(*(*A)(args[0]), *(*B)(args[1]))
	}
}

func directWrite[A any](write func(*strings.Builder, A) (int, error)) callable {
	type results struct {
		count int
		err   any
	}
	return direct2(func(b *strings.Builder, text A) results {
		count, err := write(b, text)
		return results{count, err}
	})
}

// directCallback makes a func of type t without reflect, if it is one with which a sort calls back.
func (m *Machine) directCallback(t reflect.Type, closure *Closure) any {
	if t != reflect.TypeFor[func(int, int) bool]() && t != reflect.TypeFor[func(int, int)]() {
		return nil
	}
	// A callee copies its arguments first and sets its result last, so all calls can share these.
	var first, second int
	var answer bool
	args := addresses{unsafe.Pointer(&first), unsafe.Pointer(&second)}
	less := func(i, j int) bool {
		first, second = i, j
		m.callBack(closure, args, unsafe.Pointer(&answer))
		return answer
	}
	if t.NumOut() == 0 {
		return func(i, j int) { less(i, j) }
	}
	return less
}
