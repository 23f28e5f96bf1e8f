package main

import (
	"bytes"
	"fmt"
	"go/types"
	"strings"
)

// table prints the switches that find native values. Unlike maps, they cost nothing when the binary starts.
func table(natives []native) []byte {
	var imports, symbols, named, leftOut bytes.Buffer
	for _, pkg := range natives {
		alias := pkg.Name()
		if strings.HasSuffix(pkg.Path(), "/v2") {
			alias += "2"
		}
		var cases bytes.Buffer
		for _, object := range pkg.kept {
			name := object.Name()
			switch object := object.(type) {
			case *types.Func:
				fmt.Fprintf(&cases, "case %q:\nreturn %s.%[1]s\n", name, alias)
			case *types.Var:
				fmt.Fprintf(&cases, "case %q:\nreturn &%s.%[1]s\n", name, alias)
			case *types.TypeName:
				if !object.IsAlias() && !types.IsInterface(object.Type()) {
					fmt.Fprintf(&named, "case %q:\nreturn reflect.TypeFor[%s.%s]()\n", pkg.Path()+"."+name, alias, name)
				}
			}
		}
		if cases.Len() > 0 {
			fmt.Fprintf(&imports, "%s %q\n", alias, pkg.Path())
			fmt.Fprintf(&symbols, "case %q:\nswitch name {\n%s}\n", pkg.Path(), &cases)
		}
		if len(pkg.leftOut) > 0 {
			fmt.Fprintf(&leftOut, "case %q:\nreturn %q\n", pkg.Path(), strings.Join(pkg.leftOut, " "))
		}
	}
	return fmt.Appendf(nil, `%spackage library

import (
"reflect"
%s)

func generatedSymbol(path, name string) any {
switch path {
%s}
return nil
}

func generatedType(name string) reflect.Type {
switch name {
%s}
return nil
}

func generatedLeftOut(path string) string {
switch path {
%s}
return ""
}
`, notice, &imports, &symbols, &named, &leftOut)
}
