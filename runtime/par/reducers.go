package par

import "stride/runtime/internal/core"

// Reducer says how partial results combine. For a reduction of your own, fill one in.
type Reducer[T any] struct {
	// Identity changes nothing when it is joined to a value. It may be used many times, and is the result of no iterations.
	Identity T
	// Join combines two partial results. It must be associative, and for a reduction commutative too.
	Join func(a, b T) T
	// Final, if it is set, is applied once to the result.
	Final func(T) T
}

// check refuses on every space what would otherwise go wrong only with several workers.
func (r Reducer[T]) check(label string) {
	if r.Join == nil {
		core.Fail("kernel %q: its Reducer has no Join", label)
	}
	if holdsPointers[T]() {
		core.Fail("kernel %q: a reduction's value must be a number, a boolean, or an array or a struct of those", label)
	}
}

func (r Reducer[T]) final(result T) T {
	if r.Final == nil {
		return result
	}
	return r.Final(result)
}

// extremes are the least and the greatest finite values of a type.
func extremes[T Real]() (lowest, highest T) {
	var zero T
	if one := zero + 1; one/2 != 0 {
		largest := 0x1p1023 * (2 - 0x1p-52)
		if sizeOf[T]() == 4 {
			largest = 0x1p127 * (2 - 0x1p-23)
		}
		return T(-largest), T(largest)
	}
	if zero-1 > 0 {
		return 0, zero - 1
	}
	lowest = T(uint64(1) << (8*sizeOf[T]() - 1))
	return lowest, lowest - 1
}

// Sum adds, from 0.
func Sum[T Number]() Reducer[T] { return Reducer[T]{Join: func(a, b T) T { return a + b }} }

// Prod multiplies, from 1.
func Prod[T Number]() Reducer[T] {
	return Reducer[T]{Identity: 1, Join: func(a, b T) T { return a * b }}
}

// Min finds the least value, from the type's greatest finite one.
func Min[T Real]() Reducer[T] {
	_, highest := extremes[T]()
	return Reducer[T]{Identity: highest, Join: func(a, b T) T { return min(a, b) }}
}

// Max finds the greatest value, from the type's least finite one.
func Max[T Real]() Reducer[T] {
	lowest, _ := extremes[T]()
	return Reducer[T]{Identity: lowest, Join: func(a, b T) T { return max(a, b) }}
}

// LAnd finds whether all are true.
func LAnd() Reducer[bool] {
	return Reducer[bool]{Identity: true, Join: func(a, b bool) bool { return a && b }}
}

// LOr finds whether any is true.
func LOr() Reducer[bool] { return Reducer[bool]{Join: func(a, b bool) bool { return a || b }} }

// BAnd finds the bits that all have.
func BAnd[T Integer]() Reducer[T] {
	return Reducer[T]{Identity: ^T(0), Join: func(a, b T) T { return a & b }}
}

// BOr finds the bits that any has.
func BOr[T Integer]() Reducer[T] { return Reducer[T]{Join: func(a, b T) T { return a | b }} }

// Extremes is the result of [MinMax] and its kin.
type Extremes[T any] struct{ Min, Max T }

func extremesOf[T any](least, greatest Reducer[T]) Reducer[Extremes[T]] {
	return Reducer[Extremes[T]]{
		Identity: Extremes[T]{least.Identity, greatest.Identity},
		Join: func(a, b Extremes[T]) Extremes[T] {
			return Extremes[T]{least.Join(a.Min, b.Min), greatest.Join(a.Max, b.Max)}
		},
	}
}

// MinMax finds the least and the greatest value.
func MinMax[T Real]() Reducer[Extremes[T]] { return extremesOf(Min[T](), Max[T]()) }

// NoLoc is the location that a reducer gives if no iteration gave one.
const NoLoc = 1<<63 - 1

// ValLoc is a value and the index at which it was found.
type ValLoc[T any] struct {
	Val T
	Loc int
}

func firstOf(a, b int) int { return min(a, b) }

func lastOf(a, b int) int {
	if a == NoLoc || b != NoLoc && b > a {
		return b
	}
	return a
}

func located[T Real](identity T, better func(a, b T) bool, tie func(a, b int) int) Reducer[ValLoc[T]] {
	return Reducer[ValLoc[T]]{Identity: ValLoc[T]{identity, NoLoc}, Join: func(a, b ValLoc[T]) ValLoc[T] {
		if a.Val == b.Val {
			return ValLoc[T]{a.Val, tie(a.Loc, b.Loc)}
		}
		if better(b.Val, a.Val) {
			return b
		}
		return a
	}}
}

func less[T Real](a, b T) bool    { return a < b }
func greater[T Real](a, b T) bool { return a > b }

// MinLoc finds the least value and where it is. Between workers, the first location wins a tie.
func MinLoc[T Real]() Reducer[ValLoc[T]] { return located(Min[T]().Identity, less[T], firstOf) }

// MaxLoc finds the greatest value and where it is. Between workers, the first location wins a tie.
func MaxLoc[T Real]() Reducer[ValLoc[T]] { return located(Max[T]().Identity, greater[T], firstOf) }

// MinMaxLoc is [MinLoc] and [MaxLoc] together.
func MinMaxLoc[T Real]() Reducer[Extremes[ValLoc[T]]] { return extremesOf(MinLoc[T](), MaxLoc[T]()) }

// MinMaxFirstLastLoc is [MinMaxLoc], but the last location of the greatest value wins a tie.
func MinMaxFirstLastLoc[T Real]() Reducer[Extremes[ValLoc[T]]] {
	return extremesOf(MinLoc[T](), located(Max[T]().Identity, greater[T], lastOf))
}

// FirstLoc finds the least of the indices that iterations give.
func FirstLoc() Reducer[int] { return Reducer[int]{Identity: NoLoc, Join: firstOf} }

// LastLoc finds the greatest of the indices that iterations give. Its identity is the least int.
func LastLoc() Reducer[int] { return Max[int]() }
