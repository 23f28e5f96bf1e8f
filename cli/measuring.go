package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"stride/grader/sweep"
	"stride/runtime/protocol"
	"stride/sandbox"
)

func measuringCommands() []*cobra.Command {
	return []*cobra.Command{newSweepCommand(), newCompareCommand(), newPlotCommand()}
}

// sweeping is the flags of a command that sweeps programs.
type sweeping struct {
	settings []sweep.Setting
	limits   sandbox.Limits
	config   sandbox.Config
}

func (s *sweeping) addFlags(command *cobra.Command, except ...string) {
	s.limits, s.config = sandbox.DefaultLimits(), sandbox.Config{OwnCode: true}
	for _, option := range sweep.Options() {
		if slices.Contains(except, option.Name) {
			continue
		}
		add := func(value string) error {
			s.settings = append(s.settings, sweep.Setting{Name: option.Name, Value: value})
			return option.Check(value)
		}
		if command.Flags().Func(option.Name, option.Usage, add); option.Name == "spaces" {
			command.Flags().Func("space", "the same as --spaces `SPACE`", add)
		}
	}
	addLimitFlags(command, &s.limits)
	addSandboxFlags(command, &s.config)
}

func (s *sweeping) plan(path string) (sweep.Plan, error) {
	file, err := readSource(path)
	if err != nil {
		return sweep.Plan{}, err
	}
	return sweep.NewPlan(protocol.Job{Kind: protocol.Program, File: file}, s.settings)
}

// run streams each point's first figures to standard error, under a progress bar if that is a terminal.
func (s *sweeping) run(ctx context.Context, cases []sweep.Case, term *terminal) (*sweep.Outcome, error) {
	box, err := sandbox.New(s.config)
	if err != nil {
		return nil, err
	}
	defer box.Close()
	const clearLine, width = "\r\x1b[K", 30
	hasBar, status := isatty.IsTerminal(os.Stderr.Fd()), ""
	draw := func(bar string) {
		if hasBar {
			_, _ = fmt.Fprint(term.stderr, clearLine+bar) // the results matter more than their progress
		}
	}
	outcome := sweep.Run(ctx, sweep.NewLab(box, s.limits), cases, func(sofar *sweep.Outcome) {
		draw("")
		if !hasBar && sofar.Status != status && !strings.HasPrefix(sofar.Status, "Round") {
			term.say("%s", sofar.Status)
		}
		status = sofar.Status
		for _, test := range sofar.Fresh {
			if len(cases) == 1 {
				term.say("%s", sweep.Line(test))
			}
		}
		done := width * sofar.Progress.Done / max(1, sofar.Progress.Total, sofar.Progress.Done)
		draw(fmt.Sprintf("[%s%s] %d/%d %s", strings.Repeat("#", done), strings.Repeat(".", width-done), sofar.Progress.Done, sofar.Progress.Total, status))
	})
	draw("")
	return outcome, nil
}
