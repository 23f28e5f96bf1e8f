package main

import (
	"bytes"
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// stubWriter prints a native package's declarations.
type stubWriter struct {
	native
	body    bytes.Buffer
	imports map[string]bool
}

func stub(pkg native) []byte {
	w := stubWriter{native: pkg, imports: map[string]bool{}}
	for _, object := range pkg.kept {
		w.declare(object)
	}
	text := fmt.Appendf(nil, "%s%spackage %s\n\n", notice, w.doc("package"), pkg.Name())
	for _, path := range slices.Sorted(maps.Keys(w.imports)) {
		text = fmt.Appendf(text, "import %q\n", path)
	}
	return append(text, w.body.Bytes()...)
}

func (w *stubWriter) doc(name string) (comment string) {
	for line := range strings.Lines(w.docs[name]) {
		comment += "// " + line
	}
	return comment
}

func (w *stubWriter) qualify(pkg *types.Package) string {
	if pkg == w.Package {
		return ""
	}
	w.imports[pkg.Path()] = true
	return pkg.Name()
}

func (w *stubWriter) typeText(t types.Type) string { return types.TypeString(t, w.qualify) }

func (w *stubWriter) signature(function *types.Func) string {
	return function.Name() + strings.TrimPrefix(w.typeText(function.Type()), "func")
}

func (w *stubWriter) declare(object types.Object) {
	name := object.Name()
	w.body.WriteString(w.doc(name))
	switch object := object.(type) {
	case *types.Const:
		fmt.Fprintf(&w.body, "const %s %s\n", name, w.constant(object))
	case *types.Var:
		fmt.Fprintf(&w.body, "var %s %s\n", name, w.typeText(object.Type()))
	case *types.Func:
		fmt.Fprintf(&w.body, "func %s\n", w.signature(object))
	case *types.TypeName:
		if object.IsAlias() {
			fmt.Fprintf(&w.body, "type %s = %s\n", name, w.typeText(types.Unalias(object.Type())))
			return
		}
		definition := object.Type().Underlying()
		if fields, ok := definition.(*types.Struct); ok {
			fmt.Fprintf(&w.body, "type %s %s\n", name, w.structure(fields, true))
		} else {
			fmt.Fprintf(&w.body, "type %s %s\n", name, w.typeText(definition))
		}
		for _, method := range exportedMethods(object) {
			receiver := w.typeText(method.Signature().Recv().Type())
			fmt.Fprintf(&w.body, "%sfunc (%s) %s\n", w.doc(name+"."+method.Name()), receiver, w.signature(method))
		}
	}
}

func (w *stubWriter) constant(c *types.Const) string {
	basic, _ := c.Type().(*types.Basic)
	text := c.Val().ExactString()
	switch {
	case basic == nil || basic.Info()&types.IsUntyped == 0:
		return w.typeText(c.Type()) + " = " + text
	case basic.Kind() == types.UntypedRune:
		r, _ := constant.Int64Val(c.Val())
		text = strconv.QuoteRuneToASCII(rune(r))
	case basic.Kind() == types.UntypedFloat:
		ratio, _ := new(big.Rat).SetString(text)
		text = fmt.Sprintf("%v.0 / %v", ratio.Num(), ratio.Denom())
		if binary := new(big.Float).SetRat(ratio); binary.Acc() == big.Exact {
			text = binary.Text('x', -1)
		}
	}
	return "= " + text
}

func (w *stubWriter) structure(fields *types.Struct, keepExported bool) string {
	var lines []string
	for i := range fields.NumFields() {
		if field := fields.Field(i); keepExported && field.Exported() {
			lines = append(lines, field.Name()+" "+w.typeText(field.Type()))
		} else {
			lines = append(lines, fmt.Sprintf("pad%d %s", i, w.padding(field.Type())))
		}
	}
	return "struct{" + strings.Join(lines, "; ") + "}"
}

// padding names no other type, and has t's size, alignment, pointers and comparability.
func (w *stubWriter) padding(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Kind() != types.UnsafePointer {
			return t.Name()
		}
	case *types.Struct:
		return w.structure(t, false)
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), w.padding(t.Elem()))
	case *types.Slice:
		return "[]byte"
	case *types.Interface:
		return "[2]*byte"
	case *types.Map, *types.Signature:
		return "func()"
	}
	return "*byte"
}
