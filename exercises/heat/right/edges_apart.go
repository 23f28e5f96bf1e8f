//go:build ignore

// Has one kernel for the inner points and two for the edges, and copies after every step.
package main

import (
	"math"

	"stride/runtime/par"
)

func Step(next, u par.View2[float64], r float64) float64 {
	rows, columns := u.Extent(0), u.Extent(1)
	par.For("sides", rows, func(i int) {
		next.Set(i, 0, u.At(i, 0))
		next.Set(i, columns-1, u.At(i, columns-1))
	})
	par.For("ends", columns, func(j int) {
		next.Set(0, j, u.At(0, j))
		next.Set(rows-1, j, u.At(rows-1, j))
	})
	inner := par.MDRange([2]int{1, 1}, [2]int{rows - 1, columns - 1})
	return max(0, par.ReduceWith("inner", inner, par.Max[float64](), func(at [2]int, largest *float64) {
		i, j := at[0], at[1]
		next.Set(i, j, u.At(i, j)+r*(u.At(i-1, j)+u.At(i+1, j)+u.At(i, j-1)+u.At(i, j+1)-4*u.At(i, j)))
		*largest = max(*largest, math.Abs(next.At(i, j)-u.At(i, j)))
	}))
}

func Solve(u par.View2[float64], r, tolerance float64, maxSteps int) int {
	next := par.NewView2[float64]("next", u.Extent(0), u.Extent(1))
	for step := range maxSteps {
		change := Step(next, u, r)
		if par.DeepCopy(u, next); change < tolerance {
			return step + 1
		}
	}
	return maxSteps
}
