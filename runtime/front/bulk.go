package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"hash/maphash"
)

const (
	// maxValueBytes is the size of the largest variable that Go's linker accepts.
	maxValueBytes = 2e9
	maxInstances  = 2000
)

// bulk is how much a type asks of go/ssa.
type bulk struct {
	identity uint64
	parts    float64 // when written out in full
	cyclic   bool    // it is an unnamed type that contains itself
}

// scale measures types, with type parameters standing for given arguments.
type scale struct {
	seed      maphash.Seed
	arguments []bulk
	known     map[types.Type]bulk
}

func (s *scale) with(arguments []bulk) *scale {
	return &scale{s.seed, arguments, map[types.Type]bulk{}}
}

func (s *scale) list(list *types.TypeList) []bulk {
	var bulks []bulk
	for t := range list.Types() {
		bulks = append(bulks, s.measure(t))
	}
	return bulks
}

func (s *scale) identify(what any, parts []bulk) bulk {
	b := bulk{identity: maphash.Comparable(s.seed, what), parts: 1}
	for _, part := range parts {
		b.identity = maphash.Comparable(s.seed, [2]uint64{b.identity, part.identity})
		b.parts += part.parts
		b.cyclic = b.cyclic || part.cyclic
	}
	return b
}

// measure describes t as it is written, and so does not open a defined type.
func (s *scale) measure(t types.Type) bulk {
	t = types.Unalias(t)
	if b, ok := s.known[t]; ok {
		return b
	}
	s.known[t] = bulk{cyclic: true}
	var b bulk
	switch t := t.(type) {
	case *types.TypeParam:
		if b = s.identify(t, nil); t.Index() >= 0 && t.Index() < len(s.arguments) {
			b = s.arguments[t.Index()]
		}
	case *types.Named:
		b = s.identify(t.Obj(), s.list(t.TypeArgs()))
	case *types.Array:
		b = s.identify(t.Len(), []bulk{s.measure(t.Elem())})
	case *types.Basic:
		b = s.identify(t.Kind(), nil)
	default:
		kind, inner := components(t)
		parts := make([]bulk, len(inner))
		for i, part := range inner {
			parts[i] = s.measure(part)
		}
		b = s.identify(kind, parts)
	}
	s.known[t] = b
	return b
}

// components gives the types of which an unnamed composite type is made.
func components(t types.Type) (kind string, inner []types.Type) {
	switch t := t.(type) {
	case *types.Pointer:
		return "pointer", []types.Type{t.Elem()}
	case *types.Slice:
		return "slice", []types.Type{t.Elem()}
	case *types.Array:
		return "array", []types.Type{t.Elem()}
	case *types.Map:
		return "map", []types.Type{t.Key(), t.Elem()}
	case *types.Signature:
		return "func", []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			inner = append(inner, v.Type())
		}
		return "tuple", inner
	case *types.Struct:
		for field := range t.Fields() {
			inner = append(inner, field.Type())
		}
		return "struct", inner
	case *types.Interface:
		for method := range t.Methods() {
			inner = append(inner, method.Type())
		}
		return "interface", inner
	}
	return "", nil
}

// byteSizes remembers the sizes of types, without padding, in numbers that cannot overflow.
type byteSizes map[types.Type]float64

func (known byteSizes) of(t types.Type) float64 {
	size, ok := known[t]
	if ok {
		return size
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		size = float64(u.Len()) * known.of(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			size += known.of(field.Type())
		}
	case *types.Basic:
		if u.Info()&types.IsUntyped == 0 && u.Kind() != types.Invalid {
			size = float64(sizes().Sizeof(u))
		}
	default:
		size = 8
	}
	known[t] = size
	return size
}

// checkBulk refuses well-typed source whose types gc rejects or go/ssa cannot build in good time.
func (s *Session) checkBulk(info *types.Info, files ...*ast.File) Rejection {
	top, bytes := &scale{seed: maphash.MakeSeed(), known: map[types.Type]bulk{}}, byteSizes{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			expr, _ := node.(ast.Expr)
			t := info.Types[expr].Type
			if t == nil {
				continue
			}
			switch b := top.measure(t); {
			case b.cyclic:
				return Rejection{s.diagnose(expr.Pos(), "invalid recursive type: an anonymous interface refers to itself; give it a name")}
			case b.parts > maxParts:
				return Rejection{s.diagnose(expr.Pos(), tooManyParts)}
			case bytes.of(t) > maxValueBytes || bytes.ofSliceLiteral(expr, info) > maxValueBytes:
				return Rejection{s.diagnose(expr.Pos(), "this array or struct is too large: the limit is 2 GB; keep large data in a View")}
			}
		}
	}
	return s.checkInstances(top, info, files)
}

// ofSliceLiteral is the size of the array behind a literal such as []int{1 << 40: 1}.
func (known byteSizes) ofSliceLiteral(expr ast.Expr, info *types.Info) float64 {
	literal, isLiteral := expr.(*ast.CompositeLit)
	slice, isSlice := info.TypeOf(expr).Underlying().(*types.Slice)
	if !isLiteral || !isSlice {
		return 0
	}
	length := float64(len(literal.Elts))
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			index, _ := constant.Float64Val(constant.ToFloat(info.Types[pair.Key].Value))
			length = max(length, index)
		}
	}
	return length * known.of(slice.Elem())
}

// mention is an instance named in a generic function, or in a generic type or its
// methods. Session.generics lists them by that owner, and those of other code under nil.
type mention struct {
	pos       token.Pos
	generic   types.Object
	arguments *types.TypeList
}

// checkInstances follows generic code through the instances that go/ssa would make of it.
func (s *Session) checkInstances(top *scale, info *types.Info, files []*ast.File) Rejection {
	delete(s.generics, nil)
	collect := func(owner types.Object, root ast.Node) {
		for node := range ast.Preorder(root) {
			if id, ok := node.(*ast.Ident); ok && info.Instances[id].Type != nil {
				s.generics[owner] = append(s.generics[owner], mention{id.Pos(), info.Uses[id], info.Instances[id].TypeArgs})
			}
		}
	}
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				collect(genericOwner(info.Defs[decl.Name]), decl)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if t, ok := spec.(*ast.TypeSpec); ok && t.TypeParams != nil {
						collect(info.Defs[t.Name], spec)
					} else {
						collect(nil, spec)
					}
				}
			}
		}
	}

	seen := map[uint64]bool{}
	var follow func(owner types.Object, within *scale) token.Pos
	follow = func(owner types.Object, within *scale) token.Pos {
		for _, m := range s.generics[owner] {
			generic, arguments := m.generic, within.list(m.arguments)
			instance := within.identify(generic, arguments)
			if generic == nil || seen[instance.identity] {
				continue
			}
			seen[instance.identity] = true
			if len(seen) > maxInstances || instance.parts > maxParts || follow(generic, within.with(arguments)).IsValid() {
				return m.pos
			}
		}
		return token.NoPos
	}
	if pos := follow(nil, top); pos.IsValid() {
		return Rejection{s.diagnose(pos, "this generic code is too complex: it leads to more than %d instances, or to huge types; use fewer levels of generic calls", maxInstances)}
	}
	return nil
}

// genericOwner is the generic function or type whose parameters a function's body uses, or nil.
func genericOwner(object types.Object) types.Object {
	f, ok := object.(*types.Func)
	switch {
	case !ok:
	case f.Signature().TypeParams().Len() > 0:
		return f
	case f.Signature().RecvTypeParams().Len() > 0 && receiverType(f) != nil:
		return receiverType(f).Obj()
	}
	return nil
}

// receiverType is the type to which a method belongs, or nil.
func receiverType(method *types.Func) *types.Named {
	receiver := method.Signature().Recv()
	if receiver == nil {
		return nil
	}
	t := types.Unalias(receiver.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}
