//go:build ignore

// cause: After an odd number of steps, the result is in the other View and not in u.
package main

import (
	"math"

	"stride/runtime/par"
)

func Step(next, u par.View2[float64], r float64) float64 {
	rows, columns := u.Extent(0), u.Extent(1)
	plate := par.MDRange([2]int{0, 0}, [2]int{rows, columns})
	return par.ReduceWith("step", plate, par.Max[float64](), func(at [2]int, largest *float64) {
		i, j := at[0], at[1]
		here, change := u.At(i, j), 0.0
		if 0 < i && i < rows-1 && 0 < j && j < columns-1 {
			change = r * (u.At(i-1, j) + u.At(i+1, j) + u.At(i, j-1) + u.At(i, j+1) - 4*here)
		}
		next.Set(i, j, here+change)
		*largest = max(*largest, math.Abs(change))
	})
}

func Solve(u par.View2[float64], r, tolerance float64, maxSteps int) int {
	now, next := u, par.NewView2[float64]("next", u.Extent(0), u.Extent(1), u.Layout())
	steps := 0
	for steps < maxSteps {
		change := Step(next, now, r)
		now, next = next, now
		if steps++; change < tolerance {
			break
		}
	}
	return steps
}
