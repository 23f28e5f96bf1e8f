//go:build ignore

// Serial loops on the host. A first pass includes the switch from the interpreter to machine code.
package main

import (
	"fmt"

	"stride/runtime/par"
)

const n = 10_000_000

func main() {
	slice := make([]float64, n)
	measure("slice", func() (sum float64) {
		for i := range slice {
			slice[i] = float64(i % 10)
		}
		for _, value := range slice {
			sum += value
		}
		return sum
	})

	view := par.NewView1[float64]("view", n, par.HostSpace)
	measure("View", func() (sum float64) {
		for i := range n {
			view.Set(i, float64(i%10))
		}
		for i := range n {
			sum += view.At(i)
		}
		return sum
	})
}

func measure(name string, fillAndSum func() float64) {
	for _, pass := range []string{"first", "second"} {
		timer := par.NewTimer()
		sum := fillAndSum()
		seconds := timer.Seconds()
		if sum != 4.5*n {
			panic("wrong result")
		}
		fmt.Printf("%s, %s pass\t%g\tms\n", name, pass, seconds*1e3)
	}
}
