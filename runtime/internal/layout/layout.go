// Package layout says how values lie in memory. The interpreter and compiled
// code both use Go's own layout, so each reads the other's values in place.
package layout

import (
	"go/constant"
	"go/types"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"
)

// Word is the size of an int and of a pointer.
const Word = 8

// Slice is the header of a slice of any type.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// Cursor is how far a range over a string has come.
type Cursor struct {
	Text string
	At   int
}

func sizes() types.Sizes { return types.SizesFor("gc", "amd64") }

// Size is the size of a value of type t.
func Size(t types.Type) int { return int(sizes().Sizeof(types.Default(t))) }

// Align is the alignment of a value of type t.
func Align(t types.Type) int { return int(sizes().Alignof(t)) }

// Offsets gives the offset of each field of a struct.
func Offsets(s *types.Struct) []int64 { return sizes().Offsetsof(slices.Collect(s.Fields())) }

// Elem is the type that a pointer points to, or that a slice or an array holds.
func Elem(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }

// Is reports whether t is a basic type with one of the given properties.
func Is(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// Bits returns a boolean or numeric constant as it lies in memory: one word for each of its parts.
func Bits(c *ssa.Const) []uint64 {
	float := func(v constant.Value, size int) uint64 {
		// Constants have no negative zero, even when a tiny one underflows.
		if size == 4 {
			f, _ := constant.Float32Val(v)
			return uint64(math.Float32bits(f + 0))
		}
		f, _ := constant.Float64Val(v)
		return math.Float64bits(f + 0)
	}
	switch t := c.Type(); {
	case Is(t, types.IsBoolean) && constant.BoolVal(c.Value):
		return []uint64{1}
	case Is(t, types.IsBoolean):
		return []uint64{0}
	case Is(t, types.IsFloat):
		return []uint64{float(constant.ToFloat(c.Value), Size(t))}
	case Is(t, types.IsComplex):
		return []uint64{float(constant.Real(c.Value), Size(t)/2), float(constant.Imag(c.Value), Size(t)/2)}
	case Is(t, types.IsInteger) && !Is(t, types.IsUnsigned):
		return []uint64{uint64(c.Int64())}
	}
	return []uint64{c.Uint64()}
}
