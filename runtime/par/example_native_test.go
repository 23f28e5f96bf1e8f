package par_test

import (
	"fmt"

	"stride/runtime/par"
)

func ExampleNative() {
	const kernels par.Native = `
	__global__ void scale(View1<double> x, double by) {
		long i = blockIdx.x * blockDim.x + threadIdx.x;
		if (i < x.extent(0)) x(i) *= by;
	}`
	const n, threads = 1000, 256
	x := par.NewView1[float64]("x", n)
	par.Fill(x, 1)
	if space := par.Space(); space == "cuda" || space == "hip" {
		grid := par.Grid{Blocks: [3]int{(n + threads - 1) / threads}, Threads: [3]int{threads}, SharedBytes: 0, Instance: par.Instance{}}
		kernels.Launch("scale", grid, x, 2.0)
	} else {
		par.For("scale", n, func(i int) { x.Set(i, 2*x.At(i)) })
	}
	fmt.Println(x.MirrorViewAndCopy().At(n - 1))
	// Output: 2
}
