// Bench times Stride beside Kokkos C++, and beside Go's own compiler, and
// prints the figures as Markdown. Run it from the root of the repository:
//
//	KOKKOS_ROOT=/path/to/kokkos go run ./bench
//	KOKKOS_ROOT=/path/to/kokkos go run ./bench -space cuda
//
// The two sides of a comparison take turns, so that a change in the machine's
// load falls on both. docs/benchmarks.md describes each comparison.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

// options are the flags that a run needs.
type options struct {
	rounds       int
	stride, keep string
}

func main() {
	sandbox.ServeIfChild(runner.Serve)
	var o options
	flag.IntVar(&o.rounds, "rounds", 7, "turns for each side")
	flag.StringVar(&o.stride, "stride", "", "the `path` of the stride command, which is otherwise built with go")
	flag.StringVar(&o.keep, "keep", "", "a `folder` in which to keep the compiled twins for the next run")
	space := flag.String("space", string(protocol.Threads), "threads or cuda")
	only := flag.String("only", "", fmt.Sprintf("the benchmarks to run: on threads some of %v, and on cuda of %v",
		namesOf(benchmarks(protocol.Threads, nil)), namesOf(benchmarks(protocol.CUDA, nil))))
	someKernels := flag.String("kernels", strings.Join(kernelNames(), ","), "the rows of the benchmark named kernels")
	flag.Parse()
	p, known := platformOf(protocol.Space(*space))
	kernels := strings.Split(*someKernels, ",")
	all := benchmarks(p.space, kernels)
	names := strings.Split(cmp.Or(*only, strings.Join(namesOf(all), ",")), ",")
	if !known || o.rounds < 1 || flag.NArg() > 0 || !within(names, namesOf(all)) || !within(kernels, kernelNames()) {
		flag.Usage()
		os.Exit(2)
	}
	chosen := slices.DeleteFunc(all, func(b benchmark) bool { return !slices.Contains(names, b.name) })
	if err := run(p, chosen, o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func namesOf(all []benchmark) (names []string) {
	for _, b := range all {
		names = append(names, b.name)
	}
	return names
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}

// run goes on to the other benchmarks if one fails.
func run(p platform, chosen []benchmark, o options) error {
	scratch, err := os.MkdirTemp("", "stride-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	lab, err := newLab(p, scratch, o.stride)
	if err != nil {
		return err
	}
	defer lab.close()
	conditions, err := lab.conditions()
	if err != nil {
		return err
	}
	fmt.Printf("%s- Figures: the median of %d rounds, and their range", conditions, o.rounds)
	if o.rounds > fewRounds && slices.ContainsFunc(chosen, benchmark.isLong) {
		fmt.Printf("; of %d for learners' programs, memory and grading", fewRounds)
	}
	fmt.Println()
	if err := lab.buildTwins(chosen, cmp.Or(o.keep, filepath.Join(scratch, "twins"))); err != nil {
		return err
	}

	var failures []error
	for _, b := range chosen {
		if table, err := b.run(lab, o.rounds); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", b.name, err))
		} else {
			fmt.Printf("\n### %s\n\n%s", b.title, table)
		}
	}
	return errors.Join(failures...)
}
