package fad

import "stride/runtime/par"

// Target is what can be assigned to: a [Dual], a [Spread] or a pointer to a [Fixed].
type Target interface {
	Expr
	// SetValue changes the value, and not the partials.
	SetValue(value float64)

	setPartial(k int, partial float64)
	shape() shape
	// lanes gives the team, if a thread's lanes share the partials.
	lanes() (team par.Team, spread bool)
}

// Assign gives a target the value and the partials of an expression, in which the target may appear.
// It panics if an operand has another count of partials, or has changed its value since the expression was made.
func Assign[T Target, E Expr](target T, e E) {
	// Partial k is made from the operands' partials k alone, and from values that were read before anything is written.
	value := e.Value()
	store(target, e, func(k int) { target.setPartial(k, e.partial(k)) }, func() { target.SetValue(value) })
}

func store[T Target, E Expr](target T, e E, storePartial func(k int), storeValue func()) {
	to := target.shape()
	e.verify(to)
	if team, spread := target.lanes(); spread {
		par.NestedFor(par.ThreadVectorRange(team, to.partials), storePartial)
		team.SinglePerThread(storeValue)
		return
	}
	for k := range to.partials {
		storePartial(k)
	}
	storeValue()
}

// AddAssign is target += e.
func AddAssign[T Target, E Expr](target T, e E) { Assign(target, Add(target, e)) }

// SubAssign is target -= e.
func SubAssign[T Target, E Expr](target T, e E) { Assign(target, Sub(target, e)) }

// MulAssign is target *= e.
func MulAssign[T Target, E Expr](target T, e E) { Assign(target, Mul(target, e)) }

// DivAssign is target /= e.
func DivAssign[T Target, E Expr](target T, e E) { Assign(target, Div(target, e)) }

// Shared is a target that several iterations can reach: a [Dual] or a [Spread].
type Shared interface {
	Target
	Storage() par.View1[float64]
}

// AtomicAdd is [AddAssign] for a target that other iterations add to. The value and each partial are a step of their own.
func AtomicAdd[T Shared, E Expr](target T, e E) {
	slots, value := target.Storage(), e.Value()
	store(target, e,
		func(k int) { par.AtomicAdd(slots.Element(k), e.partial(k)) },
		func() { par.AtomicAdd(slots.Element(slots.Extent(0)-1), value) })
}
