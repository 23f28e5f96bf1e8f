package format

import (
	"fmt"
	"go/types"
	"iter"
	"strconv"
	"strings"
)

// TypeName spells a type as %T and the messages of run-time panics do.
func TypeName(t types.Type) string { return speller{}.spell(t) }

// speller qualifies names by whole import paths inside type arguments, and by package names elsewhere.
type speller struct{ inArgument bool }

func (s speller) qualified(object types.Object) string {
	switch {
	case object.Pkg() == nil:
		return object.Name()
	case s.inArgument:
		return object.Pkg().Path() + "." + object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

func (s speller) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return BasicType(t.Kind()).String()
	case *types.Named:
		if t.TypeArgs().Len() == 0 {
			return s.qualified(t.Obj())
		}
		return s.qualified(t.Obj()) + "[" + join(t.TypeArgs().Types(), ",", speller{true}.spell) + "]"
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.spell(t.Elem()))
	case *types.Map:
		return "map[" + s.spell(t.Key()) + "]" + s.spell(t.Elem())
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			fields = append(fields, s.field(t.Field(i), t.Tag(i)))
		}
		return "struct " + braces(strings.Join(fields, "; "))
	case *types.Interface:
		return "interface " + braces(join(t.Methods(), "; ", func(method *types.Func) string {
			if method.Exported() {
				return method.Name() + s.signature(method.Signature())
			}
			return s.qualified(method) + s.signature(method.Signature())
		}))
	default:
		return t.String()
	}
}

func (s speller) field(f *types.Var, tag string) string {
	name, text := f.Name(), s.spell(f.Type())
	if s.inArgument && !f.Exported() {
		name = s.qualified(f)
	}
	switch {
	case !f.Embedded():
		text = name + " " + text
	case s.inArgument && text != f.Name() && !strings.HasSuffix(text, "."+f.Name()):
		text = name + " = " + text
	}
	if tag != "" {
		text += " " + strconv.Quote(tag)
	}
	return text
}

func (s speller) signature(t *types.Signature) string {
	variable := func(v *types.Var) string { return s.spell(v.Type()) }
	var parameters []string
	for parameter := range t.Params().Variables() {
		parameters = append(parameters, variable(parameter))
	}
	if last := len(parameters) - 1; t.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text, results := "("+strings.Join(parameters, ", ")+")", join(t.Results().Variables(), ", ", variable)
	switch t.Results().Len() {
	case 0:
		return text
	case 1:
		return text + " " + results
	}
	return text + " (" + results + ")"
}

func braces(members string) string {
	if members == "" {
		return "{}"
	}
	return "{ " + members + " }"
}

func join[T any](items iter.Seq[T], separator string, spell func(T) string) string {
	var parts []string
	for item := range items {
		parts = append(parts, spell(item))
	}
	return strings.Join(parts, separator)
}
