package kernel

import (
	"go/types"

	"stride/runtime/internal/intrinsic"
	"stride/runtime/internal/layout"
)

// An operand is a Go value: its leaves in order or, if it is large, the address of a copy that nothing changes.
type operand []*value

// maxLeaves is the number of leaves above which a value is large.
const maxLeaves = 40

// A leaf is one of the scalars that make up a value.
type leaf struct {
	offset int
	kind   kind
	// frozen leaves are part of something that holds a pointer, which compiled code never writes to Go's memory.
	frozen bool
	// hostType is set on a pointer that a GPU could not follow, to the type that holds it.
	hostType types.Type
	// view is the View that the leaf is part of, which begins at viewOffset.
	view       *types.Struct
	viewOffset int
}

func (l leaf) isFunc() bool { return l.hostType != nil && isFunc(l.hostType) }

func kindOf(t types.Type) kind {
	return [...]kind{
		types.Bool: boolean, types.Int: i64, types.Int8: i8, types.Int16: i16, types.Int32: i32, types.Int64: i64,
		types.Uint: u64, types.Uint8: u8, types.Uint16: u16, types.Uint32: u32, types.Uint64: u64, types.Uintptr: u64,
		types.Float32: f32, types.Float64: f64, types.Complex64: f32, types.Complex128: f64,
		types.String: ptr, types.UnsafePointer: ptr, types.UntypedNil: ptr,
	}[types.Default(t).Underlying().(*types.Basic).Kind()]
}

// eachLeaf visits the leaves of a value of type t, until visit returns false.
func eachLeaf(t types.Type, at int, inView bool, visit func(leaf) bool) bool {
	header := func(kinds ...kind) bool {
		for word, k := range kinds {
			l := leaf{offset: at + word*layout.Word, kind: k, frozen: true}
			if k == ptr && !inView {
				l.hostType = t
			}
			if !visit(l) {
				return false
			}
		}
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch k := kindOf(u); {
		case layout.Is(u, types.IsString):
			return header(ptr, i64)
		case layout.Is(u, types.IsComplex):
			return visit(leaf{offset: at, kind: k}) && visit(leaf{offset: at + k.size(), kind: k})
		case k != ptr:
			return visit(leaf{offset: at, kind: k, frozen: inView})
		}
	case *types.Struct:
		if intrinsic.IsView(u) {
			visitOuter := visit
			inView, visit = true, func(l leaf) bool {
				l.view, l.viewOffset = u, at
				return visitOuter(l)
			}
		}
		for i, fieldAt := range layout.Offsets(u) {
			if !eachLeaf(u.Field(i).Type(), at+int(fieldAt), inView, visit) {
				return false
			}
		}
		return true
	case *types.Array:
		size := layout.Size(u.Elem())
		for i := 0; size > 0 && i < int(u.Len()); i++ {
			if !eachLeaf(u.Elem(), at+i*size, inView, visit) {
				return false
			}
		}
		return true
	case *types.Slice:
		return header(ptr, i64, i64)
	case *types.Interface:
		return header(ptr, ptr)
	}
	return header(ptr)
}

// leavesOf lists the leaves of type t, unless there are more than limit.
func leavesOf(t types.Type, limit int) (leaves []leaf, complete bool) {
	complete = eachLeaf(t, 0, false, func(l leaf) bool {
		leaves = append(leaves, l)
		return len(leaves) <= limit
	})
	return leaves, complete
}

func isLarge(t types.Type) bool {
	_, small := leavesOf(t, maxLeaves)
	return !small
}

// width is the length of an operand of type t.
func width(t types.Type) int {
	if leaves, small := leavesOf(t, maxLeaves); small {
		return len(leaves)
	}
	return 1
}

// contains reports whether a value of type t has a part, itself included, for which match is true. Views have no parts.
func contains(t types.Type, match func(types.Type) bool) bool {
	if match(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		return contains(u.Elem(), match)
	case *types.Struct:
		for field := range u.Fields() {
			if !intrinsic.IsView(u) && contains(field.Type(), match) {
				return true
			}
		}
	}
	return false
}

func isArray(t types.Type) bool {
	_, ok := t.Underlying().(*types.Array)
	return ok
}

// isReference reports whether t is a pointer, a slice, a string or the like.
func isReference(t types.Type) bool {
	_, isStruct := t.Underlying().(*types.Struct)
	return !isStruct && !isArray(t) && !layout.Is(t, types.IsBoolean|types.IsNumeric)
}

func holdsPointers(t types.Type) bool {
	return contains(t, func(part types.Type) bool { return isReference(part) || intrinsic.IsView(part) })
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok || t.Underlying() == types.Typ[types.UnsafePointer]
}
