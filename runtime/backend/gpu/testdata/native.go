// A portable kernel, and the same one written by hand.
package main

import (
	"fmt"

	"stride/runtime/par"
)

const kernels par.Native = `
__global__ void rows(View2<double> a, View1<float> sums, double scale, long skipped, bool negate) {
	extern __shared__ double parts[];
	double part = 0;
	for (long k = skipped + threadIdx.x; k < a.extent(1); k += blockDim.x) part += a(blockIdx.x, k);
	parts[threadIdx.x] = part;
	__syncthreads();
	if (threadIdx.x > 0) return;
	for (int k = 1; k < blockDim.x; k++) part += parts[k];
	sums(blockIdx.x) = (negate ? -scale : scale) * part;
}`

func main() {
	const n, m, threads = 300, 100, 64
	a, sums := par.NewView2[float64]("a", n, m), par.NewView1[float32]("sums", n)
	par.For("fill", par.MDRange([2]int{}, [2]int{n, m}), func(i [2]int) { a.Set(i[0], i[1], float64(i[0]+i[1])) })
	kernels.Launch("rows", par.Grid{Blocks: [3]int{n}, Threads: [3]int{threads}, SharedBytes: 8 * threads}, a.Const(), sums, 0.5, 1, true)
	fmt.Println(par.Reduce("compare", n, func(j int, same *int) {
		sum := 0.0
		for k := 1; k < m; k++ {
			sum += a.At(j, k)
		}
		if sums.At(j) == float32(-0.5*sum) {
			*same++
		}
	}))
}
