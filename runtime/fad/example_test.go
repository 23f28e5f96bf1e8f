package fad_test

import (
	"fmt"
	"math"

	"stride/runtime/fad"
	"stride/runtime/par"
)

// The gradient of x²y + y, at x = 3 and y = 2.
func Example() {
	x, y := fad.Variable(3, 0), fad.Variable(2, 1)
	f := fad.NewDual("f", 2, par.HostSpace)
	fad.Assign(f, fad.Add(fad.Mul(fad.Mul(x, x), y), y))
	fmt.Println(f.Value(), f.Partial(0), f.Partial(1))
	// Output: 20 12 10
}

func ExampleAssign() {
	t := fad.NewDual("t", 1, par.HostSpace)
	fad.Assign(t, fad.Variable(3, 0))
	fad.Assign(t, fad.Mul(t, t))
	fad.AddAssign(t, fad.Const(1))
	fad.MulAssign(t, fad.Const(4))
	fad.SubAssign(t, fad.Variable(2, 0))
	fad.DivAssign(t, fad.Const(2))
	fmt.Println(t)
	// Output: 19 [11.5]
}

// show takes any expression.
func show[E fad.Expr](e E) {
	result := fad.Eval[[1]float64](e)
	fmt.Printf("%.3f %.3f\n", result.Value(), result.Partial(0))
}

func Example_arithmetic() {
	x, two := fad.Variable(3, 0), fad.Const(2)
	show(fad.Div(fad.Sub(x, two), fad.Add(x, two)))
	show(fad.Abs(fad.Neg(x)))
	show(fad.Pow(x, two))
	show(fad.Add(fad.Sqrt(x), fad.Cbrt(x)))
	show(fad.Hypot(x, fad.Const(4)))
	show(fad.Add(fad.Min(x, two), fad.Max(x, two)))
	// Output:
	// 0.200 0.160
	// 3.000 1.000
	// 9.000 6.000
	// 3.174 0.449
	// 5.000 0.600
	// 5.000 1.000
}

// Each function is undone by its inverse, which leaves x and a slope of 1.
func Example_functions() {
	x := fad.Variable(0.5, 0)
	show(fad.Log(fad.Exp(fad.Log2(fad.Exp2(fad.Log1p(fad.Expm1(x)))))))
	show(fad.Log10(fad.Pow(fad.Const(10), x)))
	show(fad.Asin(fad.Sin(fad.Acos(fad.Cos(fad.Atan(fad.Tan(x)))))))
	show(fad.Asinh(fad.Sinh(fad.Acosh(fad.Cosh(fad.Atanh(fad.Tanh(x)))))))
	show(fad.Atan2(fad.Sin(x), fad.Cos(x)))
	show(fad.Mul(x, fad.Add(fad.Erf(x), fad.Erfc(x))))
	// Output:
	// 0.500 1.000
	// 0.500 1.000
	// 0.500 1.000
	// 0.500 1.000
	// 0.500 1.000
	// 0.500 1.000
}

func ExampleIf() {
	x := fad.Variable(-2, 0)
	show(fad.If(x.Value() > 0, fad.Sqrt(x), fad.Mul(fad.Const(0.1), x)))
	// Output: -0.200 0.100
}

func ExampleApply() {
	logistic := func(x float64) (value, slope float64) {
		value = 1 / (1 + math.Exp(-x))
		return value, value * (1 - value)
	}
	mean := func(x, y float64) (value, slopeX, slopeY float64) { return (x + y) / 2, 0.5, 0.5 }
	x := fad.Variable(0, 0)
	show(fad.Apply(x, logistic))
	show(fad.Apply2(x, fad.Const(4), mean))
	// Output:
	// 0.500 0.250
	// 2.000 0.500
}

// Newton's method finds √2.
func ExampleFixed() {
	var x fad.Fixed[[1]float64]
	x.SetValue(1)
	x.SetPartial(0, 1)
	for range 5 {
		f := fad.Eval[[1]float64](fad.Sub(fad.Mul(&x, &x), fad.Const(2)))
		x.SetValue(x.Value() - f.Value()/f.Partial(0))
	}
	fmt.Printf("%.6f %d %v\n", x.Value(), x.Partials(), x.Gradient())
	// Output: 1.414214 1 [1]
}

// The squared error of the line 2i + 1 against the points (i, i), and its gradient.
func ExampleSum() {
	slope, offset := fad.Variable(2, 0), fad.Variable(1, 1)
	loss := par.ReduceWith("loss", 4, fad.Sum[[2]float64](), func(i int, sum *fad.Fixed[[2]float64]) {
		miss := fad.Sub(fad.Add(fad.Mul(slope, fad.Const(i)), offset), fad.Const(i))
		fad.AddAssign(sum, fad.Mul(miss, miss))
	})
	fmt.Println(loss)
	// Output: 30 [40 20]
}

// A Jacobian: row i has the derivatives of y[i] = x[i] × x[i+1].
func ExampleView1() {
	x, y := fad.NewView1("x", 3, 3), fad.NewView1("y", 2, 3)
	seeds := x.MirrorView()
	for i := range x.Extent(0) {
		fad.Assign(seeds.At(i), fad.Variable(float64(i+1), i))
	}
	fad.DeepCopy(x, seeds)
	par.For("products", 2, func(i int) { fad.Assign(y.At(i), fad.Mul(x.At(i), x.At(i+1))) })
	host := y.MirrorViewAndCopy()
	fmt.Println(y.Label(), y.Partials(), host.At(0), host.At(1))
	fmt.Println(host.Values().At(1), host.Derivatives(2).At(1), host.Subview1(par.Pair(1, 2)).At(0))
	// Output:
	// y 3 2 [2 1 0] 6 [0 3 2]
	// 6 2 6 [0 3 2]
}

func ExampleContiguous() {
	apart := fad.NewView2("apart", 100, 10, 8, par.LayoutLeft)
	together := fad.NewView2("together", 100, 10, fad.Contiguous(8), par.LayoutLeft)
	fmt.Println(apart.Storage().Stride(2), together.Storage().Stride(2), together.Mirror().Storage().Stride(0))
	// Output: 1000 1 9
}

func ExampleOver() {
	numbers := []float64{1, 0, 5, 0, 1, 7}
	d := fad.Over(par.NewUnmanaged1(numbers, 3))
	d.SetValue(6)
	d.SetPartial(1, 2)
	fmt.Println(d.Partials(), d.Storage().At(2), numbers, fad.Over1(par.NewUnmanaged2(numbers, 2, 3)).At(1))
	// Output: 2 6 [1 2 6 0 1 7] 7 [0 1]
}

func ExampleAtomicAdd() {
	total := fad.NewView1("total", 1, 2)
	par.For("sum", 10, func(i int) { fad.AtomicAdd(total.At(0), fad.Variable(float64(i), i%2)) })
	fmt.Println(total.MirrorViewAndCopy().At(0))
	// Output: 45 [5 5]
}

func ExamplePool() {
	y, pool := fad.NewView1("y", 2, 1), fad.NewPool("temporaries", par.Auto, 1)
	par.For("a range", 2, func(i int) {
		pool.Borrow(func(t fad.Dual) {
			fad.AddAssign(t, fad.Variable(float64(i+2), 0))
			fad.Assign(y.At(i), fad.Mul(t, t))
		})
	})
	par.For("teams", par.TeamPolicy(2, 1).VectorLength(32), func(team par.Team) {
		pool.BorrowSpread(team, func(t fad.Spread) {
			yi := y.At(team.LeagueRank()).Spread(team)
			fad.SubAssign(t, yi)
			fad.Assign(yi, fad.Mul(t, yi))
		})
	})
	fmt.Println(y.MirrorViewAndCopy().At(1), pool.InUse())
	// Output: -81 [-108] 0
}

func ExampleNewScratch() {
	const p = 2
	y := fad.NewView1("y", 3, fad.Contiguous(p))
	teams := par.TeamPolicy(3, 1).VectorLength(32).TeamScratch(0, fad.ScratchSize(p, p)).ThreadScratch(0, fad.ScratchSize(1, p))
	par.For("products", teams, func(team par.Team) {
		inputs := fad.NewScratch1(team.TeamScratch(0), p, p)
		t := fad.NewScratch(team.ThreadScratch(0), p).Spread(team)
		fad.Assign(t, fad.Const(1))
		for k := range p {
			fad.Assign(inputs.At(k).Spread(team), fad.Variable(float64(team.LeagueRank()+k), k))
			fad.MulAssign(t, inputs.At(k))
		}
		fad.Assign(y.At(team.LeagueRank()).Spread(team), t)
	})
	fmt.Println(y.MirrorViewAndCopy().At(2))
	// Output: 6 [3 2]
}
