package main

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// side measures one side of a comparison once.
type side func() ([]figure, error)

// contest is Stride's side, and then the rival's if there is one.
type contest []side

// benchmark compares Stride with a rival, if it has one.
type benchmark struct {
	name, title, rival string
	prepare            func(*lab) ([]contest, error)
	overall            bool // whether its ratios are alike enough to have a mean
}

// benchmarks lists the comparisons, with so many of [kernelNames] in that of kernels.
func benchmarks(kernels []string) []benchmark {
	return []benchmark{
		{"edit", "Edit to result", "Kokkos", editToResult, false},
		{"yax", "yᵀAx", "Kokkos", twins("yax", printedFigures), false},
		{"kernels", "Kernels", "Kokkos", kernelTwins(kernels...), true},
		{"launch", "Launching an empty kernel", "Kokkos", kernelTwins("launch"), false},
		{"host", "Serial host loops over 10⁷ elements", "go run", hostLoops, false},
		{"memory", "Memory peak", "Kokkos", twins("memory", printedPeak, "--tools", "memory-hwm"), false},
		{"start", "Start-up", "", startUp, false},
		{"grade", "Grading", "Kokkos (compiling only)", grading, false},
	}
}

// kernelNames are the values of kernels.go's parameter, but for "launch".
func kernelNames() []string {
	return []string{"triad", "dot", "yax-flat", "yax-teams", "stencil", "spmv", "histogram", "scan", "transpose", "nbody", "dual"}
}

// run gives the sides turns, and swaps who goes first. A first round warms the machine and is not counted.
func (b benchmark) run(l *lab, rounds int) (string, error) {
	contests, err := b.prepare(l)
	if err != nil {
		return "", err
	}
	var results [2][]figure
	for round := range 1 + rounds {
		for _, sides := range contests {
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
	}
	text, err := table(results[0], results[1], b.rival)
	if b.overall && err == nil {
		text += "\n" + overall(results[0], results[1])
	}
	return text, err
}

// twins compares what a Go program and its C++ twin print.
func twins(name string, read func(string, error) ([]figure, error), flags ...string) func(*lab) ([]contest, error) {
	return func(l *lab) ([]contest, error) {
		return []contest{twinContest(l, name, read, flags)}, l.buildTwin(name)
	}
}

func twinContest(l *lab, name string, read func(string, error) ([]figure, error), flags []string, twinArgs ...string) contest {
	args := append([]string{"run", program(name + ".go"), "--timeout", "5m"}, flags...)
	return contest{
		func() ([]figure, error) { return read(l.runStride("warm", args...)) },
		func() ([]figure, error) { return read(l.runTwin(name, twinArgs...)) },
	}
}

// kernelTwins has a contest for each kernel, so that the two sides of a ratio are measured within a second or so.
func kernelTwins(kernels ...string) func(*lab) ([]contest, error) {
	return func(l *lab) (contests []contest, err error) {
		for _, kernel := range kernels {
			contests = append(contests, twinContest(l, "kernels", printedFigures, []string{"--set", "kernel=" + kernel}, kernel))
		}
		return contests, l.buildTwin("kernels")
	}
}

func editToResult(l *lab) ([]contest, error) {
	const label = "yᵀAx at 4096 × 1024, cold"
	edits := 0
	stride := wallTime(label, func() error {
		edits++
		_, err := l.runStride(fmt.Sprint("edit", edits), "run", program("edit.go"))
		return err
	})
	rival := wallTime(label, func() error {
		if err := l.buildTwin("edit"); err != nil {
			return err
		}
		_, err := l.runTwin("edit")
		return err
	})
	return []contest{{stride, rival}}, nil
}

func hostLoops(l *lab) ([]contest, error) {
	native := filepath.Join(l.scratch, "host")
	stride := func() ([]figure, error) { return printedFigures(l.runStride("warm", "run", program("host.go"))) }
	rival := func() ([]figure, error) { return printedFigures(execute(nil, native)) }
	return []contest{{stride, rival}}, goBuild(native, program("host.go"))
}

func startUp(l *lab) ([]contest, error) {
	warmRun := func(label, file string) side {
		return wallTime(label, func() error {
			_, err := l.runStride("warm", "run", program(file))
			return err
		})
	}
	hello, yax := warmRun("printing one line", "hello.go"), warmRun("yᵀAx at 4096 × 1024, warm", "edit.go")
	return []contest{{hello}, {yax}}, nil
}

func grading(l *lab) ([]contest, error) {
	const label, classSize = "right answers to yax", 50
	solution, err := os.ReadFile(filepath.Join("exercises", "yax", "solution.go"))
	if err != nil {
		return nil, err
	}
	class := filepath.Join(l.scratch, "class")
	if err := os.Mkdir(class, 0o700); err != nil {
		return nil, err
	}
	for i := range classSize {
		answer := fmt.Appendf(nil, "%s\nconst student = %d\n", solution, i)
		if err := os.WriteFile(filepath.Join(class, fmt.Sprint(i, ".go")), answer, 0o600); err != nil {
			return nil, err
		}
	}
	batches := 0
	stride := rate(label, classSize, func() error {
		batches++
		_, err := l.runStride(fmt.Sprint("grade", batches), "grade", "yax", class)
		return err
	})
	rival := rate(label, threads(), func() error {
		var compilers errgroup.Group
		for i := range threads() {
			compilers.Go(func() error {
				return l.compileTwin("answer", "-c", "-o", filepath.Join(l.scratch, fmt.Sprint(i, ".o")))
			})
		}
		return compilers.Wait()
	})
	return []contest{{stride, rival}}, nil
}
