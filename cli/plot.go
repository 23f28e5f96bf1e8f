package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stride/grader/plot"
	"stride/grader/results"
	"stride/grader/sweep"
)

func newPlotCommand() *cobra.Command {
	var plots plotsValue
	command := &cobra.Command{
		Use:     "plot [flags] RESULTS...",
		Short:   "Draw saved results",
		Long:    "Draw Google Benchmark JSON files, or built-in recordings, on one chart. With no --plot, print the charts as tables.",
		Example: "  stride plot --plot both.svg --plot roofline=roof.png laptop.json cluster.json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			files, err := loadRecordings(args)
			if err != nil {
				return err
			}
			term, drawing := newTerminal(command), sweep.Drawing{Recorded: files}
			if plots != nil {
				return plots.save(drawing, term)
			}
			_, charts := drawing.Charts()
			if charts == nil {
				return errNothingToPlot
			}
			for _, chart := range charts {
				term.write(term.stdout, plot.ShowChart(chart).Text+"\n")
			}
			return term.err
		},
	}
	command.Flags().Var(&plots, "plot", plotsUsage)
	return command
}

// loadRecordings reads each name that is built in, and the file of each other.
func loadRecordings(names []string) (files []*results.File, err error) {
	for _, name := range names {
		load := results.Load
		if slices.Contains(sweep.Recordings(), name) {
			load = sweep.Recording
		}
		file, err := load(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

const plotsUsage = "save a chart as .svg, .png or .csv; KIND is bandwidth, throughput, time, pages, scaling or roofline; may be repeated"

var errNothingToPlot = errors.New("there is nothing to plot: a chart needs a sweep over --size or --threads, or a par.Cost with both Bytes and Flops")

// plotsValue is a flag that collects the charts to be saved. One with no kind is the first that the results allow.
type plotsValue []wantedPlot

type wantedPlot struct {
	kind sweep.Kind
	path string
}

func (*plotsValue) Type() string   { return "[KIND=]FILE" }
func (*plotsValue) String() string { return "" }

func (v *plotsValue) Set(text string) error {
	wanted := wantedPlot{path: text}
	if kind, path, found := strings.Cut(text, "="); found && !strings.Contains(kind, "/") {
		wanted = wantedPlot{sweep.Kind(kind), path}
		if err := checkChoice(wanted.kind, sweep.Kinds()); err != nil {
			return err
		}
	}
	*v = append(*v, wanted)
	if err := checkPlotFormat(wanted.path); err != nil {
		return err
	}
	return checkWritable(wanted.path)
}

func (v *plotsValue) save(drawing sweep.Drawing, term *terminal) (err error) {
	for _, wanted := range *v {
		if kinds, _ := drawing.Charts(); wanted.kind == "" && kinds != nil {
			wanted.kind = kinds[0]
		}
		switch chart, ok := drawing.Chart(wanted.kind); {
		case ok:
			err = errors.Join(err, term.saveChart(wanted.path, chart))
		case wanted.kind == "":
			err = errors.Join(err, errNothingToPlot)
		default:
			err = errors.Join(err, fmt.Errorf("%s: a %s chart needs %s", wanted.path, wanted.kind, wanted.kind.Needs()))
		}
	}
	return err
}
