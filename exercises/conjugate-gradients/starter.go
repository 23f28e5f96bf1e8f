//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Multiply sets y to Ax.
func Multiply(starts, columns par.View1[int], values, x, y par.View1[float64]) {
	// Your code goes here.
}

// Dot is the sum of x(i) × y(i).
func Dot(x, y par.View1[float64]) float64 {
	// Your code goes here.
	return 0
}

// Solve improves x until Ax is close to b, and returns the number of iterations.
func Solve(starts, columns par.View1[int], values, b, x par.View1[float64], tolerance float64, maxIterations int) int {
	// Your code goes here.
	return 0
}

// main is for trying them out, on threads and on sim. Marking does not call it.
func main() {
	starts, columns := viewOf("starts", 0, 2, 5, 7), viewOf("columns", 0, 1, 0, 1, 2, 1, 2)
	values := viewOf("values", 4.0, -1, -1, 4, -1, -1, 4)
	wanted, b, x := viewOf("wanted", 1.0, 2, 3), viewOf("b", 0.0, 0, 0), viewOf("x", 0.0, 0, 0)

	Multiply(starts, columns, values, wanted, b)
	show("b", b, "2 4 10")
	fmt.Printf("b·b: got %v, want 120\n", Dot(b, b))
	fmt.Printf("iterations: got %v, want 3\n", Solve(starts, columns, values, b, x, 1e-10, 100))
	show("x", x, "1 2 3")
}

func viewOf[T any](label string, elements ...T) par.View1[T] {
	v := par.NewView1[T](label, len(elements))
	par.DeepCopy(v, par.NewUnmanaged1(elements, len(elements)))
	return v
}

func show(name string, v par.View1[float64], want string) {
	host := v.MirrorViewAndCopy()
	fmt.Printf("%s: got %.4g %.4g %.4g, want %s\n", name, host.At(0), host.At(1), host.At(2), want)
}
