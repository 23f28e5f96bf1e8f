// Ways in which a program fails on a real GPU. The parameter "case" chooses one.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	const n = 1 << 20
	x, onHost := par.NewView1[float64]("x", n), par.NewView1[float64]("on host", n, par.HostSpace)
	switch par.StringParam("case", "") {
	case "index":
		par.For("most are wrong", n, func(i int) {
			x.Set(i*3, 1) // want index: panicked: panic: view "x": index 1048578 is outside dimension 0 (extent 1048576)
		})
		par.For("later", n, func(i int) { x.Set(-1, 1) })
	case "reduction":
		defer func() { fmt.Println("recovered", recover()) }()
		fmt.Println(par.Reduce("divide", n, func(i int, update *int) {
			*update += n / (i - n/2) // want reduction: panicked: panic: runtime error: integer divide by zero
		}))
	case "gather":
		at := par.NewView1[int32]("at", 100)
		par.For("indices", 100, func(k int) { at.Set(k, int32(k/90*(n+k))) })
		par.For("gather", 1, func(i int) {
			sum := 0.0
			for k := range at.Size() {
				sum += x.At(int(at.At(k))) // want gather: panicked: panic: view "x": index 1048666 is outside
			}
			x.Set(i, sum)
		})
	case "first of several":
		par.For("stencil", par.MDRange([2]int{}, [2]int{1, 1}), func(i [2]int) {
			sum := x.At(i[0])
			sum += x.At(i[0] - 1) // want first of several: panicked: panic: view "x": index -1 is outside
			x.Set(i[1]-2, sum/float64(1/i[0]))
		})
	case "barrier":
		par.For("one leaves", par.TeamPolicy(1000, par.Auto), func(team par.Team) {
			if team.LeagueRank() == 700 && team.TeamRank() == 5 {
				panic("left") // want barrier: panicked: panic: left
			}
			team.Barrier()
			x.Set(team.LeagueRank(), par.NestedReduce(par.TeamThreadRange(team, 9), func(k int, update *float64) { *update++ }))
		})
	case "token":
		token := par.NewUniqueToken(1)
		par.For("fails holding it", 64, func(i int) {
			id := token.Acquire()
			x.Set(id-1, 1) // want token: panicked: panic: view "x": index -1 is outside
			token.Release(id)
		})
	case "kernel's reach":
		for _, touch := range []bool{false, true} {
			par.For("reach", n, func(i int) {
				if touch {
					x.Set(i, onHost.Subview1(par.Pair(1, n)).At(0)) // want kernel's reach: panicked: panic: view "on host" is in HostSpace, which a kernel
				}
			})
		}
	case "host's reach":
		views, sum := [2]par.View1[float64]{onHost, x}, 0.0
		for i := range n {
			sum += views[i/(n-1)].At(i) // want host's reach: panicked: panic: view "x" is in DeviceSpace, which host code
		}
	case "hang":
		par.For("endless", 1, func(int) { // want hang: time-limit: time limit exceeded
			for par.AtomicLoad(x.Element(0)) == 0 {
			}
		})
	case "cap":
		par.NewView1[byte]("large", 5<<30) // want cap: memory-limit: view "large" needs 5 GiB, with
	case "locals":
		par.For("large", n, func(i int) { // want locals: memory-limit: a kernel with
			var table [8000]float64
			table[int(x.At(i))] = 1
			x.Set(i, table[i%8000])
		})
	case "flood":
		par.For("flood", 4*n, func(i int) { fmt.Println(i) }) // want flood: output-limit: output limit exceeded
	case "fault":
		par.Native(`__global__ void stray(View1<double> x) { x(1L << 40) = 1; }`).Launch("stray", one, x)
		par.Fence() // want fault: panicked: a hand-written kernel has faulted
	case "syntax":
		par.Native("\n__global__ void k() { oops; }").Launch("k", one) // want syntax: rejected: kernel "k":
	case "parameters":
		par.Native(`__global__ void k(int n) {}`).Launch("k", one, 1) // want parameters: rejected: kernel "k": these arguments need a kernel __global__ void k(long)
	}
}

var one = par.Grid{Blocks: [3]int{1}, Threads: [3]int{1}}
