package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// learnersPrograms times each program from an edit to its result, under Stride and under go run, and checks that both print the same.
// A second row is for running it again: Stride with its kernel cache warm, against the bare binary that Go has built.
func learnersPrograms(l *lab) (contests []contest, err error) {
	files, _ := filepath.Glob(program("learners/*.go")) // the pattern is well formed
	edits := 0
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".go")
		binary := filepath.Join(l.scratch, "learner-"+name)
		if err := goBuild(binary, file); err != nil {
			return nil, err
		}
		want, err := execute(nil, binary)
		if err != nil {
			return nil, err
		}
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		timed := func(edited, again func() (string, error)) side {
			return func() ([]figure, error) {
				edits++
				first, err := wallTime(name+", edited", printing(want, edited))()
				if err != nil {
					return nil, err
				}
				second, err := wallTime(name+", again", printing(want, again))()
				return append(first, second...), err
			}
		}
		stride := func() (string, error) {
			output, err := l.runStride(fmt.Sprint("learner", edits), "run", file)
			output, _, _ = strings.Cut(output, "note: ")
			return output, err
		}
		goRun := func() (string, error) {
			// The comment keeps Go from finding the program in its cache, where its libraries are.
			edited := filepath.Join(l.scratch, name+".go")
			if err := os.WriteFile(edited, fmt.Appendf(source, "// %v\n", time.Now()), 0o600); err != nil {
				return "", err
			}
			return execute([]string{"CGO_ENABLED=0"}, "go", "run", edited)
		}
		contests = append(contests, contest{timed(stride, stride), timed(goRun, func() (string, error) { return execute(nil, binary) })})
	}
	return contests, nil
}

func printing(want string, run func() (string, error)) func() error {
	return func() error {
		got, err := run()
		if err == nil && got != want {
			return fmt.Errorf("got %.200q, want %.200q", got, want)
		}
		return err
	}
}
