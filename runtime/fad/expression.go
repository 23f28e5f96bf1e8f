package fad

import (
	"math"

	"stride/runtime/internal/core"
)

// Expr is anything that has a value and partials: a [Dual], a pointer to a [Fixed], a [Const], or what this package's
// functions make of those. In a kernel, use it as the constraint of a type parameter, and not as a type.
type Expr interface {
	// Value is the number without its partials.
	Value() float64

	partial(k int) float64
	// constant depends on the type alone. Leaving constants out of the chain rule saves work, and keeps 0 × ∞ out of it.
	constant() bool
	// verify panics unless the expression can be assigned to the target.
	verify(to shape)
}

// shape is what an operand must agree with.
type shape struct {
	partials int
	memory   *core.Allocation
	// fixed is known when a kernel is compiled, unlike a nil memory, so the other messages are left out of it.
	fixed bool
}

func (to shape) accept(operand shape) {
	switch {
	case operand.partials == to.partials:
	case to.fixed && operand.fixed:
		core.Fail("fad: the target is a Fixed with %d partials, but an operand is one with %d", to.partials, operand.partials)
	case to.fixed:
		core.Fail("fad: the target is a Fixed with %d partials, but an operand in %v has %d", to.partials, operand.memory, operand.partials)
	case operand.fixed:
		core.Fail("fad: the target in %v has %d partials, but an operand is a Fixed with %d", to.memory, to.partials, operand.partials)
	default:
		core.Fail("fad: the target in %v has %d partials, but an operand in %v has %d", to.memory, to.partials, operand.memory, operand.partials)
	}
}

func (s shape) checkPartial(k int) int {
	switch {
	case uint(k) < uint(s.partials):
	case s.fixed:
		core.Fail("fad: there is no partial %d in a Fixed with %d partials", k, s.partials)
	default:
		core.Fail("fad: there is no partial %d in %v, whose dual numbers have %d partials", k, s.memory, s.partials)
	}
	return k
}

// verifyUnchanged guards against slopes that were worked out for one value being applied to the partials of another.
func verifyUnchanged(then, now float64) {
	if math.Float64bits(then) != math.Float64bits(now) {
		core.Fail("fad: an operand was %v when its expression was made, and is now %v; assign an expression before changing its operands", then, now)
	}
}

// Const is a number whose partials are all zero.
type Const float64

// Value is the number.
func (c Const) Value() float64 { return float64(c) }

func (Const) partial(int) float64 { return 0 }
func (Const) constant() bool      { return true }
func (Const) verify(shape)        {}

// Seed is the type of a [Variable].
type Seed struct {
	value float64
	index int
}

// Variable is input number index, at a value: that partial is 1, and the others are 0.
func Variable(value float64, index int) Seed { return Seed{value, index} }

// Value is the number without its partials.
func (s Seed) Value() float64 { return s.value }

func (s Seed) partial(k int) float64 {
	if k == s.index {
		return 1
	}
	return 0
}

func (Seed) constant() bool    { return false }
func (s Seed) verify(to shape) { to.checkPartial(s.index) }

// Unary is a function of one expression.
type Unary[A Expr] struct {
	a                A
	at, value, slope float64
}

// Apply makes any function differentiable. It must return its value at x, and its derivative there. It is called once.
func Apply[A Expr](a A, function func(x float64) (value, slope float64)) Unary[A] {
	x := a.Value()
	value, slope := function(x)
	return Unary[A]{a, x, value, slope}
}

// Value is the number without its partials.
func (e Unary[A]) Value() float64 { return e.value }

func (e Unary[A]) partial(k int) float64 {
	if e.a.constant() {
		return 0
	}
	return e.slope * e.a.partial(k)
}

func (e Unary[A]) constant() bool { return e.a.constant() }

func (e Unary[A]) verify(to shape) {
	e.a.verify(to)
	verifyUnchanged(e.at, e.a.Value())
}

// pair is two operands, and the values that they had.
type pair[A, B Expr] struct {
	a    A
	b    B
	x, y float64
}

func (p pair[A, B]) constant() bool {
	if p.a.constant() {
		return p.b.constant()
	}
	return false
}

func (p pair[A, B]) verify(to shape) {
	p.a.verify(to)
	p.b.verify(to)
	verifyUnchanged(p.x, p.a.Value())
	verifyUnchanged(p.y, p.b.Value())
}

// Binary is a function of two expressions.
type Binary[A, B Expr] struct {
	pair[A, B]
	value, slopeX, slopeY float64
}

// Apply2 is [Apply] for a function of two numbers, which has a derivative with respect to each.
func Apply2[A, B Expr](a A, b B, function func(x, y float64) (value, slopeX, slopeY float64)) Binary[A, B] {
	x, y := a.Value(), b.Value()
	value, slopeX, slopeY := function(x, y)
	return Binary[A, B]{pair[A, B]{a, b, x, y}, value, slopeX, slopeY}
}

// Value is the number without its partials.
func (e Binary[A, B]) Value() float64 { return e.value }

func (e Binary[A, B]) partial(k int) float64 {
	switch {
	case e.constant():
		return 0
	case e.a.constant():
		return e.slopeY * e.b.partial(k)
	case e.b.constant():
		return e.slopeX * e.a.partial(k)
	}
	return e.slopeX*e.a.partial(k) + e.slopeY*e.b.partial(k)
}

// Choice is one of two expressions.
type Choice[A, B Expr] struct {
	pair[A, B]
	first bool
}

// If is a when the condition holds, and otherwise b. An infinity or a NaN in the other does no harm.
func If[A, B Expr](condition bool, a A, b B) Choice[A, B] {
	return Choice[A, B]{pair[A, B]{a, b, a.Value(), b.Value()}, condition}
}

// Value is the number without its partials.
func (e Choice[A, B]) Value() float64 {
	if e.first {
		return e.x
	}
	return e.y
}

func (e Choice[A, B]) partial(k int) float64 {
	// Both are read, so that the loop's bounds checks do not hang on the condition and can be made once.
	a, b := e.a.partial(k), e.b.partial(k)
	if e.first {
		return a
	}
	return b
}
