package main

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// side measures one side of a comparison once.
type side func() ([]figure, error)

// benchmark compares Stride with a rival, if it has one.
type benchmark struct {
	name, title, rival string
	prepare            func(*lab) (stride, rival side, err error)
}

func benchmarks() []benchmark {
	return []benchmark{
		{"edit", "Edit to result", "Kokkos", editToResult},
		{"yax", "yᵀAx", "Kokkos", twins("yax", printedFigures)},
		{"kernels", "Other kernels", "Kokkos", twins("kernels", printedFigures)},
		{"host", "Serial host loops over 10⁷ elements", "go run", hostLoops},
		{"memory", "Memory peak", "Kokkos", twins("memory", printedPeak, "--tools", "memory-hwm")},
		{"start", "Start-up", "", startUp},
		{"grade", "Grading", "Kokkos (compiling only)", grading},
	}
}

// run gives the sides turns, and swaps who goes first. A first round warms the machine and is not counted.
func (b benchmark) run(l *lab, rounds int) (string, error) {
	stride, rival, err := b.prepare(l)
	if err != nil {
		return "", err
	}
	sides := []side{stride}
	if rival != nil {
		sides = append(sides, rival)
	}
	var results [2][]figure
	for round := range 1 + rounds {
		for turn := range sides {
			who := (round + turn) % len(sides)
			figures, err := sides[who]()
			if err != nil {
				return "", err
			}
			if round > 0 {
				results[who] = append(results[who], figures...)
			}
		}
	}
	return table(results[0], results[1], b.rival)
}

// twins compares what a Go program and its C++ twin print.
func twins(name string, read func(string, error) ([]figure, error), flags ...string) func(*lab) (side, side, error) {
	return func(l *lab) (stride, rival side, err error) {
		args := append([]string{"run", program(name + ".go"), "--timeout", "5m"}, flags...)
		stride = func() ([]figure, error) { return read(l.runStride("warm", args...)) }
		rival = func() ([]figure, error) { return read(l.runTwin(name)) }
		return stride, rival, l.buildTwin(name)
	}
}

func editToResult(l *lab) (stride, rival side, err error) {
	const label = "yᵀAx at 4096 × 1024, cold"
	edits := 0
	stride = wallTime(label, func() error {
		edits++
		_, err := l.runStride(fmt.Sprint("edit", edits), "run", program("edit.go"))
		return err
	})
	rival = wallTime(label, func() error {
		if err := l.buildTwin("edit"); err != nil {
			return err
		}
		_, err := l.runTwin("edit")
		return err
	})
	return stride, rival, nil
}

func hostLoops(l *lab) (stride, rival side, err error) {
	native := filepath.Join(l.scratch, "host")
	stride = func() ([]figure, error) { return printedFigures(l.runStride("warm", "run", program("host.go"))) }
	rival = func() ([]figure, error) { return printedFigures(execute(nil, native)) }
	return stride, rival, goBuild(native, program("host.go"))
}

func startUp(l *lab) (stride, rival side, err error) {
	warmRun := func(label, file string) side {
		return wallTime(label, func() error {
			_, err := l.runStride("warm", "run", program(file))
			return err
		})
	}
	hello, yax := warmRun("printing one line", "hello.go"), warmRun("yᵀAx at 4096 × 1024, warm", "edit.go")
	return func() ([]figure, error) {
		first, err := hello()
		if err != nil {
			return nil, err
		}
		second, err := yax()
		return append(first, second...), err
	}, nil, nil
}

func grading(l *lab) (stride, rival side, err error) {
	const label, classSize = "right answers to yax", 50
	solution, err := os.ReadFile(filepath.Join("exercises", "yax", "solution.go"))
	if err != nil {
		return nil, nil, err
	}
	class := filepath.Join(l.scratch, "class")
	if err := os.Mkdir(class, 0o700); err != nil {
		return nil, nil, err
	}
	for i := range classSize {
		answer := fmt.Appendf(nil, "%s\nconst student = %d\n", solution, i)
		if err := os.WriteFile(filepath.Join(class, fmt.Sprint(i, ".go")), answer, 0o600); err != nil {
			return nil, nil, err
		}
	}
	batches := 0
	stride = rate(label, classSize, func() error {
		batches++
		_, err := l.runStride(fmt.Sprint("grade", batches), "grade", "yax", class)
		return err
	})
	rival = rate(label, threads(), func() error {
		var compilers errgroup.Group
		for i := range threads() {
			compilers.Go(func() error {
				return l.compileTwin("answer", "-c", "-o", filepath.Join(l.scratch, fmt.Sprint(i, ".o")))
			})
		}
		return compilers.Wait()
	})
	return stride, rival, nil
}
