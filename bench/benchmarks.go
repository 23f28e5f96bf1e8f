package main

import (
	"path/filepath"
	"slices"
	"strings"

	"stride/runtime/protocol"
)

// side measures one side of a comparison once.
type side func() ([]figure, error)

// contest is Stride's side, and then the rival's if there is one.
type contest []side

// benchmark compares Stride with a rival, if it has one.
type benchmark struct {
	name, title, rival string
	prepare            func(*lab) ([]contest, error)
	twin               string // the C++ program to build before anything is timed
	overall            bool   // whether its ratios are alike enough to have a mean
}

// Those benchmarks whose rounds are long, and much alike, have at most fewRounds.
const fewRounds = 3

func (b benchmark) isLong() bool {
	return slices.Contains([]string{"learners", "memory", "grade"}, b.name)
}

// benchmarks lists a space's comparisons, with so many of [kernelNames] in that of kernels.
func benchmarks(space protocol.Space, kernels []string) []benchmark {
	if space == protocol.CUDA {
		return []benchmark{
			{"kernels", "Kernels", "Kokkos", kernelTwins(strings.Join(kernels, ",")), "kernels", true},
			{"launch", "Launching an empty kernel", "Kokkos", kernelTwins("launch"), "kernels", false},
			{"sweep", "yᵀAx on 2²⁶ elements", "Kokkos", twins("sweep", printedBenchmarks), "sweep", false},
			{"edit", "Edit to result", "Kokkos", editOnWarmWorker, "", false}, // last, since its worker stays on the GPU
		}
	}
	return []benchmark{
		{"edit", "Edit to result", "Kokkos", editToResult, "", false},
		{"yax", "yᵀAx", "Kokkos", twins("yax", printedFigures), "yax", false},
		{"kernels", "Kernels", "Kokkos", kernelTwins(kernels...), "kernels", true},
		{"launch", "Launching an empty kernel", "Kokkos", kernelTwins("launch"), "kernels", false},
		{"host", "Serial host loops over 10⁷ elements", "go run", hostLoops, "", false},
		{"learners", "Learners' programs", "go run", learnersPrograms, "", false},
		{"memory", "Memory peak", "Kokkos", twins("memory", printedPeak, "--tools", "memory-hwm"), "memory", false},
		{"start", "Start-up", "", startUp, "", false},
		{"grade", "Grading", "Kokkos (compiling only)", gradingClass, "", false},
	}
}

// kernelNames are the values of kernels.go's parameter, but for "launch".
func kernelNames() []string {
	return []string{"triad", "dot", "yax-flat", "yax-teams", "stencil", "spmv", "histogram", "scan", "transpose", "nbody", "dual"}
}

// run gives the sides turns, and swaps who goes first. Rounds before the first warm the machine and are not counted.
func (b benchmark) run(l *lab, rounds int) (string, error) {
	contests, err := b.prepare(l)
	if err != nil {
		return "", err
	}
	first := 1 - l.warmRounds
	if b.isLong() {
		first, rounds = 1, min(rounds, fewRounds)
	}
	var results [2][]figure
	for round := first; round <= rounds; round++ {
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
		return []contest{twinContest(l, name, read, flags)}, nil
	}
}

func twinContest(l *lab, name string, read func(string, error) ([]figure, error), flags []string, twinArgs ...string) contest {
	args := append([]string{"run", program(name + ".go"), "--space", string(l.space), "--timeout", "5m"}, flags...)
	return contest{
		func() ([]figure, error) { return read(l.runStride("warm", args...)) },
		func() ([]figure, error) { return read(l.runTwin(l.twins[name], twinArgs...)) },
	}
}

// kernelTwins has a contest for each kernel or list of them. With one each, the two sides of a ratio are measured within a second or so.
func kernelTwins(kernels ...string) func(*lab) ([]contest, error) {
	return func(l *lab) (contests []contest, err error) {
		for _, kernel := range kernels {
			contests = append(contests, twinContest(l, "kernels", printedFigures, []string{"--set", "kernel=" + kernel}, kernel))
		}
		return contests, nil
	}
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
