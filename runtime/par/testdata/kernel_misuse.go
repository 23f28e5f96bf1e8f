// Each misuse in a kernel, which cannot be recovered from. The parameter "case" chooses one.
package main

import "stride/runtime/par"

func main() {
	grid := par.NewView2[float64]("grid", 8, 64)
	var none par.View0[float64]
	chosen, n := par.IntParam("case", 0), grid.Extent(0)
	par.For("misuse", par.TeamPolicy(1, par.Auto).TeamScratch(0, 64), func(team par.Team) {
		switch chosen {
		case 0:
			grid.At(n, 0) // want view "grid": index 8 is outside dimension 0 (extent 8)
		case 1:
			grid.Const().At(0, -n) // want view "grid": index -8 is outside dimension 1 (extent 64)
		case 2:
			par.AtomicAdd(grid.Element(n, 0), 1) // want view "grid": index 8 is outside dimension 0 (extent 8)
		case 3:
			grid.Subview1(0, par.Pair(0, n)).Set(n, 1) // want view "grid": index 8 is outside dimension 0 (extent 8)
		case 4:
			none.At() // want the View has no memory: it was declared but never made with NewView
		case 5:
			grid.Subview1(n, par.All) // want subview of view "grid": index 8 is outside dimension 0 (extent 8)
		case 6:
			grid.Subview1(0, par.Pair(n, 65)) // want subview of view "grid": the pair (8, 65) is not within dimension 1 (extent 64)
		case 7:
			grid.Subview1(0, 0) // want subview of view "grid": 0 dimensions were kept, but Subview1 must keep 1
		case 8:
			grid.Subview1(par.All, int32(n)) // want subview of view "grid": dimension 1 needs an int, a par.Pair or par.All
		case 9:
			grid.Stride(n) // want view "grid" has no stride along dimension 8, since its rank is 2
		case 10:
			team.TeamScratch(n) // want the scratch level is 8, but must be 0 or 1
		case 11:
			par.NewScratch0[int8](team.TeamScratch(0))
			par.NewScratch1[int](team.TeamScratch(0), n) // want a scratch View needs 64 bytes at level 0, but the policy asked for 64, and 8 are taken
		case 12:
			par.NewScratch0[int](team.ThreadScratch(1)) // want a scratch View needs 8 bytes at level 1, but the policy asked for 0, and 0 are taken
		case 13:
			par.NewScratch2[int](team.TeamScratch(0), -n, -1) // want a scratch View's dimension 1 has the negative extent -1
		case 14:
			par.NewScratch2[int](team.TeamScratch(1), n<<29, 1<<32) // want a scratch View has 1073741824 elements or more, but the limit at level 1 is 20971520 bytes
		case 15:
			par.NewScratch1[int](team.TeamScratch(0), n).At(n) // want view "scratch": index 8 is outside dimension 0 (extent 8)
		case 16:
			par.NewScratch1[*int](team.TeamScratch(0), 1) // want the elements of a scratch View must be numbers, booleans, or arrays or structs of those
		}
	})
}
