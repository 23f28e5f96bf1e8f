package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"stride/runtime/protocol"
	"stride/sandbox"
)

func newRunCommand() *cobra.Command {
	job := protocol.Job{Kind: protocol.Program, Space: protocol.Threads, Params: protocol.Params{}}
	limits := sandbox.DefaultLimits()
	command := &cobra.Command{
		Use:   "run [flags] FILE",
		Short: "Run one Go program in the sandbox",
		Long: "Run one Go program in the sandbox, with its kernels compiled to machine code.\n" +
			"The program's output goes to standard output, and Stride's reports to standard error.",
		Example: "  stride run yax.go\n  stride run --space serial --tools memory-hwm --set n=4096 yax.go",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if job.File, err = readSource(args[0]); err != nil {
				return err
			}
			return run(command.Context(), job, limits, &terminal{stdout: command.OutOrStdout(), stderr: command.ErrOrStderr()})
		},
	}
	command.Flags().Var(choiceValue[protocol.Space]{&job.Space, protocol.CPUSpaces()}, "space", "where kernels run")
	command.Flags().Var(choicesValue[protocol.Tool]{&job.Tools, []protocol.Tool{protocol.MemoryHighWater}}, "tools", "tools to attach")
	command.Flags().Var(paramsValue{job.Params}, "set", "a parameter that the program reads, such as n=4096; may be repeated")
	addLimitFlags(command, &limits)
	return command
}

func run(ctx context.Context, job protocol.Job, limits sandbox.Limits, term *terminal) error {
	box, err := sandbox.New(sandbox.Config{})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := box.Run(ctx, limits, job, func(report protocol.Report) {
		if term.show(report); term.err != nil {
			cancel()
		}
	})
	if term.err != nil {
		return fmt.Errorf("writing the program's output: %w", term.err)
	}

	term.summarise(result)
	switch result.Verdict.Blame() {
	case protocol.BlameNobody:
		return nil
	case protocol.BlameStride:
		return errors.New("that is a failure of Stride, and not of the program")
	default:
		return errLearner
	}
}

// terminal prints a job's reports.
type terminal struct {
	stdout, stderr io.Writer
	midLine        bool  // the last thing printed did not end its line
	err            error // the first failure to write
}

func (t *terminal) write(to io.Writer, text string) {
	if text != "" && t.err == nil {
		_, t.err = io.WriteString(to, text)
		t.midLine = !strings.HasSuffix(text, "\n")
	}
}

func (t *terminal) show(report protocol.Report) {
	switch {
	case report.Output != nil && report.Output.Stderr:
		t.write(t.stderr, string(report.Output.Data))
	case report.Output != nil:
		t.write(t.stdout, string(report.Output.Data))
	case report.Display != nil:
		t.write(t.stdout, report.Display.Text+"\n")
	}
}

// summarise prints Stride's own reports, each on a line of its own.
func (t *terminal) summarise(result protocol.Result) {
	say := func(format string, args ...any) {
		if t.midLine {
			t.write(t.stderr, "\n")
		}
		t.write(t.stderr, fmt.Sprintf(format+"\n", args...))
	}
	for _, diagnostic := range result.Diagnostics {
		say("%v", diagnostic)
	}
	for _, note := range result.Notes {
		say("note: %s", note)
	}
	if result.Memory != nil && result.Verdict != protocol.Rejected {
		// Kokkos Tools' own words, for scripts that look for them.
		say("High water mark memory consumption: %d kB", result.Memory.ResidentKB)
	}
}
