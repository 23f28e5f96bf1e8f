package fad

import "math"

// Add is a + b.
func Add[A, B Expr](a A, b B) Binary[A, B] {
	return Apply2(a, b, func(x, y float64) (value, slopeX, slopeY float64) { return x + y, 1, 1 })
}

// Sub is a − b.
func Sub[A, B Expr](a A, b B) Binary[A, B] {
	return Apply2(a, b, func(x, y float64) (value, slopeX, slopeY float64) { return x - y, 1, -1 })
}

// Mul is a × b.
func Mul[A, B Expr](a A, b B) Binary[A, B] {
	return Apply2(a, b, func(x, y float64) (value, slopeX, slopeY float64) { return x * y, y, x })
}

// Div is a ÷ b.
func Div[A, B Expr](a A, b B) Binary[A, B] {
	return Apply2(a, b, func(x, y float64) (value, slopeX, slopeY float64) { return x / y, 1 / y, -(x / y) / y })
}

// Neg is −a.
func Neg[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) { return -x, -1 })
}

// Abs is |a|. At 0 its slope is that on the right, 1.
func Abs[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) {
		if x < 0 {
			return -x, -1
		}
		return math.Abs(x), 1
	})
}

// Min is the lesser of a and b, or a if they are equal. If either is NaN, so is the result.
func Min[A, B Expr](a A, b B) Choice[A, B] {
	return If(a.Value() <= b.Value() || math.IsNaN(a.Value()), a, b)
}

// Max is the greater of a and b, or a if they are equal. If either is NaN, so is the result.
func Max[A, B Expr](a A, b B) Choice[A, B] {
	return If(a.Value() >= b.Value() || math.IsNaN(a.Value()), a, b)
}

// Sqrt is the square root.
func Sqrt[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) {
		value = math.Sqrt(x)
		return value, 0.5 / value
	})
}

// Cbrt is the cube root.
func Cbrt[A Expr](a A) Unary[A] {
	return Apply(a, func(x float64) (value, slope float64) {
		value = math.Cbrt(x)
		return value, 1 / (3 * value * value)
	})
}

// Hypot is √(a² + b²), with no needless overflow.
func Hypot[A, B Expr](a A, b B) Binary[A, B] {
	return Apply2(a, b, func(x, y float64) (value, slopeX, slopeY float64) {
		value = math.Hypot(x, y)
		return value, x / value, y / value
	})
}

// Pow is a to the power b. If a is negative, b must be a [Const].
func Pow[A, B Expr](a A, b B) Binary[A, B] {
	return Apply2(a, b, func(x, y float64) (value, slopeX, slopeY float64) {
		value = math.Pow(x, y)
		if y != 0 && !a.constant() {
			slopeX = y * math.Pow(x, y-1) // and not y × value ÷ x, which fails where x or the value is 0
		}
		if (x != 0 || y <= 0) && !b.constant() {
			slopeY = value * math.Log(x)
		}
		return value, slopeX, slopeY
	})
}
