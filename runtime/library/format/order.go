package format

import (
	"cmp"
	"reflect"
	"slices"
)

type entry struct{ key, element value }

func (p *Printer) sortedEntries(m value) (entries []entry) {
	if m.native != nil {
		for key, element := range reflect.NewAt(m.native, m.at).Elem().Seq2() {
			entries = append(entries, entry{p.copyOf(key), p.copyOf(element)})
		}
	} else {
		for key, element := range p.machine.Entries(m.declared, m.at) {
			entries = append(entries, entry{value{m.key, key}, value{m.elem, element}})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return p.compare(a.key, b.key) })
	return entries
}

// compare orders two map keys of one type.
func (p *Printer) compare(a, b value) (order int) {
	switch a.kind {
	case reflect.Struct:
		for i := 0; order == 0 && i < len(a.fields); i++ {
			order = p.compare(a.field(a.fields[i]), b.field(a.fields[i]))
		}
		return order
	case reflect.Array:
		for i := 0; order == 0 && i < a.length; i++ {
			order = p.compare(a.element(i), b.element(i))
		}
		return order
	case reflect.Interface:
		x, y := a.dynamic(), b.dynamic()
		if x == nil || y == nil {
			return compareBools(x != nil, y != nil)
		}
		a, b = p.open(x), p.open(y)
		// Go orders different types by where the linker put them, so any fixed order will do.
		if a.shape != b.shape {
			return cmp.Compare(a.name, b.name)
		}
		return p.compare(a, b)
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan:
		return cmp.Compare(uintptr(a.address()), uintptr(b.address()))
	}
	switch x, y := a.basic(), b.basic(); {
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		return cmp.Compare(x.Uint(), y.Uint())
	case x.CanFloat():
		return cmp.Compare(x.Float(), y.Float())
	case x.CanComplex():
		return cmp.Or(cmp.Compare(real(x.Complex()), real(y.Complex())), cmp.Compare(imag(x.Complex()), imag(y.Complex())))
	case a.kind == reflect.Bool:
		return compareBools(x.Bool(), y.Bool())
	default:
		return cmp.Compare(x.String(), y.String())
	}
}

func compareBools(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return 1
	}
	return -1
}
