// Red-black sweeps update a grid in place, with no race, since each reads only the other colour.
package main

import (
	"fmt"

	"stride/runtime/par"
)

const n = 18

func main() {
	u := par.NewView2[float64]("u", n, n)
	host := u.MirrorView()
	for i := range n {
		host.Set(i, 0, float64(i))
	}
	par.DeepCopy(u, host)
	interior := par.MDRange([2]int{1, 1}, [2]int{n - 1, n - 1})
	for sweep := range 8 {
		par.For("relax", interior, func(at [2]int) {
			if i, j := at[0], at[1]; (i+j)%2 == sweep%2 {
				u.Set(i, j, (u.At(i-1, j)+u.At(i+1, j)+u.At(i, j-1)+u.At(i, j+1))/4)
			}
		})
	}
	// One team can do the same, with barriers in place of launches.
	par.For("relax in a team", par.TeamPolicy(1, par.Auto).VectorLength(4), func(team par.Team) {
		for sweep := range 4 {
			par.NestedFor(par.TeamThreadRange(team, n-1).From(1), func(j int) {
				par.NestedFor(par.ThreadVectorRange(team, n-1).From(1), func(i int) {
					if (i+j)%2 == sweep%2 {
						u.Set(i, j, (u.At(i-1, j)+u.At(i+1, j)+u.At(i, j-1)+u.At(i, j+1))/4)
					}
				})
			})
			team.Barrier()
		}
	})
	warm := par.NewView0[int]("warm", par.SharedSpace)
	par.For("count", interior, func(at [2]int) {
		if u.At(at[0], at[1]) > 1 {
			par.AtomicAdd(warm, 1)
		}
	})
	par.Fence()
	fmt.Println(warm.At())
	par.DeepCopy(host, u)
	fmt.Printf("%.6f\n", host.At(n/2, 2))
}
