package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"stride/exercises"
)

const classSize = 300

// gradingClass sets the grading of a whole class beside merely compiling one answer's C++ twin on every core.
func gradingClass(l *lab) ([]contest, error) {
	const label = "answers to yax: right, wrong, a hang and a memory hog"
	class, marks := filepath.Join(l.scratch, "class"), filepath.Join(l.scratch, "marks.csv")
	deserved, err := writeClass(class)
	if err != nil {
		return nil, err
	}
	batches := 0
	stride := rate(label, classSize, func() error {
		batches++
		if _, err := l.runStride(fmt.Sprint("grade", batches), "grade", "--fail-under", "0", "--format", "csv", "--report", "csv="+marks, "yax", class); err != nil {
			return err
		}
		return checkMarks(marks, deserved)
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

// writeClass makes distinct files, half of them right, and returns the mark that each deserves.
func writeClass(folder string) (deserved []int, err error) {
	yax, err := exercises.Open(exercises.BuiltinFiles(), "yax")
	if err != nil {
		return nil, err
	}
	spoilt := func(mischief string) []byte {
		return bytes.Replace(yax.Solution.Source, []byte("\treturn par"), []byte(mischief+"\nreturn par"), 1)
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	for i := range classSize {
		source, score := yax.Right[i/2%len(yax.Right)].Source, yax.MaxScore()
		switch wrong := yax.Wrong[i/2%len(yax.Wrong)]; {
		case i == 1:
			source, score = spoilt("for A.Size() >= 0 {}"), 0
		case i == 3:
			source, score = spoilt(`for all := []par.View1[byte]{}; A.Size() >= 0; { all = append(all, par.NewView1[byte]("more", 8<<20)) }`), 0
		case i%2 == 1:
			source, score = wrong.Source, wrong.Score
		}
		deserved = append(deserved, score)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%03d.go", i)), fmt.Appendf(nil, "%s\nconst student = %d\n", source, i), 0o600); err != nil {
			return nil, err
		}
	}
	return deserved, nil
}

func checkMarks(path string, deserved []int) error {
	const scoreColumn = 4
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	table, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(table) != 1+len(deserved) {
		return fmt.Errorf("%s has %d lines, and the error %w", path, len(table), err)
	}
	for i, row := range table[1:] {
		if row[scoreColumn] != strconv.Itoa(deserved[i]) {
			return fmt.Errorf("want %d in the row %q", deserved[i], row)
		}
	}
	return nil
}
