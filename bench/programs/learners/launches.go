//go:build ignore

// Heat along a short rod: 150,000 launches that each do almost nothing.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	const n = 100
	now, next := par.NewView1[float64]("now", n), par.NewView1[float64]("next", n)
	now.Set(0, 100)
	next.Set(0, 100)
	hottest := 0.0
	for step := 0; step < 50_000; step++ {
		par.For("spread", par.Range(1, n-1), func(i int) {
			next.Set(i, (now.At(i-1)+now.At(i+1))/2)
		})
		par.For("copy", n, func(i int) { now.Set(i, next.At(i)) })
		total := par.Reduce("total", n, func(i int, update *float64) { *update += now.At(i) })
		hottest = max(hottest, total)
	}
	fmt.Printf("%.2f\n", hottest)
}
