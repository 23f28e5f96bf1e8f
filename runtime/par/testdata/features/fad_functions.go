// Every function of dual numbers in a kernel, against central differences, and dual numbers of a fixed size.
package main

import (
	"fmt"
	"math"

	"stride/runtime/fad"
	"stride/runtime/par"
)

const functions = 38

// evaluate has every function, each of both inputs.
func evaluate(t, x, y fad.Dual, function int) {
	u := fad.Mul(x, y)
	switch function {
	case 0:
		fad.Assign(t, fad.Add(x, y))
	case 1:
		fad.Assign(t, fad.Sub(x, y))
	case 2:
		fad.Assign(t, fad.Mul(x, y))
	case 3:
		fad.Assign(t, fad.Div(x, y))
	case 4:
		fad.Assign(t, fad.Hypot(x, y))
	case 5:
		fad.Assign(t, fad.Pow(x, y))
	case 6:
		fad.Assign(t, fad.Atan2(x, y))
	case 7:
		fad.Assign(t, fad.Min(x, y))
	case 8:
		fad.Assign(t, fad.Max(x, y))
	case 9:
		fad.Assign(t, fad.Neg(u))
	case 10:
		fad.Assign(t, fad.Sqrt(u))
	case 11:
		fad.Assign(t, fad.Cbrt(u))
	case 12:
		fad.Assign(t, fad.Exp(u))
	case 13:
		fad.Assign(t, fad.Exp2(u))
	case 14:
		fad.Assign(t, fad.Expm1(u))
	case 15:
		fad.Assign(t, fad.Log(u))
	case 16:
		fad.Assign(t, fad.Log2(u))
	case 17:
		fad.Assign(t, fad.Log10(u))
	case 18:
		fad.Assign(t, fad.Log1p(u))
	case 19:
		fad.Assign(t, fad.Sin(u))
	case 20:
		fad.Assign(t, fad.Cos(u))
	case 21:
		fad.Assign(t, fad.Tan(u))
	case 22:
		fad.Assign(t, fad.Asin(u))
	case 23:
		fad.Assign(t, fad.Acos(u))
	case 24:
		fad.Assign(t, fad.Atan(u))
	case 25:
		fad.Assign(t, fad.Sinh(u))
	case 26:
		fad.Assign(t, fad.Cosh(u))
	case 27:
		fad.Assign(t, fad.Tanh(u))
	case 28:
		fad.Assign(t, fad.Asinh(u))
	case 29:
		fad.Assign(t, fad.Atanh(u))
	case 30:
		fad.Assign(t, fad.Erf(u))
	case 31:
		fad.Assign(t, fad.Erfc(u))
	case 32:
		fad.Assign(t, fad.Acosh(fad.Div(fad.Const(1), u)))
	case 33:
		fad.Assign(t, fad.Abs(fad.Sub(x, y)))
	case 34:
		fad.Assign(t, fad.Pow(fad.Neg(u), fad.Const(3)))
	case 35:
		fad.Assign(t, fad.If(x.Value() > 0, u, fad.Const(0)))
	case 36:
		fad.Assign(t, fad.Apply(u, func(a float64) (value, slope float64) { return a * a, 2 * a }))
	case 37:
		fad.Assign(t, fad.Apply2(x, y, func(a, b float64) (value, slopeA, slopeB float64) { return a * b * b, b * b, 2 * a * b }))
	}
}

func main() {
	const step = 1e-6
	// The points are one, and a step to either side of it along each input.
	points := [5][2]float64{{0.6, 0.8}, {0.6 + step, 0.8}, {0.6 - step, 0.8}, {0.6, 0.8 + step}, {0.6, 0.8 - step}}
	inputs, results := fad.NewView2("inputs", 5, 2, 2, chosenLayout()), fad.NewView2("results", functions, 5, 2, chosenLayout())
	par.For("seed", 10, func(e int) { fad.Assign(inputs.At(e/2, e%2), fad.Variable(points[e/2][e%2], e%2)) })
	par.For("evaluate", functions*5, func(e int) { evaluate(results.At(e/5, e%5), inputs.At(e%5, 0), inputs.At(e%5, 1), e/5) })
	host, right := results.MirrorViewAndCopy(), 0
	values := host.Values()
	for f := range functions {
		for k := range 2 {
			difference := (values.At(f, 1+2*k) - values.At(f, 2+2*k)) / (2 * step)
			if values.At(f, 0) != 0 && math.Abs(host.At(f, 0).Partial(k)-difference) < 1e-8 {
				right++
			}
		}
	}
	expect("right derivatives", right, 2*functions)
	aliasing()
	fixed()
}

func aliasing() {
	v := fad.NewView1("v", 1, 2, chosenLayout())
	par.For("aliasing", 1, func(i int) {
		t := v.At(i)
		fad.Assign(t, fad.Add(fad.Variable(1, 0), fad.Variable(2, 1)))
		fad.MulAssign(t, t)
		fad.SubAssign(t, fad.Const(1))
		fad.DivAssign(t, fad.Div(fad.Const(2), t))
	})
	expect("a target among its operands", v.MirrorViewAndCopy().At(0), "32 [48 48]")
}

type dual = fad.Fixed[[2]float64]

func square(x dual) dual { return fad.Eval[[2]float64](fad.Mul(&x, &x)) }

// fixed is the gradient of a line's squared error.
func fixed() {
	slope, offset := fad.Eval[[2]float64](fad.Variable(2, 0)), fad.Eval[[2]float64](fad.Variable(1, 1))
	residuals := par.NewView1[dual]("residuals", 4)
	par.For("residuals", 4, func(i int) {
		var r dual
		fad.Assign(&r, fad.Add(fad.Mul(&slope, fad.Const(i)), &offset))
		fad.SubAssign(&r, fad.Const(i))
		residuals.Set(i, r)
	})
	loss := par.ReduceWith("loss", 4, fad.Sum[[2]float64](), func(i int, sum *dual) {
		term := square(residuals.At(i))
		fad.AddAssign(sum, &term)
	})
	expect("a reduction", loss, "30 [40 20]")
}

func expect(what string, got, want any) {
	if fmt.Println(what, got); fmt.Sprint(got) != fmt.Sprint(want) {
		fmt.Println("WRONG: want", want)
	}
}

func chosenLayout() par.Layout {
	if par.StringParam("layout", "right") == "left" {
		return par.LayoutLeft
	}
	return par.LayoutRight
}
