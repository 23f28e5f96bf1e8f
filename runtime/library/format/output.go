package format

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unsafe"
)

// deepestValue bounds the nesting of what is printed, which only a value that contains itself reaches.
const deepestValue = 100_000

// output is the state of one call.
type output struct {
	*Printer
	text  []byte
	wraps bool // %w is allowed

	complaining bool // inside the text for a bad verb, where no method is called
	panicking   bool // inside the text for a method's panic
}

// access says whether a value's methods may be called, which they may not be below an unexported field.
type access int

const (
	visible access = iota
	// embedded is an unexported embedded field, whose own exported fields are visible again.
	embedded
	hidden
)

func (a access) ofElement() access {
	if a == visible {
		return visible
	}
	return hidden
}

func (a access) ofField(f field) access {
	switch {
	case a != hidden && f.exported:
		return visible
	case a != hidden && f.embedded:
		return embedded
	}
	return hidden
}

func (o *output) write(parts ...string) {
	for _, part := range parts {
		o.text = append(o.text, part...)
	}
}

func (o *output) real(d directive, verb rune, leaf any) {
	o.text = fmt.Appendf(o.text, d.spelled(verb), leaf)
}

func (o *output) operand(operand any, d directive) {
	// A verb that is no letter might be read as a flag or a width if it were spelled again.
	if _, isError := operand.(error); o.isPlain(operand) && unicode.IsLetter(d.verb) && (d.verb != 'w' || !isError) {
		o.real(d, d.verb, operand)
		return
	}
	if operand == nil {
		o.write("%!", string(d.verb), "(<nil>)")
		return
	}
	v := o.open(operand)
	switch d.verb {
	case 'T':
		o.real(d, 's', v.name)
	case 'p':
		o.pointer(v, d)
	default:
		o.value(v, d, visible, 0)
	}
}

func (o *output) value(v value, d directive, a access, depth int) {
	if depth > deepestValue {
		o.machine.TooDeep()
	}
	if v.kind != reflect.Interface && a == visible && !o.complaining && o.method(v, d) {
		return
	}
	switch v.kind {
	case reflect.Interface:
		switch content := v.dynamic(); {
		case content != nil:
			o.value(o.open(content), d, a.ofElement(), depth+1)
		case d.goSyntax:
			o.write(v.name, "(nil)")
		default:
			o.write("<nil>")
		}
	case reflect.Struct:
		o.list(v, d, "{", "}", len(v.fields), func(i int) {
			if d.fieldNames || d.goSyntax {
				o.write(v.fields[i].label, ":")
			}
			o.value(v.field(v.fields[i]), d, a.ofField(v.fields[i]), depth+1)
		})
	case reflect.Map:
		entries := o.sortedEntries(v)
		o.list(v, d, "map[", "]", len(entries), func(i int) {
			o.value(entries[i].key, d, a.ofElement(), depth+1)
			o.write(":")
			o.value(entries[i].element, d, a.ofElement(), depth+1)
		})
	case reflect.Array, reflect.Slice:
		first, count := v.elements()
		if v.elem.kind == reflect.Uint8 && strings.ContainsRune("sqxX", d.verb) {
			o.real(d, d.verb, unsafe.Slice((*byte)(first), count))
			return
		}
		o.list(v, d, "[", "]", count, func(i int) { o.value(v.element(i), d, a.ofElement(), depth+1) })
	case reflect.Pointer:
		if depth == 0 && v.address() != nil && v.elem.isComposite() {
			o.write("&")
			o.value(value{v.elem, v.address()}, d, a, depth+1)
			return
		}
		o.pointer(v, d)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		o.pointer(v, d)
	default:
		if strings.ContainsRune(verbsFor(v.kind), d.verb) {
			o.leaf(d, v.basic().Interface())
		} else {
			o.badVerb(v, d)
		}
	}
}

func (s *shape) isComposite() bool {
	return s.kind == reflect.Struct || s.kind == reflect.Array || s.kind == reflect.Slice || s.kind == reflect.Map
}

func verbsFor(kind reflect.Kind) string {
	switch kind {
	case reflect.Bool:
		return "vt"
	case reflect.String:
		return "vsqxX"
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return "vbeEfFgGxX"
	}
	return "vbcdoOqxXU"
}

func (o *output) list(v value, d directive, opening, closing string, count int, member func(i int)) {
	separator := " "
	if d.goSyntax {
		if (v.kind == reflect.Slice || v.kind == reflect.Map) && v.address() == nil {
			o.write(v.name, "(nil)")
			return
		}
		opening, separator, closing = v.name+"{", ", ", "}"
	}
	o.write(opening)
	for i := range count {
		if i > 0 {
			o.write(separator)
		}
		member(i)
	}
	o.write(closing)
}

// leaf prints a basic value or an address with a verb that suits it.
func (o *output) leaf(d directive, leaf any) {
	if !o.complaining || d.goSyntax || d.fieldNames {
		o.real(d, d.verb, leaf)
		return
	}
	// A complaint keeps the bad verb's meaning of + and #, which only another bad verb can ask for.
	_, complaint, _ := strings.Cut(fmt.Sprintf(d.spelled('!'), leaf), "=")
	o.write(strings.TrimSuffix(complaint, ")"))
}

func (o *output) pointer(v value, d directive) {
	switch {
	case v.isBasic(), v.kind == reflect.Struct, v.kind == reflect.Array, !strings.ContainsRune("vpbodxX", d.verb):
		o.badVerb(v, d)
	case d.goSyntax:
		o.write("(", v.name, strings.TrimPrefix(fmt.Sprintf(d.spelled('v'), v.address()), "(unsafe.Pointer"))
	default:
		o.leaf(d, v.address())
	}
}

func (o *output) badVerb(v value, d directive) {
	o.write("%!", string(d.verb), "(", v.name, "=")
	o.complaining, d.verb = true, 'v'
	o.value(v, d, visible, 0)
	o.complaining = false
	o.write(")")
}
