package differential

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

type class int

const (
	boolean class = iota
	signed
	unsigned
	float
	complexNumber
	array
	structure
	pointer
	slice
	view
)

// A typ is a Go type. That of a slice or a View includes a length, which its variables keep.
type typ struct {
	name   string
	class  class
	bits   int
	elem   *typ
	length int
	fields []*typ // named f0, f1 and so on
	// access is the arguments of a View's At, with %s for the index.
	access string
}

func basic(c class, bits int) *typ {
	names := map[class]string{signed: "int", unsigned: "uint", float: "float", complexNumber: "complex"}
	return &typ{name: fmt.Sprint(names[c], bits), class: c, bits: bits}
}

func boolType() *typ { return &typ{name: "bool"} }
func intType() *typ  { return &typ{name: "int", class: signed, bits: 64} }

func arrayOf(elem *typ, length int) *typ {
	return &typ{name: fmt.Sprintf("[%d]%s", length, elem.name), class: array, elem: elem, length: length}
}

func sliceOf(elem *typ, length int) *typ {
	return &typ{name: "[]" + elem.name, class: slice, elem: elem, length: length}
}

func pointerTo(elem *typ) *typ { return &typ{name: "*" + elem.name, class: pointer, elem: elem} }

func (t *typ) isInteger() bool { return t.class == signed || t.class == unsigned }
func (t *typ) isScalar() bool  { return t.class < array }

// isValue reports whether t holds no pointer.
func (t *typ) isValue() bool { return t.class < pointer }

// limits are the least and the greatest value of an integer type.
func (t *typ) limits() (low, high *big.Int) {
	low, high = new(big.Int), new(big.Int).SetUint64(math.MaxUint64>>(64-t.bits))
	if t.class == signed {
		low.Not(high.Rsh(high, 1))
	}
	return low, high
}

// reaches reports whether t, or a part of it, is one that match accepts.
func (t *typ) reaches(match func(*typ) bool) bool {
	return match(t) || t.elem != nil && t.class != view && t.elem.reaches(match) ||
		slices.ContainsFunc(t.fields, func(field *typ) bool { return field.reaches(match) })
}

func (t *typ) is(other *typ) bool { return t.name == other.name }

// chooseTypes keeps to a few types, so that variables often meet and alias.
func (g *generator) chooseTypes() {
	g.scalars = []*typ{intType(), g.anyInteger(), pick(g, g.anyInteger(), basic(float, 32), basic(float, 64), basic(float, 64))}
	if g.chance(40) {
		g.scalars = append(g.scalars, pick(g, boolType(), basic(float, 32), basic(complexNumber, 64), basic(complexNumber, 128)))
	}
	if g.chance(20) {
		named := *g.scalars[1]
		named.name = g.name("number")
		g.declare("type %s %s", named.name, g.scalars[1].name)
		g.scalars[1] = &named
	}
	small := g.structOf(g.scalar(), g.scalar(), arrayOf(g.scalar(), g.between(1, 3)))
	g.aggregates = []*typ{small, arrayOf(g.scalar(), g.between(4, 12))}
	// The translator keeps a value of more than 40 numbers in memory, and a smaller one in registers.
	switch g.IntN(8) {
	case 0, 1:
		g.aggregates = append(g.aggregates, arrayOf(g.scalar(), g.between(39, 44)))
	case 2:
		g.aggregates = append(g.aggregates, g.structOf(small, arrayOf(g.scalar(), 40), g.scalar()))
	case 3:
		g.aggregates = append(g.aggregates, g.structOf(append(slices.Repeat([]*typ{g.scalar()}, 40), small)...))
	case 4:
		g.aggregates = append(g.aggregates, arrayOf(pick(g, small, arrayOf(g.scalar(), 3)), g.between(2, 3)))
	}
}

func (g *generator) structOf(fields ...*typ) *typ {
	t := &typ{name: g.name("record"), class: structure, fields: fields}
	var text strings.Builder
	for i, field := range fields {
		fmt.Fprintf(&text, "f%d %s\n", i, field.name)
	}
	g.declare("type %s struct {\n%s}", t.name, &text)
	return t
}

func (g *generator) anyInteger() *typ {
	if g.chance(10) {
		return &typ{name: pick(g, "uint", "uintptr"), class: unsigned, bits: 64}
	}
	return basic(pick(g, signed, unsigned), 8<<g.IntN(4))
}

func (g *generator) scalar() *typ { return pick(g, g.scalars...) }

func (g *generator) integer() *typ { return pick(g, g.scalars[:2]...) }

// real is a scalar type that has an order.
func (g *generator) real() *typ { return pick(g, g.scalars[:3]...) }

func (g *generator) valueType() *typ {
	if g.chance(30) {
		return pick(g, g.aggregates...)
	}
	return g.scalar()
}

// literal is a constant that a scalar type can hold, most often one at an edge.
func (g *generator) literal(t *typ) string {
	switch t.class {
	case boolean:
		return pick(g, "true", "false")
	case complexNumber:
		part := basic(float, t.bits/2)
		return fmt.Sprintf("complex(%s, %s)", g.literal(part), g.literal(part))
	case float:
		edges := []string{"math.MaxFloat32", "math.SmallestNonzeroFloat32", "0x1p-126", "16777217", "0x1p31", "0x1p63"}
		if t.bits == 64 {
			edges = append(edges, "math.MaxFloat64", "math.SmallestNonzeroFloat64", "0x1p-1022", "(0x1p52 + 1)", "0.49999999999999994")
		}
		ordinary := fmt.Sprintf("%.3f", g.Float64()*10)
		return fmt.Sprintf("(%s%s)", pick(g, "", "-"), pick(g, "0.0", "1.0", "0.5", "2.5", "0.1", ordinary, ordinary, ordinary, pick(g, edges...)))
	}
	low, high := t.limits()
	n := pick(g, new(big.Int), new(big.Int), low, high, new(big.Int).Lsh(big.NewInt(1), g.UintN(uint(t.bits))), new(big.Int).SetUint64(g.Uint64()))
	n = new(big.Int).Add(n, big.NewInt(pick[int64](g, 0, 0, 1, -1, 2, 3, 7)))
	size := new(big.Int).Lsh(big.NewInt(1), uint(t.bits))
	return fmt.Sprintf("(%v)", n.Add(n.Mod(n.Sub(n, low), size), low))
}

// edge is like literal, but is no constant to Go's type checker, so it may overflow or be a NaN.
func (g *generator) edge(t *typ) string {
	switch {
	case t.class == complexNumber:
		part := basic(float, t.bits/2)
		return fmt.Sprintf("complex(%s, %s)", g.edge(part), g.edge(part))
	case t.class == float && g.chance(25):
		return fmt.Sprintf("%s(math.%s)", t.name, pick(g, "NaN()", "Inf(1)", "Inf(-1)", "Copysign(0, -1)", "Copysign(0, -1)"))
	}
	return fmt.Sprintf("same[%s](%s)", t.name, g.literal(t))
}

// composite is a literal of an array or a struct, a few of whose parts are written by part.
func (g *generator) composite(t *typ, part func(*typ) string) string {
	var elements []string
	count := max(t.length, len(t.fields))
	for _, i := range g.Perm(count)[:min(count, g.IntN(5))] {
		if t.class == structure {
			elements = append(elements, fmt.Sprintf("f%d: %s", i, part(t.fields[i])))
		} else {
			elements = append(elements, fmt.Sprintf("%d: %s", i, part(t.elem)))
		}
	}
	return fmt.Sprintf("(%s{%s})", t.name, strings.Join(elements, ", "))
}

// initial is a value that needs no variable.
func (g *generator) initial(t *typ) string {
	if t.isScalar() {
		return g.edge(t)
	}
	return g.composite(t, g.initial)
}
