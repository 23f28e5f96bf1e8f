package fad

import "math"

// Exp is e to the power a.
func Exp[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) {
		value = math.Exp(x)
		return value, value
	})
}

// Exp2 is 2 to the power a.
func Exp2[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) {
		value = math.Exp2(x)
		return value, math.Ln2 * value
	})
}

// Expm1 is Exp(a) − 1, accurate near 0.
func Expm1[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Expm1(x), math.Exp(x) })
}

// Log is the natural logarithm.
func Log[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Log(x), 1 / x })
}

// Log2 is the logarithm to base 2.
func Log2[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Log2(x), math.Log2E / x })
}

// Log10 is the logarithm to base 10.
func Log10[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Log10(x), math.Log10E / x })
}

// Log1p is Log(1 + a), accurate near 0.
func Log1p[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Log1p(x), 1 / (1 + x) })
}

// Sin is the sine.
func Sin[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Sin(x), math.Cos(x) })
}

// Cos is the cosine.
func Cos[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Cos(x), -math.Sin(x) })
}

// Tan is the tangent.
func Tan[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) {
		value = math.Tan(x)
		return value, 1 + value*value
	})
}

// Asin is the inverse sine.
func Asin[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Asin(x), 1 / math.Sqrt((1-x)*(1+x)) })
}

// Acos is the inverse cosine.
func Acos[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Acos(x), -1 / math.Sqrt((1-x)*(1+x)) })
}

// Atan is the inverse tangent.
func Atan[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Atan(x), 1 / (1 + x*x) })
}

// Atan2 is the inverse tangent of a ÷ b, in the quadrant that their signs give.
func Atan2[A, B Expr](a A, b B) Binary[A, B] {
	return Apply2(a, b, func(x, y float64) (value, slopeX, slopeY float64) {
		radius := math.Hypot(x, y)
		return math.Atan2(x, y), y / radius / radius, -x / radius / radius
	})
}

// Sinh is the hyperbolic sine.
func Sinh[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Sinh(x), math.Cosh(x) })
}

// Cosh is the hyperbolic cosine.
func Cosh[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Cosh(x), math.Sinh(x) })
}

// Tanh is the hyperbolic tangent.
func Tanh[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) {
		sech := 1 / math.Cosh(x) // since 1 − tanh² loses every digit far from 0
		return math.Tanh(x), sech * sech
	})
}

// Asinh is the inverse hyperbolic sine.
func Asinh[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Asinh(x), 1 / math.Hypot(x, 1) })
}

// Acosh is the inverse hyperbolic cosine.
func Acosh[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Acosh(x), 1 / (math.Sqrt(x-1) * math.Sqrt(x+1)) })
}

// Atanh is the inverse hyperbolic tangent.
func Atanh[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Atanh(x), 1 / ((1 - x) * (1 + x)) })
}

// Erf is the error function.
func Erf[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Erf(x), 2 / math.SqrtPi * math.Exp(-x*x) })
}

// Erfc is 1 − Erf(a), accurate where that is small.
func Erfc[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return math.Erfc(x), -2 / math.SqrtPi * math.Exp(-x*x) })
}
