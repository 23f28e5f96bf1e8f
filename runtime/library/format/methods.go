package format

import (
	"fmt"
	"reflect"
	"strings"
)

// method lets v print itself, and reports whether it could.
func (o *output) method(v value, d directive) bool {
	if d.verb == 'w' {
		if !o.wraps || !v.has("Error") {
			o.badVerb(v, d)
			return true
		}
		d.verb = 'v'
	}
	name, verb := "", d.verb
	switch {
	case v.has("Format"):
		o.guarded(v, d, "Format", func() {
			var format func(fmt.State, rune)
			o.bind(v, "Format", &format)
			format(state{o, d}, verb)
		})
		return true
	case d.goSyntax:
		name, verb = "GoString", 's'
	case !strings.ContainsRune(verbsFor(reflect.String), verb):
	case v.has("Error"):
		name = "Error"
	default:
		name = "String"
	}
	if !v.has(name) {
		return false
	}
	o.guarded(v, d, name, func() {
		var text func() string
		o.bind(v, name, &text)
		o.real(d, verb, text())
	})
	return true
}

// guarded turns a method's panic into text.
func (o *output) guarded(v value, d directive, method string, call func()) {
	isNil := v.kind == reflect.Pointer && v.address() == nil
	if o.panicking && !isNil {
		call()
		return
	}
	switch cause, panicked := o.machine.Catch(call); {
	case !panicked:
	case isNil:
		o.write("<nil>")
	default:
		o.write("%!", string(d.verb), "(PANIC=", method, " method: ")
		o.panicking = true
		o.operand(cause, directive{verb: 'v'})
		o.panicking = false
		o.write(")")
	}
}

// state is what a Format method is given.
type state struct {
	out       *output
	directive directive
}

func (s state) Width() (int, bool)     { return s.directive.width, s.directive.hasWidth }
func (s state) Precision() (int, bool) { return s.directive.precision, s.directive.hasPrecision }
func (s state) Flag(flag int) bool     { return strings.ContainsRune(s.directive.flags, rune(flag)) }

func (s state) Write(text []byte) (int, error) {
	s.out.text = append(s.out.text, text...)
	return len(text), nil
}
