//go:build ignore

package main

import "stride/runtime/par"

// Multiply sets y to Ax.
func Multiply(starts, columns par.View1[int], values, x, y par.View1[float64]) {
	par.For("multiply", y.Size(), func(i int) {
		sum := 0.0
		for k, end := starts.At(i), starts.At(i+1); k < end; k++ {
			sum += values.At(k) * x.At(columns.At(k))
		}
		y.Set(i, sum)
	})
}

// Dot is the sum of x(i) × y(i).
func Dot(x, y par.View1[float64]) float64 {
	return par.Reduce("dot", x.Size(), func(i int, sum *float64) { *sum += x.At(i) * y.At(i) })
}

// Solve improves x until Ax is close to b, and returns the number of iterations.
func Solve(starts, columns par.View1[int], values, b, x par.View1[float64], tolerance float64, maxIterations int) int {
	n := x.Size()
	r, p, q := par.NewView1[float64]("r", n), par.NewView1[float64]("p", n), par.NewView1[float64]("q", n)
	Multiply(starts, columns, values, x, q)
	par.For("first residual", n, func(i int) { r.Set(i, b.At(i)-q.At(i)) })
	par.DeepCopy(p, r)

	rr, goal := Dot(r, r), tolerance*tolerance*Dot(b, b)
	iterations := 0
	for ; rr > goal && iterations < maxIterations; iterations++ {
		Multiply(starts, columns, values, p, q)
		alpha := rr / Dot(p, q)
		// The new r·r comes free with the pass that changes r.
		next := par.Reduce("advance", n, func(i int, sum *float64) {
			x.Set(i, x.At(i)+alpha*p.At(i))
			residual := r.At(i) - alpha*q.At(i)
			r.Set(i, residual)
			*sum += residual * residual
		})
		beta := next / rr
		par.For("turn", n, func(i int) { p.Set(i, r.At(i)+beta*p.At(i)) })
		rr = next
	}
	return iterations
}
