package fad_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"stride/runtime/fad"
	"stride/runtime/par"
)

type (
	two   = [2]float64
	fixed = fad.Fixed[two]
)

// input has two partials that are neither 0 nor 1, so that a slope applied to the wrong one shows.
func input(value float64, partials two) *fixed {
	var f fixed
	f.SetValue(value)
	f.SetPartial(0, partials[0])
	f.SetPartial(1, partials[1])
	return &f
}

// A function is beside its counterpart in package math, and tested for arguments from low to high.
type function struct {
	dual      func(a, b *fixed) fixed
	plain     func(x, y float64) float64
	low, high float64
}

func unary(dual func(*fixed) fad.Unary[*fixed], plain func(float64) float64, low, high float64) function {
	return function{func(a, _ *fixed) fixed { return fad.Eval[two](dual(a)) }, func(x, _ float64) float64 { return plain(x) }, low, high}
}

func binary[E fad.Expr](dual func(a, b *fixed) E, plain func(x, y float64) float64, low, high float64) function {
	return function{func(a, b *fixed) fixed { return fad.Eval[two](dual(a, b)) }, plain, low, high}
}

func functions() map[string]function {
	return map[string]function{
		"Add":   binary(fad.Add[*fixed, *fixed], func(x, y float64) float64 { return x + y }, -3, 3),
		"Sub":   binary(fad.Sub[*fixed, *fixed], func(x, y float64) float64 { return x - y }, -3, 3),
		"Mul":   binary(fad.Mul[*fixed, *fixed], func(x, y float64) float64 { return x * y }, -3, 3),
		"Div":   binary(fad.Div[*fixed, *fixed], func(x, y float64) float64 { return x / y }, 0.2, 3),
		"Min":   binary(fad.Min[*fixed, *fixed], math.Min, -3, 3),
		"Max":   binary(fad.Max[*fixed, *fixed], math.Max, -3, 3),
		"Pow":   binary(fad.Pow[*fixed, *fixed], math.Pow, 0.2, 3),
		"Hypot": binary(fad.Hypot[*fixed, *fixed], math.Hypot, -3, 3),
		"Atan2": binary(fad.Atan2[*fixed, *fixed], math.Atan2, -3, 3),
		"Neg":   unary(fad.Neg, func(x float64) float64 { return -x }, -3, 3),
		"Abs":   unary(fad.Abs, math.Abs, -3, 3),
		"Exp":   unary(fad.Exp, math.Exp, -3, 3),
		"Exp2":  unary(fad.Exp2, math.Exp2, -3, 3),
		"Expm1": unary(fad.Expm1, math.Expm1, -3, 3),
		"Sin":   unary(fad.Sin, math.Sin, -3, 3),
		"Cos":   unary(fad.Cos, math.Cos, -3, 3),
		"Atan":  unary(fad.Atan, math.Atan, -3, 3),
		"Sinh":  unary(fad.Sinh, math.Sinh, -3, 3),
		"Cosh":  unary(fad.Cosh, math.Cosh, -3, 3),
		"Tanh":  unary(fad.Tanh, math.Tanh, -3, 3),
		"Asinh": unary(fad.Asinh, math.Asinh, -3, 3),
		"Erf":   unary(fad.Erf, math.Erf, -3, 3),
		"Erfc":  unary(fad.Erfc, math.Erfc, -3, 3),
		"Sqrt":  unary(fad.Sqrt, math.Sqrt, 0.1, 9),
		"Log":   unary(fad.Log, math.Log, 0.1, 9),
		"Log2":  unary(fad.Log2, math.Log2, 0.1, 9),
		"Log10": unary(fad.Log10, math.Log10, 0.1, 9),
		"Cbrt":  unary(fad.Cbrt, math.Cbrt, -9, -0.1),
		"Log1p": unary(fad.Log1p, math.Log1p, -0.9, 0.9),
		"Tan":   unary(fad.Tan, math.Tan, -0.9, 0.9),
		"Asin":  unary(fad.Asin, math.Asin, -0.9, 0.9),
		"Acos":  unary(fad.Acos, math.Acos, -0.9, 0.9),
		"Atanh": unary(fad.Atanh, math.Atanh, -0.9, 0.9),
		"Acosh": unary(fad.Acosh, math.Acosh, 1.1, 9),
	}
}

func TestDerivativesAgreeWithDifferences(t *testing.T) {
	for name, f := range functions() {
		random := rand.New(rand.NewPCG(1, 2))
		draw := func() float64 { return f.low + (f.high-f.low)*random.Float64() }
		for range 100 {
			x, y, dx, dy := draw(), draw(), two{0.7, -0.2}, two{0.3, 1.1}
			got := f.dual(input(x, dx), input(y, dy))
			if got.Value() != f.plain(x, y) {
				t.Fatalf("%s(%v, %v) = %v, want %v", name, x, y, got.Value(), f.plain(x, y))
			}
			for k := range 2 {
				const h = 1e-4
				at := func(step float64) float64 { return f.plain(x+step*dx[k], y+step*dy[k]) }
				want := (8*(at(h)-at(-h)) - (at(2*h) - at(-2*h))) / (12 * h)
				if !(math.Abs(got.Partial(k)-want) <= 1e-9*max(1, math.Abs(want))) {
					t.Fatalf("%s(%v, %v) has partial %d = %v, want %v", name, x, y, k, got.Partial(k), want)
				}
			}
		}
	}
}

func TestAwkwardPoints(t *testing.T) {
	type one = [1]float64
	x := func(value float64) fad.Seed { return fad.Variable(value, 0) }
	nan, inf := math.NaN(), math.Inf(1)
	for i, c := range []struct {
		got          fad.Fixed[one]
		value, slope float64
	}{
		{fad.Eval[one](fad.Pow(x(-2), fad.Const(3))), -8, 12},
		{fad.Eval[one](fad.Pow(x(0), fad.Const(2))), 0, 0},
		{fad.Eval[one](fad.Pow(x(0), fad.Const(1))), 0, 1},
		{fad.Eval[one](fad.Pow(x(0), fad.Const(0))), 1, 0},
		{fad.Eval[one](fad.Pow(x(1e-200), fad.Const(2))), 0, 2e-200},
		{fad.Eval[one](fad.Pow(fad.Const(0), x(0.5))), 0, 0},
		{fad.Eval[one](fad.Add(x(1), fad.Sqrt(fad.Const(0)))), 1, 1},
		{fad.Eval[one](fad.Mul(x(inf), fad.Add(fad.Const(1), fad.Const(1)))), inf, 2},
		{fad.Eval[one](fad.Max(x(1), fad.Sqrt(x(0)))), 1, 1},
		{fad.Eval[one](fad.Min(x(nan), fad.Const(1))), nan, 1},
		{fad.Eval[one](fad.Max(x(1), fad.Const(nan))), nan, 0},
		{fad.Eval[one](fad.Abs(x(0))), 0, 1},
		{fad.Eval[one](fad.Sqrt(x(0))), 0, inf},
		{fad.Eval[one](fad.Tanh(x(30))), 1, 4 * math.Exp(-60)},
		{fad.Eval[one](fad.Expm1(x(-50))), -1, math.Exp(-50)},
		{fad.Eval[one](fad.Div(fad.Const(1e200), x(1e200))), 1, -1e-200},
		{fad.Eval[one](fad.Atan2(x(1e200), fad.Const(1e200))), math.Pi / 4, 0.5e-200},
	} {
		if got, want := fmt.Sprintf("%.13g %.13g", c.got.Value(), c.got.Partial(0)), fmt.Sprintf("%.13g %.13g", c.value, c.slope); got != want {
			t.Errorf("case %d: got %s, want %s", i, got, want)
		}
	}
}

func TestAFunctionIsCalledOnceForAllPartials(t *testing.T) {
	calls := 0
	counted := func(x float64) (value, slope float64) { calls++; return x, 1 }
	d := fad.NewDual("d", 20)
	if fad.Assign(d, fad.Mul(fad.Sin(fad.Apply(d, counted)), d)); calls != 1 {
		t.Errorf("it was called %d times", calls)
	}
}

func TestAssignAllocatesNothing(t *testing.T) {
	v, pool := fad.NewView2("v", 300, 300, fad.Contiguous(4), par.LayoutLeft), fad.NewPool("pool", 1, 4)
	i := v.Extent(0) - 1 // Go boxes constants and small ints for nothing
	if count := testing.AllocsPerRun(10, func() {
		pool.Borrow(func(d fad.Dual) { fad.Assign(d, fad.Add(d, fad.Mul(fad.Exp(v.At(i, 1)), v.At(1, i)))) })
	}); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func TestTheHiddenDimensionsPlace(t *testing.T) {
	const side fad.Contiguous = 4
	for want, v := range map[string]fad.View2{
		"15 5 1": fad.NewView2("v", 2, 3, 4),
		"1 2 6":  fad.NewView2("v", 2, 3, 4, par.LayoutLeft),
		"10 5 1": fad.NewView2("v", 3, 2, side),
		"20 5 1": fad.NewView2("v", 2, 4, side, par.LayoutRight),
		"5 10 1": fad.NewView2("v", 2, 3, side, par.HostSpace, par.LayoutLeft),
		"5 15 1": fad.NewView2("v", 3, 2, side, par.LayoutLeft).Mirror(),
		"5 5 1":  fad.NewView2("v", 0, 3, side, par.LayoutLeft),
		"32 8 1": fad.NewView2("v", 2, 3, side, par.Strides(32, 8, 1)),
	} {
		if s := v.Storage(); fmt.Sprint(s.Stride(0), s.Stride(1), s.Stride(2)) != want {
			t.Errorf("%v has the strides %d %d %d, want %s", v, s.Stride(0), s.Stride(1), s.Stride(2), want)
		}
	}
}

// Misuse in kernels is tested with par's, on every execution space.
func TestMisuseOnTheHost(t *testing.T) {
	for want, misuse := range map[string]func(){
		`view "v": the count of partials is -1, but must be from 0 to`:           func() { fad.NewView1("v", 1, -1) },
		`view "v": dimension 0 has the negative extent -1`:                       func() { fad.NewView1("v", -1, fad.Contiguous(1), par.LayoutLeft) },
		`more than any memory holds`:                                             func() { fad.NewView2("v", 1<<40, 1<<40, fad.Contiguous(1), par.LayoutLeft) },
		`view "v": it cannot have both`:                                          func() { fad.NewView1("v", 1, fad.Contiguous(1), par.LayoutLeft, par.LayoutRight) },
		`view "v": its partials cannot both be Contiguous and have the stride 2`: func() { fad.NewView1("v", 2, fad.Contiguous(1), par.Strides(1, 2)) },
		`the last dimension of view "v" has extent 0`:                            func() { fad.Over1(par.NewView2[float64]("v", 1, 0)) },
		`view "a" has 1 partials, but view "b" has 2`:                            func() { fad.DeepCopy(fad.NewView1("a", 1, 1), fad.NewView1("b", 1, 2)) },
		`there is no partial 1 in view "v"`:                                      func() { fad.NewView1("v", 1, 1).Derivatives(1) },
		`the count of partials in scratch is -1`:                                 func() { fad.ScratchSize(1, -1) },
		`the View has no memory`:                                                 func() { fad.Assign(fad.Dual{}, fad.Const(0)) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s", got)
				}
			}()
			misuse()
		})
	}
}
