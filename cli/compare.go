package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stride/grader/compare"
	"stride/grader/results"
	"stride/grader/sweep"
	"stride/runtime/protocol"
)

// comparison is the flags of stride compare.
type comparison struct {
	sweeping
	options          compare.Options
	threshold        *float64
	format, jsonPath string
}

func newCompareCommand() *cobra.Command {
	c := &comparison{options: compare.Options{MinChange: compare.DefaultMinChange}, format: "text"}
	command := &cobra.Command{
		Use:   "compare [flags] OLD NEW",
		Short: "Say what changed between two sets of results, and how sure that is",
		Long: "Compare two cases. Each is a Google Benchmark JSON file, a folder of them, or several with commas between;\n" +
			"OLD... -- NEW... works too. If both are Go programs, they are swept by turns, with the flags of stride sweep.",
		Example: "  stride compare before.json after.json\n  stride compare --threshold 10 base/*.json -- branch/*.json\n  stride compare --set rows=4096 yax.go tiled.go",
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); len(args) != 2 && (dash < 1 || dash == len(args)) {
				return errors.New("want two cases; put -- between them if either is several files")
			}
			return nil
		},
		RunE: c.run,
	}
	flags := command.Flags()
	flags.StringVar(&c.options.Metric, "metric", "", "the `FIGURE` to compare: real_time (default), cpu_time or a counter")
	flags.Func("threshold", "exit with status 1 if a test is worse by more than this `PERCENT`", func(text string) error {
		fraction, err := results.ParsePercent(text)
		c.threshold = &fraction
		return err
	})
	flags.Func("min-change", "the smallest change that counts, in `PERCENT` (default 5, or the threshold if that is less)", func(text string) (err error) {
		c.options.MinChange, err = results.ParsePercent(text)
		return err
	})
	flags.Func("groups", "a CSV `FILE` of lines such as BM_sort*,sorting (default: the name before the first slash)", func(path string) error {
		data, err := os.ReadFile(path)
		if err == nil {
			c.options.Groups, err = compare.ParseGroups(path, data)
		}
		return err
	})
	flags.Var(choiceValue[string]{&c.format, []string{"text", "json"}}, "format", "the form of the report")
	flags.StringVar(&c.jsonPath, "json", "", "save two programs' results: for the `FILE` x.json, as x.old.json and x.new.json")
	c.settings = []sweep.Setting{{Name: "repeats", Value: "10..30"}, {Name: "budget", Value: "5m"}}
	c.addFlags(command, "balloon", "compare", "beside")
	return command
}

func (c *comparison) run(command *cobra.Command, args []string) (err error) {
	term, verdict := newTerminal(command), protocol.OK
	var before, after compare.Case
	if split := max(1, command.ArgsLenAtDash()); len(args) == 2 && filepath.Ext(args[0]) == ".go" && filepath.Ext(args[1]) == ".go" {
		outcome, err := c.sweepBoth(command, args, term)
		if err != nil {
			return err
		}
		term.summarise(outcome.Result)
		before, after, verdict = compare.NewCase(outcome.Files[:1]), compare.NewCase(outcome.Files[1:]), outcome.Result.Verdict
	} else if before, err = loadCase(args[:min(split, len(args)-1)]); err != nil {
		return err
	} else if after, err = loadCase(args[min(split, len(args)-1):]); err != nil {
		return err
	}

	if c.threshold != nil {
		c.options.MinChange = min(c.options.MinChange, *c.threshold)
	}
	report, err := compare.Compare(before, after, c.options)
	if err != nil {
		return cmp.Or(errorOf(verdict), err)
	}
	if c.format == "text" {
		term.showComparison(report)
	} else {
		encoder := json.NewEncoder(term.stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	}
	return cmp.Or(err, term.err, errorOf(verdict), c.gate(report, term))
}

// sweepBoth runs both programs on the first one's plan.
func (c *comparison) sweepBoth(command *cobra.Command, paths []string, term *terminal) (*sweep.Outcome, error) {
	before, err := c.plan(paths[0])
	if err != nil {
		return nil, err
	}
	before.Ceilings = false
	after := before
	if after.Job.File, err = readSource(paths[1]); err != nil {
		return nil, err
	}
	saved, err := resultPaths(c.jsonPath, 2)
	if err != nil {
		return nil, err
	}
	outcome, err := c.sweeping.run(command.Context(), []sweep.Case{{Name: paths[0], Plan: before}, {Name: paths[1], Plan: after}}, term)
	if err != nil {
		return nil, err
	}
	return outcome, term.saveOutcome(saved, outcome)
}

func loadCase(args []string) (compare.Case, error) {
	var paths []string
	for _, arg := range args {
		entries, err := os.ReadDir(arg)
		if _, missing := os.Stat(arg); missing != nil {
			paths = append(paths, strings.Split(arg, ",")...)
			continue
		} else if err != nil {
			paths = append(paths, arg)
			continue
		}
		found := len(paths)
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".json") && !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, filepath.Join(arg, entry.Name()))
			}
		}
		if len(paths) == found {
			return compare.Case{}, fmt.Errorf("%s: the folder has no .json file", arg)
		}
	}
	var files []*results.File
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			return compare.Case{}, fmt.Errorf("%s is given twice, which would pass for more repeats", path)
		}
		file, err := results.Load(path)
		if err != nil {
			return compare.Case{}, err
		}
		files = append(files, file)
	}
	return compare.NewCase(files), nil
}

func (t *terminal) showComparison(report *compare.Report) {
	for _, display := range report.Displays() {
		t.write(t.stdout, display.Text+"\n")
	}
	for _, warning := range report.Warnings {
		t.say("warning: %s", warning)
	}
}

// gate passes only what it can clear, so a test that seems too slow and is too noisy to tell is an error of its own.
func (c *comparison) gate(report *compare.Report, term *terminal) error {
	if c.threshold == nil {
		return nil
	}
	switch failed, undecided := report.Gate(*c.threshold); {
	case failed != nil:
		term.say("failing, or worse by more than %.4g%%: %s", 100**c.threshold, strings.Join(failed, ", "))
		return errLearner
	case undecided != nil:
		return fmt.Errorf("these seem worse by more than %.4g%%, but were not measured well enough to tell: %s", 100**c.threshold, strings.Join(undecided, ", "))
	}
	return nil
}
