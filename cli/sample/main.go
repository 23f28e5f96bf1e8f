// This program times yᵀAx under each layout. Run it with go run ./yax, or with stride run yax/main.go.
// Add --set rows=8192 to either, for another size.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	rows, columns := par.IntParam("rows", 4096), par.IntParam("columns", 1024)
	x, y := par.NewView1[float64]("x", columns), par.NewView1[float64]("y", rows)
	par.Fill(x, 1)
	par.Fill(y, 1)
	for _, layout := range []par.Layout{par.LayoutRight, par.LayoutLeft} {
		A := par.NewView2[float64]("A", rows, columns, layout)
		par.Fill(A, 1)

		timer := par.NewTimer()
		sum := par.Reduce("yAx", rows, func(j int, update *float64) {
			row := 0.0
			for i := range columns {
				row += A.At(j, i) * x.At(i)
			}
			*update += y.At(j) * row
		})
		fmt.Printf("%v: %.0f, at %v\n", layout, sum, timer.Bandwidth(8*A.Size()))
	}
}
