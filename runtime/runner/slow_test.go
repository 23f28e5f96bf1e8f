package runner_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func TestWhatStaysInterpretedGetsANote(t *testing.T) {
	n := newNotebook(t, true)
	n.mustRun("helpers", "func remember(m map[int]int, i int) {\nm[i%9]++\n}")
	for _, test := range []struct{ source, want string }{
		{"m := map[int]int{}\nfor i := range 4_000_000 {\nremember(m, i)\n}", `^cell:2:1: this loop .* because line 2 of helpers uses a map\. .* index a slice`},
		{"import \"math/rand\"\nx := 0\nfor range 12_000_000 {\nx += rand.Intn(3)\n}", `because line 4 calls rand.Intn\. .*RandomPool`},
		{"func spell(n int) string {\nif n < 2 {\nreturn \"\"\n}\nreturn spell(n-1) + spell(n-2)\n}\nspell(32)", `^cell:1:6: this recursion .* line 5 makes a string`},
		{"import (\"math/rand\"; \"sort\")\nxs := rand.Perm(300_000)\nsort.Slice(xs, func(i, j int) bool { return xs[i] < xs[j] })", `^cell:3:11: this call .* calls back`},
		{"func at(b [20_000]int, i int) int { return b[i] }\nvar b [20_000]int\nfor i := range b {\nb[i] = at(b, i/2) + 1\n}", `^cell:3:1: this loop .* line [14] .* large array.* pointer`},
		{"m := map[int]int{}\nfor i := range 100_000 {\nremember(m, i)\n}", `^$`},
		{"var table [100_000]int\nfor range 5000 {\nfor i := range table {\nif table[i]++; i > 2 {\nbreak\n}\n}\n}", `^$`},
		{"sum := 0\nfor i := range 100_000_000 {\nsum ^= i\n}", `^$`},
		{"func fib(n int) int {\nif n < 2 {\nreturn n\n}\nreturn fib(n-1) + fib(n-2)\n}\nfib(36)", `^$`},
	} {
		if notes := strings.Join(n.mustRun("cell", test.source).Notes, "\n"); !regexp.MustCompile(test.want).MatchString(notes) {
			t.Errorf("%s\ngot  %s\nwant %s", test.source, notes, test.want)
		}
	}
}

// Each helper fails on its second line, once it has been running compiled.
func TestCompiledHostCodeFailsInItsPlace(t *testing.T) {
	n := newNotebook(t, true)
	for _, test := range []struct {
		source  string
		verdict protocol.Verdict
		want    string
	}{
		{"func down(i int) int {\nreturn down(i+1) + 1 }\ndown(0)", protocol.StackLimit, `^cell:2:12: calls are nested too deeply; .* within \d+ calls`},
		{"func wide(i int) int { var a [8000]int; a[i%8000] = i\nreturn wide(i+1) + a[i*7%8000] }\nwide(0)", protocol.StackLimit, `^cell:2:12: calls are nested too deeply`},
		{"func share(i int) int {\npart := 1/i\nreturn share(i-1) + part }\nshare(20_000)", protocol.Panicked, `^cell:2:10: .* divide by zero\n.* cell:3:13$`},
		{"func guard(i int) {\nif i > 5 { panic(fmt.Sprint(i, \" is large\")) } }\nfunc both(i int) { guard(i) }\nfor i := range 9 { both(i) }",
			protocol.Panicked, `^cell:2:17: panic: 6 is large\n.* cell:3:25\n.* cell:4:24$`},
	} {
		n.mustRun("imports", `import ("fmt"; "time")`)
		run := n.run("cell", test.source+"\ntime.Now()")
		if run.Verdict != test.verdict || !regexp.MustCompile(test.want).MatchString(run.Diagnostics[0].String()) {
			t.Errorf("%s\ngot  %s: %v\nwant %s", test.source, run.Verdict, run.Diagnostics, test.want)
		}
	}
}

func TestACompiledRecursionCanBeInterruptedAndRedefined(t *testing.T) {
	n := newNotebook(t, true)
	n.mustRun("leaf", "func leaf() int { return 1 }")
	n.mustRun("count", "func count(n int) int {\nif n == 0 {\nreturn leaf()\n}\nreturn count(n-1) + count(n-1)\n}")
	n.check("first", "count(22)\n// out: 4194304")
	n.mustRun("leaf", "func leaf() int { return 2 }")
	if got := n.mustRun("first", "count(22)").text; got != "8388608\n" {
		t.Errorf("got %q after the redefinition", got)
	}
	n.onOutput = func() {
		go n.send(protocol.Command{Stop: &protocol.Stop{Verdict: protocol.Interrupted, Message: "stopped"}})
	}
	if run := n.run("endless", "println(); count(100)"); run.Verdict != protocol.Interrupted || run.Diagnostics[0].File != "count" {
		t.Errorf("got %s: %v", run.Verdict, run.Diagnostics)
	}
}

func TestARecursionIsStillCompiledAfterManyEditsOfItsHelper(t *testing.T) {
	n := newNotebook(t, true)
	n.mustRun("leaf", "func leaf() int { return 0 }")
	n.mustRun("count", "func count(n int) int {\nif n == 0 {\nreturn leaf()\n}\nreturn count(n-1) + count(n-1)\n}")
	for edit := range 18 {
		n.mustRun("leaf", fmt.Sprintf("func leaf() int { return %d }", edit))
		if run := n.mustRun("use", "count(21)"); run.text != fmt.Sprintln(edit<<21) || len(run.Notes) > 0 {
			t.Fatalf("edit %d: got %q and the notes %q", edit, run.text, run.Notes)
		}
	}
}
