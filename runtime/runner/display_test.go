package runner_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestViewsOfEveryKindAreShown(t *testing.T) {
	n := newNotebook(t, false)
	n.mustRun("setup", `import "stride/runtime/par"
		A := par.NewView2[int]("A", 2, 2); A.Set(1, 0, 7)
		six := par.NewView6[bool]("six", 1, 2, 2, 2, 2, 2); six.Set(0, 1, 0, 0, 0, 0, true); six.Set(0, 0, 0, 0, 0, 1, true)
		type point struct{ at [2]int8; seen bool }
		points := par.NewView1[point]("points", 2); points.Set(1, point{[2]int8{1, 2}, true})
		type level uint8
		func (level) String() string { return "a level" }
		type wordy struct{ n int }
		func (wordy) String() string { return "two\n\t\"lines\"" }`)
	for source, want := range map[string]string{
		`A.Const()`:                               `View "A" (2 x 2, LayoutRight) [["0" "0"] ["7" "0"]]`,
		`par.NewAtomicView2(A)`:                   `View "A" (2 x 2, LayoutRight) [["0" "0"] ["7" "0"]]`,
		`A.Subview1(par.All, 0)`:                  `View "A" (2) [["0" "7"]]`,
		`A.Element(1, 0)`:                         `View "A" (one element): 7`,
		`six`:                                     `View "six" (1 x 2 x 2 x 2 x 2 x 2, LayoutRight), at index 0 of dimensions 2 to 5 [["false" "true"]]`,
		`points`:                                  `View "points" (2) [["{[0 0] false}" "{[1 2] true}"]]`,
		`points.Const().Subview0(1)`:              `View "points" (one element): {[1 2] true}`,
		`par.NewView1[level]("v", 1)`:             `View "v" (1) [["0"]]`,
		`par.NewView1[wordy]("v", 1)`:             `View "v" (1) [["two \"lines\""]]`,
		`par.NewView1[[50]int8]("v", 1)`:          `View "v" (1) [["[` + strings.Repeat("0 ", 39) + `0…"]]`,
		`par.NewView1[struct{}]("v", 99)`:         `View "v" (99), sampled [[` + strings.Repeat(`"{}" `, 9) + `"{}"]]`,
		`par.NewView1[[200]int]("v", 3)`:          `View "v" (3)`,
		`par.NewView4[int]("v", 2, 2, 2, 0)`:      `View "v" (2 x 2 x 2 x 0, LayoutRight)`,
		`par.View0[int]{}`:                        `View (not allocated)`,
		`par.View1[string]{}`:                     `View (not allocated)`,
		`[]any{A.Const(), par.NewAtomicView2(A)}`: `[View "A" (2 x 2, LayoutRight) View "A" (2 x 2, LayoutRight)]`,
	} {
		run := n.mustRun("shown", source)
		got := strings.TrimSpace(run.text)
		if run.grid != nil {
			got = fmt.Sprintf("%s %q", run.grid.Caption, run.grid.Cells)
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", source, got, want)
		}
	}
}
