// Package differential writes random Go programs, for a test that holds "go run",
// the interpreter and compiled code to the same output.
//
// A seed gives one program: a few types, helpers and variables, and then either a
// kernel or a host loop that works on them. Every program ends, and uses nothing
// that Go leaves unspecified. For that, an expression has no side effect, a
// statement has at most one operation that may panic, the bits of a NaN are never
// looked at, and a float is converted only to an integer type that holds it.
//
// Programs are independent, so that many can share one File and one run of each compiler.
package differential

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

//go:embed testdata/prelude.go
var prelude string

// File is a main package that runs the seeds' programs in turn. Each prints "program SEED"
// before its results, and after them "compiled true" or "compiled false": see [WitnessFlag].
func File(seeds ...uint64) string {
	var programs, calls strings.Builder
	for _, seed := range seeds {
		programs.WriteString(Program(seed))
		fmt.Fprintf(&calls, "run(%d, program%[1]d)\n", seed)
	}
	return fmt.Sprintf("%s\n%s\nfunc main() {\n%s}\n", prelude, &programs, &calls)
}

// WitnessFlag makes a C compiler miscompute the one function by which a program tells whether
// its kernel or its loop is running compiled.
const WitnessFlag = "-D__builtin_cbrt(x)=1"

// IsKernel says whether a seed's program is a kernel, and not a host loop.
func IsKernel(seed uint64) bool { return seed%3 == 0 }

// Program is the declarations that a seed adds to a File.
func Program(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed}
	g.tangled = g.chance(10)
	g.chooseTypes()
	g.declareHelpers()
	body := g.hostLoop
	if IsKernel(seed) {
		body = g.kernel
	}
	g.declare("func program%d() {\n%s}", seed, body())
	return g.declarations.String()
}

type generator struct {
	*rand.Rand
	scope
	seed         uint64
	names        int
	declarations strings.Builder

	scalars, aggregates []*typ
	helpers             []helper
	// aliases are pairs of names for one variable.
	aliases [][2]variable
	// tangled programs jump into loops. In exchange they have no pointers or closures, which a kernel could not then follow.
	tangled bool
	// hasSums says that there is a slice of that name to append to.
	hasSums bool
	// statementsLeft keeps a program small.
	statementsLeft int
	// risk lets the statement being written have one operation that may panic.
	risk bool
}

// A scope is what the code being written can see and do.
type scope struct {
	variables []variable
	counters  []counter
	jumps     []jump
	actions   []helper
	depth     int
	// mayPanic and mayExit allow what only host code may do: panic, and use what cannot be compiled.
	mayPanic, mayExit bool
	// inHostHelper allows an exit that has no effect, since a helper's calls are expressions.
	inHostHelper bool
}

// A jump is a statement that leaves a block. Go rejects a label that none uses.
type jump struct {
	text string
	used *bool
}

// A helper is a function of one scalar, or a method of a struct.
type helper struct {
	name                        string
	receiver, parameter, result *typ
}

// within writes code in a scope of its own.
func (g *generator) within(write func() string) string {
	outer := g.scope
	defer func() { g.scope = outer }()
	g.jumps = slices.Clip(g.jumps)
	return write()
}

func (g *generator) declare(format string, args ...any) {
	fmt.Fprintf(&g.declarations, format+"\n\n", args...)
}

// name is unique in a File.
func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprintf("%s%d_%d", prefix, g.seed, g.names)
}

func (g *generator) local(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// first tries writers at random until one applies, which it shows by writing something.
func (g *generator) first(writers ...func() string) string {
	for {
		if text := pick(g, writers...)(); text != "" {
			return text
		}
	}
}

// takeRisk reports whether the operation being written is to be the one that may panic.
func (g *generator) takeRisk() bool {
	taken := g.risk && g.chance(60)
	g.risk = g.risk && !taken
	return taken
}
