package fad

import "stride/runtime/par"

// Gradient is an array of partials: 1 to 32 of them, or 40, 48, 64 or 128.
type Gradient interface {
	[1]float64 | [2]float64 | [3]float64 | [4]float64 | [5]float64 | [6]float64 | [7]float64 | [8]float64 | [9]float64 |
		[10]float64 | [11]float64 | [12]float64 | [13]float64 | [14]float64 | [15]float64 | [16]float64 | [17]float64 | [18]float64 |
		[19]float64 | [20]float64 | [21]float64 | [22]float64 | [23]float64 | [24]float64 | [25]float64 | [26]float64 | [27]float64 |
		[28]float64 | [29]float64 | [30]float64 | [31]float64 | [32]float64 | [40]float64 | [48]float64 | [64]float64 | [128]float64
}

// Fixed is a dual number with its count of partials in its type, such as Fixed[[3]float64]. The zero Fixed is zero.
// It is a plain value: a kernel's variable, an element of a View of par, or the result of a function.
// Expressions and [Assign] take its address.
type Fixed[G Gradient] struct {
	gradient G
	value    float64
}

// Eval is an expression's value and partials as a new Fixed, as in Eval[[3]float64](Mul(&x, &y)).
func Eval[G Gradient, E Expr](e E) (result Fixed[G]) {
	e.verify(result.shape())
	for k := range len(result.gradient) {
		result.gradient[k] = e.partial(k)
	}
	result.value = e.Value()
	return result
}

// Sum is the reducer that adds dual numbers, for par.ReduceWith and its kin.
func Sum[G Gradient]() par.Reducer[Fixed[G]] { return par.Reducer[Fixed[G]]{Join: plus[G]} }

func plus[G Gradient](a, b Fixed[G]) Fixed[G] { return Eval[G](Add(&a, &b)) }

// Value is the number without its partials.
func (f Fixed[G]) Value() float64 { return f.value }

// SetValue changes the value, and not the partials.
func (f *Fixed[G]) SetValue(value float64) { f.value = value }

// Partials is the count of partials.
func (f Fixed[G]) Partials() int { return len(f.gradient) }

// Partial is the derivative with respect to input k, counted from 0.
func (f Fixed[G]) Partial(k int) float64 { return f.gradient[f.shape().checkPartial(k)] }

// SetPartial changes one partial.
func (f *Fixed[G]) SetPartial(k int, partial float64) {
	f.gradient[f.shape().checkPartial(k)] = partial
}

// Gradient is a copy of all the partials.
func (f Fixed[G]) Gradient() G { return f.gradient }

// String gives the value and the partials, as in 9 [6 0].
func (f Fixed[G]) String() string { return describe(&f, len(f.gradient)) }

// These take a pointer, or else the loop over the partials would copy all of them to read each one.

func (f *Fixed[G]) partial(k int) float64             { return f.gradient[k] }
func (f *Fixed[G]) setPartial(k int, partial float64) { f.gradient[k] = partial }
func (f *Fixed[G]) constant() bool                    { return false }
func (f *Fixed[G]) verify(to shape)                   { to.accept(f.shape()) }
func (f *Fixed[G]) shape() shape                      { return shape{partials: len(f.gradient), fixed: true} }
func (f *Fixed[G]) lanes() (par.Team, bool)           { return par.Team{}, false }
