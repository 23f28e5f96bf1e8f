// Bench times Stride beside Kokkos C++, and beside Go's own compiler, and
// prints the figures as Markdown. Run it from the root of the repository:
//
//	KOKKOS_ROOT=/path/to/kokkos go run ./bench
//
// The two sides of a comparison take turns, so that a change in the machine's
// load falls on both. docs/benchmarks.md describes each comparison.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

func main() {
	var names []string
	for _, b := range benchmarks(nil) {
		names = append(names, b.name)
	}
	rounds := flag.Int("rounds", 7, "turns for each side")
	only := flag.String("only", strings.Join(names, ","), "the benchmarks to run")
	someKernels := flag.String("kernels", strings.Join(kernelNames(), ","), "the rows of the benchmark named kernels")
	flag.Parse()
	chosen, kernels := strings.Split(*only, ","), strings.Split(*someKernels, ",")
	if *rounds < 1 || flag.NArg() > 0 || !within(chosen, names) || !within(kernels, kernelNames()) {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(chosen, kernels, *rounds); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}

func run(chosen, kernels []string, rounds int) error {
	scratch, err := os.MkdirTemp("", "stride-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	lab, err := newLab(scratch)
	if err != nil {
		return err
	}
	conditions, err := lab.conditions()
	if err != nil {
		return err
	}
	fmt.Printf("%s- Figures: the median of %d rounds, and their range\n", conditions, rounds)

	for _, b := range benchmarks(kernels) {
		if !slices.Contains(chosen, b.name) {
			continue
		}
		table, err := b.run(lab, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		fmt.Printf("\n### %s\n\n%s", b.title, table)
	}
	return nil
}
