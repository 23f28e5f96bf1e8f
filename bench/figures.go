package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// figure is one measurement.
type figure struct {
	label string
	value float64
	unit  string
}

func wallTime(label string, work func() error) side {
	return func() ([]figure, error) {
		start := time.Now()
		err := work()
		return []figure{{label, time.Since(start).Seconds() * 1e3, "ms"}}, err
	}
}

func rate(label string, count int, work func() error) side {
	return func() ([]figure, error) {
		start := time.Now()
		err := work()
		return []figure{{label, float64(count) / time.Since(start).Minutes(), "a minute"}}, err
	}
}

// printedFigures reads lines of a label, a value and a unit, with tabs between.
func printedFigures(output string, err error) ([]figure, error) {
	if err != nil {
		return nil, err
	}
	var figures []figure
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "note: ") {
			fmt.Fprint(os.Stderr, line)
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			return nil, fmt.Errorf("%q is not a figure", line)
		}
		value, err := strconv.ParseFloat(fields[1], 64)
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure{fields[0], value, fields[2]})
	}
	return figures, nil
}

// printedBenchmarks is printedFigures for a program that calls par.Benchmark, after whose figures comes a table.
func printedBenchmarks(output string, err error) ([]figure, error) {
	return printedFigures(regexp.MustCompile(`(?m)^[^\t\n]*\n`).ReplaceAllString(output, ""), err)
}

func printedPeak(output string, err error) ([]figure, error) {
	line := regexp.MustCompile(`(?s)High water mark memory consumption: (\d+) kB.*`)
	return printedFigures(line.ReplaceAllString(output, "three Views of 10⁸ doubles\t$1\tkB"), err)
}

// table has a row for each of Stride's labels.
func table(stride, rival []figure, rivalName string) (string, error) {
	text := "| | Stride |\n|---|---|\n"
	if rivalName != "" {
		text = fmt.Sprintf("| | Stride | %s | Stride ÷ %s |\n|---|---|---|---|\n", rivalName, rivalName)
	}
	for _, f := range distinct(stride) {
		ours, theirs := valuesOf(stride, f), valuesOf(rival, f)
		text += fmt.Sprintf("| %s | %s |", f.label, summary(ours, f.unit))
		if rivalName != "" {
			if len(theirs) != len(ours) {
				return "", fmt.Errorf("%s did not measure %q in %s", rivalName, f.label, f.unit)
			}
			text += fmt.Sprintf(" %s | %s |", summary(theirs, f.unit), ratio(median(ours)/median(theirs)))
		}
		text += "\n"
	}
	return text, nil
}

// overall gives the lowest and the geometric mean of a table's ratios.
func overall(stride, rival []figure) string {
	rows := distinct(stride)
	lowest, where, logarithms := math.Inf(1), "", 0.0
	for _, f := range rows {
		r := median(valuesOf(stride, f)) / median(valuesOf(rival, f))
		if r < lowest {
			lowest, where = r, f.label
		}
		logarithms += math.Log(r)
	}
	return fmt.Sprintf("The lowest ratio is %s (%s), and the geometric mean is %s.\n",
		ratio(lowest), where, ratio(math.Exp(logarithms/float64(len(rows)))))
}

// distinct returns the first measurement of each thing.
func distinct(figures []figure) (firsts []figure) {
	for _, f := range figures {
		if valuesOf(firsts, f) == nil {
			firsts = append(firsts, f)
		}
	}
	return firsts
}

// valuesOf returns, in rising order, the measurements of the same thing as like.
func valuesOf(figures []figure, like figure) (values []float64) {
	for _, f := range figures {
		if f.label == like.label && f.unit == like.unit {
			values = append(values, f.value)
		}
	}
	slices.Sort(values)
	return values
}

func median(sorted []float64) float64 {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func summary(sorted []float64, unit string) string {
	return fmt.Sprintf("%s %s (%s to %s)", round(median(sorted)), unit, round(sorted[0]), round(sorted[len(sorted)-1]))
}

func ratio(value float64) string {
	if value < 0.2 {
		return "1/" + round(1/value)
	}
	return round(value)
}

// round keeps three significant digits, and all before the point.
func round(value float64) string {
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(value)))), 64)
}
