package kernel_test

import (
	"fmt"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

// The program applies each function in a kernel and on the host, where it is Go's own, and prints those that differ.
const mathProgram = `package main
import ("fmt"; "math"; "stride/runtime/par")
var points = [...]float64{0, 1, -1, 0.5, -0.3, 2, 3, -2.5, 7.25, 10, -11.5, 100, 1e-9, 1000, math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(0, -1)}
func compare(name string, f func(x, y float64) float64) func(par.View2[float64]) {
	return func(compiled par.View2[float64]) {
		for i, x := range points {
			for j, y := range points {
				got, want := compiled.At(i, j), f(x, y)
				if fmt.Sprint(got) != fmt.Sprint(want) && !(math.Abs(got-want) < 1e-13*math.Abs(want)+1e-15) {
					fmt.Println(name, x, y, got, want)
					return
				}
			}
		}
	}
}
func try(name string, f func(x, y float64) float64) {
	v := par.NewView2[float64]("v", len(points), len(points))
	par.For(name, v.Size(), func(k int) { i, j := k/len(points), k%%len(points); v.Set(i, j, f(points[i], points[j])) })
	compare(name, f)(v)
}
func second[A any, B int | float64](_ A, b B) float64 { return float64(b) }
func first[B any](a float64, _ B) float64 { return a }
func small(y float64) int { if math.Abs(y) < 20 { return int(y) }; return 0 }
func main() {
%s}
`

func TestMathAgreesWithGo(t *testing.T) {
	var formulas []string
	for name := range strings.FieldsSeq(`Abs Acos Acosh Asin Asinh Atan Atanh Cbrt Ceil Cos Cosh Erf Erfc Exp Exp2 Expm1 Floor Gamma
		J0 J1 Log Log10 Log1p Log2 Logb Round RoundToEven Sin Sinh Sqrt Tan Tanh Trunc Y0 Y1`) {
		formulas = append(formulas, "math."+name+"(x)")
	}
	for name := range strings.FieldsSeq("Atan2 Copysign Dim Hypot Max Min Mod Nextafter Pow Remainder") {
		formulas = append(formulas, "math."+name+"(x, y)")
	}
	for name := range strings.FieldsSeq("Frexp Lgamma Modf Sincos") {
		formulas = append(formulas, "first(math."+name+"(x))", "second(math."+name+"(x))")
	}
	formulas = append(formulas, "float64(math.Ilogb(x))", "math.Ldexp(x, small(y))", "math.Pow10(small(y))", "math.FMA(x, y, 1)")
	var calls strings.Builder
	for _, formula := range formulas {
		fmt.Fprintf(&calls, "try(%q, func(x, y float64) float64 { return %[1]s })\n", formula)
	}
	output, result := runWith(t, "gcc", t.TempDir(), protocol.Serial)(fmt.Sprintf(mathProgram, &calls))
	if output != "" || result.Verdict != protocol.OK {
		t.Errorf("%v\nfunction, x, y, compiled, Go:\n%s", result.Diagnostics, output)
	}
}
