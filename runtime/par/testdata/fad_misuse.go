// Each misuse of dual numbers in a kernel. The parameter "case" chooses one.
package main

import (
	"stride/runtime/fad"
	"stride/runtime/par"
)

func main() {
	x, y, pool := fad.NewView1("x", 4, 2), fad.NewView1("y", 4, 3), fad.NewPool("pool", 1, 2)
	chosen, n := par.IntParam("case", 0), x.Extent(0)
	par.For("misuse", par.TeamPolicy(1, 1).TeamScratch(0, fad.ScratchSize(1, 2)), func(team par.Team) {
		t := x.At(0)
		var f fad.Fixed[[3]float64]
		switch chosen {
		case 0:
			fad.Assign(t, fad.Sin(y.At(1))) // want fad: the target in view "x" has 2 partials, but an operand in view "y" has 3
		case 1:
			fad.Assign(&f, t) // want fad: the target is a Fixed with 3 partials, but an operand in view "x" has 2
		case 2:
			fad.AddAssign(t, &f) // want fad: the target in view "x" has 2 partials, but an operand is a Fixed with 3
		case 3:
			fad.Eval[[2]float64](&f) // want fad: the target is a Fixed with 2 partials, but an operand is one with 3
		case 4:
			t.Partial(2) // want fad: there is no partial 2 in view "x", whose dual numbers have 2 partials
		case 5:
			fad.Assign(&f, fad.Variable(1, n)) // want fad: there is no partial 4 in a Fixed with 3 partials
		case 6:
			early := fad.Exp(fad.Mul(t, t))
			t.SetValue(1.5)
			fad.Assign(x.At(1), early) // want fad: an operand was 0 when its expression was made, and is now 1.5; assign an expression before
		case 7:
			x.At(n) // want subview of view "x": index 4 is outside dimension 0 (extent 4)
		case 8:
			fad.NewScratch(team.TeamScratch(0), 3) // want a scratch View needs 32 bytes at level 0, but the policy asked for 24
		case 9:
			pool.Borrow(func(fad.Dual) { pool.Borrow(func(fad.Dual) {}) }) // want memory pool of view "pool": all 1 blocks are in use
		}
	})
}
