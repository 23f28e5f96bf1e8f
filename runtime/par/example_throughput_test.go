package par_test

import (
	"fmt"
	"strings"

	"stride/runtime/par"
)

func ExampleTimer_Throughput() {
	const n = 1000
	timer := par.NewTimer()
	par.Reduce("squares", n, func(i int, sum *float64) { *sum += float64(i) * float64(i) })
	rate := timer.Throughput(2 * n)
	_, measured := rate.GFlopPerSecond()
	fmt.Println(measured, strings.Fields(rate.String())[1])
	// Output: true GFLOP/s
}
