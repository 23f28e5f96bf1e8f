// Package fad is forward-mode automatic differentiation, as Sacado does it for Kokkos.
//
// A dual number is a value and its partial derivatives with respect to some
// chosen inputs. Arithmetic on dual numbers applies the chain rule, so a program
// that computes a result also computes its gradient, exact but for rounding.
//
// [Add], [Mul], [Sin] and the rest store no partials. Each works out its value
// and its slopes, once, and returns an expression that remembers them and its
// operands. [Assign] then runs one loop over the partials, for the whole tree:
//
//	fad.Assign(t, fad.Add(t, fad.Mul(a, b)))
//
// An expression's type spells out its tree, so the loop is compiled for it and
// needs no memory. Assign an expression before you change any of its operands.
//
// Dual numbers are kept in two ways. A [Fixed] is a plain Go value, with the
// count of partials in its type. A [Dual] has a count that is chosen at run time,
// and is a handle to numbers that lie elsewhere: in the hidden dimension of a
// View such as [View2], in team scratch, or in a [Pool]. In a team's kernel,
// [Dual.Spread] shares the partials among a thread's vector lanes.
package fad
