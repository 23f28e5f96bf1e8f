package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"stride/grader/compare"
	"stride/grader/measure"
	"stride/grader/plot"
	"stride/grader/sweep"
	"stride/runtime/protocol"
)

func newSweepCommand() *cobra.Command {
	var flags sweeping
	var plots plotsValue
	var jsonPath string
	command := &cobra.Command{
		Use:   "sweep [flags] FILE",
		Short: "Time a program over sizes, layouts, spaces and thread counts",
		Long: "Time a program's par.Benchmark calls, or else its kernels, at each point of a grid, until the figures are steady.\n" +
			"A line " + sweep.Directive + " in the program gives defaults for these flags. Ctrl-C keeps what has been measured.",
		Example: "  stride sweep --size rows=2^4..2^20:4 --layouts right,left --plot yax.svg --json yax.json yax.go\n" +
			"  stride sweep --threads 1..8 --plot scaling=scaling.png yax.go\n" +
			"  stride sweep --spaces cuda --balloon 60GiB yax.go",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			plan, err := flags.plan(args[0])
			if err != nil {
				return err
			}
			recorded, err := loadRecordings(plan.Beside)
			if err != nil {
				return err
			}
			plan.Ceilings = plan.Ceilings || plots != nil
			cases, differences := plan.Cases()
			paths, err := resultPaths(jsonPath, len(cases))
			if err != nil {
				return err
			}
			term := newTerminal(command)
			outcome, err := flags.run(command.Context(), cases, term)
			if err != nil {
				return err
			}
			if outcome.Files[0].Tests != nil {
				err = errors.Join(term.saveOutcome(paths, outcome), plots.save(sweep.Drawing{Own: outcome.Files, Recorded: recorded}, term))
				if jsonPath != toStdout {
					err = errors.Join(err, showOutcome(outcome, differences, term))
				}
			}
			if term.summarise(outcome.Result); err != nil && outcome.Result.Verdict != protocol.OK {
				term.say("stride: %v", err)
			}
			return cmp.Or(errorOf(outcome.Result.Verdict), err, term.err)
		},
	}
	flags.addFlags(command)
	command.Flags().Var(&plots, "plot", plotsUsage)
	command.Flags().StringVar(&jsonPath, "json", "", "save the results to this `FILE` as Google Benchmark JSON; - is standard output")
	return command
}

// resultPaths names the file of each case: for two, results.json becomes results.old.json and results.new.json.
func resultPaths(path string, cases int) ([]string, error) {
	paths := []string{path}
	switch extension := filepath.Ext(path); {
	case path == "":
		return nil, nil
	case cases > 1 && path == toStdout:
		return nil, errors.New("a comparison has two result files, so --json needs a file's name")
	case cases > 1:
		stem := strings.TrimSuffix(path, extension)
		paths = []string{stem + ".old" + extension, stem + ".new" + extension}
	}
	return paths, checkWritable(paths...)
}

func (t *terminal) saveOutcome(paths []string, outcome *sweep.Outcome) (err error) {
	for i, path := range paths {
		if outcome.Files[i].Tests != nil {
			err = errors.Join(err, t.saveResults(path, outcome.Files[i]))
		}
	}
	return err
}

func showOutcome(outcome *sweep.Outcome, differences []string, term *terminal) error {
	if len(outcome.Files) == 1 {
		term.write(term.stdout, plot.Text(sweep.Table(outcome.Files[0]))+"\n")
	} else if report, err := measure.CompareOutcome(outcome, compare.Options{MinChange: compare.DefaultMinChange, Expected: differences}); err == nil {
		term.showComparison(report)
	} else {
		return err
	}
	term.write(term.stdout, plot.ShowTable(outcome.Files[0].Context.Table()).Text+"\n")
	return nil
}
