package interp

import (
	"fmt"
	"go/types"
	"io"
	"iter"
	"unsafe"

	"stride/runtime/internal/check"
	"stride/runtime/library/format"
	"stride/runtime/protocol"
)

// printing returns the version of one of fmt's functions that understands a Box, or else nil.
func (m *Machine) printing(name string) any {
	p := m.printer
	switch name {
	case "fmt.Append":
		return p.Append
	case "fmt.Appendln":
		return p.Appendln
	case "fmt.Appendf":
		return p.Appendf
	case "fmt.errorf":
		return p.Errorf
	case "fmt.Sprint":
		return func(a ...any) string { return string(p.Append(nil, a...)) }
	case "fmt.Sprintln":
		return func(a ...any) string { return string(p.Appendln(nil, a...)) }
	case "fmt.Sprintf":
		return func(format string, a ...any) string { return string(p.Appendf(nil, format, a...)) }
	case "fmt.Print":
		return func(a ...any) (int, error) { return m.Stdout.Write(p.Append(nil, a...)) }
	case "fmt.Println":
		return func(a ...any) (int, error) { return m.Stdout.Write(p.Appendln(nil, a...)) }
	case "fmt.Printf":
		return func(format string, a ...any) (int, error) { return m.Stdout.Write(p.Appendf(nil, format, a...)) }
	case "fmt.Fprint":
		return func(w io.Writer, a ...any) (int, error) { return write(w, p.Append(nil, a...)) }
	case "fmt.Fprintln":
		return func(w io.Writer, a ...any) (int, error) { return write(w, p.Appendln(nil, a...)) }
	case "fmt.Fprintf":
		return func(w io.Writer, format string, a ...any) (int, error) { return write(w, p.Appendf(nil, format, a...)) }
	case "fmt.Sscan":
		return func(s string, a ...any) (int, error) { return fmt.Sscan(s, p.Targets(a)...) }
	case "fmt.Sscanln":
		return func(s string, a ...any) (int, error) { return fmt.Sscanln(s, p.Targets(a)...) }
	case "fmt.Sscanf":
		return func(s, format string, a ...any) (int, error) { return fmt.Sscanf(s, format, p.Targets(a)...) }
	case "fmt.Fscan":
		return func(r io.Reader, a ...any) (int, error) { return fmt.Fscan(r, p.Targets(a)...) }
	case "fmt.Fscanln":
		return func(r io.Reader, a ...any) (int, error) { return fmt.Fscanln(r, p.Targets(a)...) }
	case "fmt.Fscanf":
		return func(r io.Reader, format string, a ...any) (int, error) { return fmt.Fscanf(r, format, p.Targets(a)...) }
	}
	return nil
}

// Sprint formats a value that a Call returned, as the program's own fmt.Sprint would.
func (m *Machine) Sprint(value any) (text string, failure *Failure) {
	failure = m.guard(func() { text = string(m.printer.Append(nil, value)) })
	return text, failure
}

// inspector shows a Machine's values to its Printer.
type inspector struct{ m *Machine }

var _ format.Machine = inspector{}

func (inspector) Open(value any) (types.Type, unsafe.Pointer) {
	if box, ok := value.(Box); ok {
		return box.Type.Go, box.Address()
	}
	return nil, nil
}

func (in inspector) Entries(t types.Type, at unsafe.Pointer) iter.Seq2[unsafe.Pointer, unsafe.Pointer] {
	table := in.m.mapOf(t)
	return func(yield func(key, element unsafe.Pointer) bool) {
		for entries := table.at(at).MapRange(); entries.Next(); {
			key, element := table.key.allocate(), table.elem.allocate()
			table.key.at(key).SetIterKey(entries)
			table.elem.at(element).SetIterValue(entries)
			if !yield(key, element) {
				return
			}
		}
	}
}

func (in inspector) Bind(t types.Type, at unsafe.Pointer, method string, function any) {
	in.m.typeOf(t).bind(at, method, function)
}

func (in inspector) Catch(run func()) (value any, panicked bool) {
	defer func() {
		if r := recover(); r != nil {
			t := in.m.catch(r)
			if t.verdict != "" {
				panic(t)
			}
			value, panicked = t.value, true
		}
	}()
	run()
	return nil, false
}

func (in inspector) TooDeep() {
	in.m.abort(protocol.StackLimit, "this value cannot be printed, since it contains itself")
}

func write(w io.Writer, text []byte) (int, error) {
	if w == nil {
		check.Nil()
	}
	return w.Write(text)
}
