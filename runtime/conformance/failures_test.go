package conformance

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/runtime/protocol"
)

// TestFailures ends programs inside the library. Each has its imports on line 2, and fails on line 3.
func TestFailures(t *testing.T) {
	cases := map[string]struct {
		imports, declarations string
		verdict               protocol.Verdict
		message               string
	}{
		"timer":          {`"time"`, `func main() { time.AfterFunc(1, main) }`, protocol.Rejected, "timers need goroutines"},
		"standard input": {`"fmt"`, `func main() { fmt.Scan() }`, protocol.Rejected, "no standard input"},
		"time zone":      {`"time"`, `func main() { time.LoadLocation("") }`, protocol.Rejected, "time zone files"},
		"Unicode table":  {`"unicode"`, `func main() { _ = unicode.Han }`, protocol.Rejected, "Unicode's tables"},

		"panic with an error":  {``, `type e int; func (e) Error() string { return "mine" }; func main() { panic(e(1)) }`, protocol.Panicked, "panic: mine"},
		"panic with a struct":  {``, `type p struct{ x, y int }; func main() { panic(p{1, 2}) }`, protocol.Panicked, "panic: {1 2}"},
		"panic in library":     {`"slices"`, `func main() { slices.Max([]int{}) }`, protocol.Panicked, "slices.Max: empty list"},
		"panic in native code": {`"strings"`, `func main() { _ = strings.Repeat("a", -1) }`, protocol.Panicked, "negative Repeat count"},
		"sorting an array":     {`"sort"`, `type p struct{}; func main() { sort.Slice([2]p{}, nil) }`, protocol.Panicked, "on array Value"},
		"nil callback":         {`"sort"`, `func main() { sort.Slice([]int{1, 2}, nil) }`, protocol.Panicked, "nil pointer"},
		"nil writer":           {`"fmt"`, `func main() { fmt.Fprint(nil, 1) }`, protocol.Panicked, "nil pointer"},

		"main calls itself":     {``, `func main() { main() }`, protocol.StackLimit, "recursion"},
		"function calls itself": {``, `func f(n int) int { return n * f(n-1) }; func main() { f(1) }`, protocol.StackLimit, "recursion"},
		"String calls itself":   {`"fmt"`, `type s int; func (v s) String() string { return fmt.Sprint(v) }; func main() { fmt.Println(s(1)) }`, protocol.StackLimit, "recursion"},
		"Error calls itself":    {`"fmt"`, `type s int; func (v s) Error() string { return fmt.Errorf("%w", v).Error() }; func main() { fmt.Println([]any{s(1)}) }`, protocol.StackLimit, "recursion"},
		"less sorts again":      {`"sort"`, `func main() { sort.Slice([]int{1, 2}, func(int, int) bool { main(); return true }) }`, protocol.StackLimit, "recursion"},
		"pull pulls again":      {`"iter"`, `func main() { next, _ := iter.Pull(func(func(int) bool) { main() }); next() }`, protocol.StackLimit, "recursion"},
		"slice in itself":       {`"fmt"`, `func main() { s := []any{nil}; s[0] = s; fmt.Println(s) }`, protocol.StackLimit, "contains itself"},
		"error wraps itself":    {`"errors"`, `type e struct{ error }; func (v e) Unwrap() []error { return []error{v} }; func main() { errors.Is(e{}, errors.ErrUnsupported) }`, protocol.StackLimit, "recursion"},

		"huge string":  {`"strings"`, `func main() { _ = strings.Repeat("abc", 1<<40) }`, protocol.MemoryLimit, "memory limit"},
		"huge builder": {`"strings"`, `func main() { new(strings.Builder).Grow(1 << 40) }`, protocol.MemoryLimit, "memory limit"},
		"huge shuffle": {`"math/rand"`, `func main() { rand.Perm(1 << 40) }`, protocol.MemoryLimit, "memory limit"},
		"huge growth":  {`"slices"`, `func main() { _ = slices.Grow([]int{}, 1<<40) }`, protocol.MemoryLimit, "memory limit"},

		"long sleep":       {`"time"`, `func main() { time.Sleep(time.Hour) }`, protocol.TimeLimit, "time limit"},
		"endless String":   {`"fmt"`, `type s int; func (s) String() string { for {} }; func main() { defer func() { recover() }(); fmt.Print(s(1)) }`, protocol.TimeLimit, "time limit"},
		"endless sequence": {`"iter"`, `func main() { next, _ := iter.Pull(func(func(int) bool) { for {} }); next() }`, protocol.TimeLimit, "time limit"},
	}
	patient := newEngine(t, interpreted)
	patient.Limits.Memory = 512 << 20
	each(t, slices.Sorted(maps.Keys(cases)), func(t *testing.T, name string) {
		c, stride := cases[name], patient
		if c.verdict == protocol.TimeLimit {
			stride.Limits.Time = 500 * time.Millisecond
		}
		got := stride.run(t, "main.go", []byte("package main\nimport ("+c.imports+")\n"+c.declarations+"\n"))
		if got.Verdict != c.verdict || got.Diagnostics[0].Line != 3 || !strings.Contains(got.Diagnostics[0].Message, c.message) {
			t.Errorf("got %s: %v\nwant %s on line 3: %s", got.Verdict, got.Diagnostics, c.verdict, c.message)
		}
	})
}
