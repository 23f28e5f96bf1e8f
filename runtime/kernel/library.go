package kernel

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/internal/intrinsic"
)

// libraryCall is a call of a native function, which must be one that C has too.
func (b *builder) libraryCall(fn *ssa.Function, args []operand) operand {
	var formulas string
	leaves := slices.Concat(args...)
	switch intrinsic.Package(fn) {
	case "math":
		formulas = mathFormulas(fn.Name())
	case "math/cmplx":
		formulas = complexFormulas(fn.Name())
	case "math/bits":
		formulas = b.bitsFormulas(fn.Name(), leaves)
	}
	if formulas == "" && b.region != nil {
		panic(&Refusal{Message: "C has no " + nameOf(fn), Trace: b.here.trace(), where: b.here, callee: fn})
	}
	switch intrinsic.Package(fn) {
	case "fmt":
		b.here.refuse("of package fmt, kernels can call only Print, Printf and Println, without using their results")
	case "math/rand", "math/rand/v2":
		b.here.refuse("kernels cannot call %s, whose state all iterations would share; fill a View with random numbers before the launch", nameOf(fn))
	}
	if formulas == "" {
		b.here.refuse("kernels cannot call %s; call it before the launch and capture the result", nameOf(fn))
	}
	var results operand
	remaining := strings.Split(formulas, ";")
	for result := range fn.Signature.Results().Variables() {
		for range width(result.Type()) {
			results = append(results, b.compute(kindOf(result.Type()), remaining[len(results)], leaves...))
		}
	}
	return results
}

// mathFormulas gives a C expression for each result of a function of package math, with semicolons between.
func mathFormulas(name string) string {
	switch name {
	case "Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cbrt", "Ceil", "Cos", "Cosh", "Erf", "Erfc", "Exp", "Exp2", "Expm1",
		"Floor", "J0", "J1", "Log", "Log1p", "Log2", "Logb", "Round", "Sin", "Sinh", "Sqrt", "Tan", "Tanh", "Trunc", "Y0", "Y1":
		return "MATH(" + strings.ToLower(name) + ")($0)"
	case "Atan2", "Copysign", "Hypot", "Pow", "Remainder":
		return "MATH(" + strings.ToLower(name) + ")($0, $1)"
	}
	return map[string]string{
		"Abs":             "MATH(fabs)($0)",
		"Dim":             "$0 - $1 <= 0 ? 0 : $0 - $1",
		"FMA":             "MATH(fma)($0, $1, $2)",
		"Float32bits":     "f32_bits($0)",
		"Float32frombits": "f32_from($0)",
		"Float64bits":     "f64_bits($0)",
		"Float64frombits": "f64_from($0)",
		"Frexp":           "fraction($0);exponent($0)",
		"Gamma":           "MATH(tgamma)($0)",
		"Ilogb":           "$0 != $0 ? 2147483647 : MATH(ilogb)($0)",
		"Inf":             "$0 >= 0 ? INF : -INF",
		"IsInf":           "$1 >= 0 && $0 == INF || $1 <= 0 && $0 == -INF",
		"IsNaN":           "$0 != $0",
		"Ldexp":           "MATH(scalbln)($0, $1)",
		"Lgamma":          "$0 == -INF ? $0 : MATH(lgamma)($0);$0 < 0 && $0 != MATH(floor)($0) && MATH(fmod)(MATH(floor)($0), 2.0) != 0 ? -1 : 1",
		"Log10":           "MATH(log2)($0) * 0x1.34413509f79ffp-2",
		"Max":             "$0 == INF || $1 == INF ? INF : float_max($0, $1)",
		"Min":             "$0 == -INF || $1 == -INF ? -INF : float_min($0, $1)",
		"Mod":             "MATH(fmod)($0, $1)",
		"Modf":            "MATH(trunc)($0);MATH(copysign)($0 - MATH(trunc)($0), $0)",
		"NaN":             "NOT_A_NUMBER",
		"Nextafter":       "$0 == $1 ? $0 : MATH(nextafter)($0, $1)", // between zeros, C would give the second
		"Nextafter32":     "$0 == $1 ? $0 : MATH(nextafterf)($0, $1)",
		"Pow10":           "MATH(pow)(10.0, (f64)$0)",
		"RoundToEven":     "MATH(rint)($0)",
		"Signbit":         "f64_bits($0) >> 63",
		"Sincos":          "MATH(sin)($0);MATH(cos)($0)",
	}[name]
}

func complexFormulas(name string) string {
	return map[string]string{
		"Abs":   "MATH(hypot)($0, $1)",
		"Conj":  "$0;-$1",
		"Phase": "MATH(atan2)($1, $0)",
		"Polar": "MATH(hypot)($0, $1);MATH(atan2)($1, $0)",
		"Rect":  "$0 * MATH(cos)($1);$0 * MATH(sin)($1)",
	}[name]
}

// bitsFormulas also adds the checks of a division, whose divisor it replaces among args.
func (b *builder) bitsFormulas(name string, args []*value) string {
	name = strings.TrimRight(name, "0123456789")
	if name == "Div" || name == "Rem" {
		args[2] = b.check("$0 == 0", func([]uint64) { check.DivideByZero() }, args[2])
	}
	if name == "Div" {
		args[2] = b.check("$0 <= $1", func([]uint64) { panic(check.Errorf("integer overflow")) }, args[2], args[0])
	}
	return strings.ReplaceAll(map[string]string{
		"Add":           "$0 + $1 + $2;((u128)$0 + $1 + $2) >> W",
		"Div":           "long_division($0, $1, $2, W);$1 - long_division($0, $1, $2, W) * $2",
		"LeadingZeros":  "W - bit_length($0)",
		"Len":           "bit_length($0)",
		"Mul":           "(u128)$0 * $1 >> W;$0 * $1",
		"OnesCount":     "ones($0)",
		"Rem":           "$1 - long_division($0 % $2, $1, $2, W) * $2",
		"Reverse":       "reverse($0) >> (64 - W)",
		"ReverseBytes":  "swap_bytes($0) >> (64 - W)",
		"RotateLeft":    "(u64)$0 << ($1 & (W - 1)) | $0 >> ((0 - (u64)$1) & (W - 1))",
		"Sub":           "$0 - $1 - $2;((u128)$0 - $1 - $2) >> 127",
		"TrailingZeros": "$0 ? bit_length($0 & (0 - (u64)$0)) - 1 : W",
	}[name], "W", fmt.Sprint(8*args[0].kind.size()))
}
