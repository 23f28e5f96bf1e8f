package sim

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"
)

// Reducer combines values that are one Element, or an array of them. They hold no pointers.
type Reducer struct {
	Element  reflect.Type
	Identity []byte
	// Join combines the element at other into the one at into.
	Join func(into, other unsafe.Pointer)
	// IsSum says that it is par.Sum.
	IsSum bool
}

func (r *Reducer) isIdentity(value []byte) bool { return bytes.Equal(value, r.Identity) }

// join skips the elements of other that have not left the identity.
func (r *Reducer) join(into, other []byte) {
	size := int(r.Element.Size())
	for at := 0; at < len(into); at += size {
		if !bytes.Equal(other[at:at+size], r.Identity[at:at+size]) {
			r.Join(unsafe.Pointer(&into[at]), unsafe.Pointer(&other[at]))
		}
	}
}

// probes are running values for a body that never leaves the identity, as a product under a sum or a minimum under Max does not.
// Only for a sum or an extreme of real numbers is every value known to be a fair one.
func (r *Reducer) probes() [][]byte {
	t := realType(r.Element.Kind())
	if t == nil {
		return nil
	}
	valueOf := func(number any) []byte {
		value := newValue(r.Identity)
		reflect.NewAt(t, addressOf(value)).Elem().Set(reflect.ValueOf(number).Convert(t))
		return value
	}
	switch identity := reflect.NewAt(t, addressOf(r.Identity)).Elem().Convert(reflect.TypeFor[float64]()).Float(); {
	case r.IsSum:
		return [][]byte{valueOf(1)}
	case math.Abs(identity) >= math.MaxInt32:
		return [][]byte{valueOf(1), valueOf(1_000_000_000), valueOf(-1_000_000_000)}
	}
	return nil
}

// newValue is a copy that is aligned for any type.
func newValue(of []byte) []byte {
	value := bytesAt(unsafe.Pointer(unsafe.SliceData(make([]uint64, len(of)/8+1))), len(of))
	copy(value, of)
	return value
}

// leaves lists the numbers and booleans of a value.
func (r *Reducer) leaves(value []byte) (all []reflect.Value) {
	var visit func(reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Struct:
			for _, field := range v.Fields() {
				visit(field)
			}
		case reflect.Array:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case reflect.Complex64, reflect.Complex128:
			all = append(all, reflect.ValueOf(float32(real(v.Complex()))), reflect.ValueOf(float32(imag(v.Complex()))))
		default:
			all = append(all, v)
		}
	}
	for at := 0; at < len(value); at += int(r.Element.Size()) {
		visit(reflect.NewAt(r.Element, unsafe.Pointer(&value[at])).Elem())
	}
	return all
}

func (r *Reducer) format(value []byte) string {
	const most = 8
	leaves := r.leaves(value)
	var parts []string
	for _, leaf := range leaves[:min(len(leaves), most)] {
		parts = append(parts, fmt.Sprint(leaf))
	}
	if len(leaves) == 1 {
		return parts[0]
	}
	if len(leaves) > most {
		parts = append(parts, "…")
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// agreesEitherWay reports whether each element of got is the join of a's and b's, in one order or the other.
func (r *Reducer) agreesEitherWay(got, ab, ba, a, b []byte) bool {
	if bytes.Equal(got, ab) {
		return true
	}
	size := int(r.Element.Size())
	for at := 0; at < len(got); at += size {
		part := func(value []byte) []byte { return value[at : at+size] }
		if !r.agrees(part(got), part(ab), part(a), part(b)) && !r.agrees(part(got), part(ba), part(a), part(b)) {
			return false
		}
	}
	return true
}

// agrees reports whether got is want, which is the join of a and b, but for rounding and for who wins a tie.
func (r *Reducer) agrees(got, want, a, b []byte) bool {
	if bytes.Equal(got, want) {
		return true
	}
	gots, wants, as, bs, identities := r.leaves(got), r.leaves(want), r.leaves(a), r.leaves(b), r.leaves(r.Identity)
	scale, tie := 1e-3, false
	for i := range gots {
		for _, leaf := range []reflect.Value{as[i], bs[i], wants[i]} {
			if leaf.CanFloat() && !leaf.Equal(identities[i]) {
				scale = max(scale, math.Abs(leaf.Float()))
			}
		}
		tie = tie || as[i].Equal(bs[i]) && int(r.Element.Size()) == len(got)
	}
	for i, leaf := range gots {
		tolerance := 1e-6
		if leaf.Kind() == reflect.Float32 {
			tolerance = 1e-3
		}
		switch {
		case leaf.Equal(wants[i]), tie && len(gots) > 1 && (leaf.Equal(as[i]) || leaf.Equal(bs[i])) && !leaf.CanFloat():
		case !leaf.CanFloat(), math.Abs(leaf.Float()-wants[i].Float()) > tolerance*scale: // which no NaN is
			return false
		}
	}
	return true
}
