package interp

import (
	"fmt"
	"io"
	"math/rand"
	rand2 "math/rand/v2"
	"reflect"
	"slices"
	"unsafe"
)

// No method can be added to a native type at run time, so each interface that
// the library's functions take has an adapter, whose methods call func fields.

type errorAdapter struct {
	value any
	text  func() string
}

func (a *errorAdapter) Error() string { return a.text() }

type writer func([]byte) (int, error)

func (w writer) Write(data []byte) (int, error) { return w(data) }

type stringWriter struct {
	writer
	writeString func(string) (int, error)
}

func (w stringWriter) WriteString(text string) (int, error) { return w.writeString(text) }

type reader func([]byte) (int, error)

func (r reader) Read(data []byte) (int, error) { return r(data) }

type runeScanner struct {
	reader
	readRune   func() (rune, int, error)
	unreadRune func() error
}

func (s runeScanner) ReadRune() (rune, int, error) { return s.readRune() }
func (s runeScanner) UnreadRune() error            { return s.unreadRune() }

type source struct {
	int63 func() int64
	seed  func(int64)
}

func (s source) Int63() int64    { return s.int63() }
func (s source) Seed(seed int64) { s.seed(seed) }

type wideSource func() uint64

func (s wideSource) Uint64() uint64 { return s() }

type state struct {
	writer
	width, precision func() (int, bool)
	flag             func(int) bool
}

func (s state) Width() (int, bool)     { return s.width() }
func (s state) Precision() (int, bool) { return s.precision() }
func (s state) Flag(c int) bool        { return s.flag(c) }

// adapt gives a native implementation of an interface for a value that the program knows to have it.
// It keeps the further methods that native code would look for.
func (m *Machine) adapt(value any, wanted reflect.Type) any {
	box, ok := value.(Box)
	if !ok {
		return value
	}
	t, receiver := box.Type, box.Address()
	bind := func(name string, function any) bool { return t.bind(receiver, name, function) }
	switch wanted {
	case reflect.TypeFor[error]():
		a := &errorAdapter{value: box}
		bind("Error", &a.text)
		return a
	case reflect.TypeFor[io.Writer]():
		var w stringWriter
		if bind("Write", (*func([]byte) (int, error))(&w.writer)); bind("WriteString", &w.writeString) {
			return w
		}
		return w.writer
	case reflect.TypeFor[io.Reader]():
		var s runeScanner
		if bind("Read", (*func([]byte) (int, error))(&s.reader)); bind("ReadRune", &s.readRune) && bind("UnreadRune", &s.unreadRune) {
			return s
		}
		return s.reader
	case reflect.TypeFor[rand.Source](), reflect.TypeFor[rand2.Source]():
		var s struct {
			source
			wideSource
		}
		bind("Int63", &s.int63)
		if bind("Seed", &s.seed); bind("Uint64", (*func() uint64)(&s.wideSource)) {
			return s
		}
		return s.source
	case reflect.TypeFor[fmt.State]():
		var s state
		bind("Write", (*func([]byte) (int, error))(&s.writer))
		bind("Width", &s.width)
		bind("Precision", &s.precision)
		bind("Flag", &s.flag)
		return s
	}
	panic(&reflect.ValueError{Method: "adapting to " + wanted.String()})
}

// bind sets *function, a native func variable, to a method of the value at an
// address, and reports whether t has a method of that name and signature.
func (t *Type) bind(receiver unsafe.Pointer, name string, function any) bool {
	variable := reflect.ValueOf(function).Elem()
	if t.signatureOf(name) != variable.Type().String() {
		return false
	}
	method := t.method(nil, name)
	variable.Set(t.machine.nativeFunc(variable.Type(), closureOf(func(_ *Closure, args addresses, result unsafe.Pointer) {
		method.call(nil, slices.Concat(addresses{receiver}, args), result)
	})))
	return true
}
