package par_test

import (
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func programOf(body string) program {
	source := "package main\nimport (\"fmt\"; \"stride/runtime/par\")\nvar _ = fmt.Sprint\nfunc main() {\n" + body + "\n}\n"
	return program{File: protocol.File{Name: "main.go", Source: []byte(source)}}
}

func TestWhatKokkosForbidsIsRefused(t *testing.T) {
	const views = `v := par.NewView1[int]("v", 4); c := v.Const(); _ = c; `
	onEachEngine(t, func(t *testing.T, run runFunc) {
		for body, want := range map[string]string{
			`c.Set(0, 1)`:                                   "is a const View, so it has no Set",
			`par.View1[int](c).Set(0, 1)`:                   "cannot convert",
			`c.Subview1(par.All).Set(0, 1)`:                 "is a const View, so it has no Set",
			`par.DeepCopy(c, v)`:                            "WritableView",
			`par.Fill(c, 1)`:                                "WritableView",
			`par.DeepCopy(v, par.NewView2[int]("w", 4, 1))`: "does not match",
			`par.DeepCopy(v, par.NewView1[int8]("w", 4))`:   "does not match",
			`_ = par.Policy[par.View1[int]](par.MDRange([6]int{}, [6]int{}))`:               "cannot convert",
			`par.Scan("k", par.MDRange([2]int{}, [2]int{}), func(int, *int, bool) {})`:      "does not satisfy",
			`par.For("k", 1, func(int) { par.Fence() })`:                                    "kernel",
			`par.For("k", 1, func(int) { par.Fill(v, 1) })`:                                 "kernel",
			`par.For("k", 1, func(int) { par.DeepCopy(v, c) })`:                             "kernel",
			`par.For("k", 1, func(int) { v.Mirror() })`:                                     "kernel",
			`par.For("k", 1, func(int) { w := v; w.Resize(9) })`:                            "kernel",
			`par.For("k", 1, func(int) { var a [2]int; par.NewUnmanaged1(a[:], 2).At(0) })`: "kernel",
			`par.For("k", 1, func(int) { par.For("inner", 1, func(int) {}) })`:              "kernel",
		} {
			_, result := run(t, programOf(views+body), "unused", "")
			if got := result.Diagnostics; result.Verdict != protocol.Rejected || got[0].Line != 5 || !strings.Contains(got[0].Message, want) {
				t.Errorf("%s\n%s: %v, want %s", body, result.Verdict, got, want)
			}
		}
	})
}

// A pointer in a reduction's value would carry the address of a kernel's variable out to the host.
func TestReductionsHoldNoPointers(t *testing.T) {
	p := programOf(`last := par.Reducer[*int]{Join: func(a, b *int) *int { return a }}
		fmt.Println(*par.ReduceWith("k", 1, last, func(i int, update **int) { *update = &i }))`)
	onEachEngine(t, func(t *testing.T, run runFunc) {
		if output, result := run(t, p, "unused", ""); result.Verdict != protocol.Rejected && result.Verdict != protocol.Panicked || output != "" {
			t.Errorf("%s: %v\n%s", result.Verdict, result.Diagnostics, output)
		}
	})
}

// If a bool could be 200, so could an int that a compiler knows to be 0 or 1, and whose index check it has dropped.
func TestABoolInRecycledScratchIsTrueOrFalse(t *testing.T) {
	p := programOf(`policy, out := par.TeamPolicy(1, 1).TeamScratch(0, 8), par.NewView0[int]("out")
		par.For("bytes", policy, func(team par.Team) { par.NewScratch0[uint8](team.TeamScratch(0)).Set(200) })
		par.For("bools", policy, func(team par.Team) {
			k := 0
			if par.NewScratch0[struct{ b bool }](team.TeamScratch(0)).At().b {
				k = 1
			}
			out.Set(k)
		})
		fmt.Print(out.MirrorViewAndCopy().At())`)
	onEachEngine(t, func(t *testing.T, run runFunc) {
		if output, result := run(t, p, "unused", ""); output != "0" && output != "1" {
			t.Errorf("got %q: %v", output, result.Diagnostics)
		}
	})
}
