package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stride/grader/explain"
	"stride/grader/measure"
	"stride/grader/plot"
	"stride/grader/sweep"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// runOutputs are the files to which a run's tools write.
type runOutputs struct {
	trace, plot, json string
	counts            bool
}

func newRunCommand() *cobra.Command {
	job := protocol.Job{Kind: protocol.Program, Space: protocol.Threads, Params: protocol.Params{}}
	limits, config := sandbox.DefaultLimits(), sandbox.Config{OwnCode: true}
	var outputs runOutputs
	command := &cobra.Command{
		Use:   "run [flags] FILE",
		Short: "Run one Go program in the sandbox",
		Long: "Run one Go program in the sandbox, with its kernels compiled to machine code.\n" +
			"The program's output goes to standard output, and Stride's reports to standard error.",
		Example: "  stride run yax.go\n  stride run --space serial --tools memory-hwm,timer --set n=4096 yax.go",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if job.File, err = readSource(args[0]); err != nil {
				return err
			}
			if err := outputs.prepare(&job); err != nil {
				return err
			}
			box, err := sandbox.New(config)
			if err != nil {
				return err
			}
			defer box.Close()
			return run(command.Context(), sweep.NewLab(box, limits), job, outputs, newTerminal(command))
		},
	}
	flags := command.Flags()
	flags.Var(choiceValue[protocol.Space]{&job.Space, protocol.Spaces()}, "space", "where kernels run")
	flags.Var(choicesValue[protocol.Tool]{&job.Tools, protocol.Tools()}, "tools", "tools to attach")
	flags.Var(paramsValue{job.Params}, "set", "a parameter that the program reads, such as n=4096; may be repeated")
	flags.StringVar(&outputs.trace, "trace", "", "attach the trace tool, and write to this `FILE` (default PROGRAM.trace.json)")
	flags.StringVar(&outputs.plot, "plot", "", "attach the memory timeline, and save it to this `FILE`: .svg, .png or .csv")
	flags.StringVar(&outputs.json, "json", "", "save the times of par.Benchmark, or else the timer's, to this `FILE` as Google Benchmark JSON")
	addSimulatorFlags(command, &job, &outputs.counts)
	addLimitFlags(command, &limits)
	addSandboxFlags(command, &config)
	return command
}

// prepare attaches the tools that the files need, and checks that those can be written.
func (o *runOutputs) prepare(job *protocol.Job) error {
	if o.trace != "" || slices.Contains(job.Tools, protocol.Trace) {
		job.Tools = append(job.Tools, protocol.Trace)
		o.trace = cmp.Or(o.trace, strings.TrimSuffix(filepath.Base(job.File.Name), ".go")+".trace.json")
	}
	if o.plot != "" {
		job.Tools = append(job.Tools, protocol.MemoryTimeline)
		if err := checkPlotFormat(o.plot); err != nil {
			return err
		}
	}
	return checkWritable(o.trace, o.plot, o.json)
}

func run(ctx context.Context, lab sweep.Lab, job protocol.Job, outputs runOutputs, term *terminal) error {
	job.Conditions.PatienceSeconds = lab.Limits.Time.Seconds() / 3
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	show := func(report protocol.Report) {
		if term.show(report); term.err != nil {
			cancel()
		}
	}
	result, findings := measure.Once(ctx, lab, job, show, func(ctx context.Context, job protocol.Job, report func(protocol.Report)) protocol.Result {
		return lab.Box.Run(ctx, lab.Limits, job, report)
	})
	if term.err != nil {
		return fmt.Errorf("writing the program's output: %w", term.err)
	}

	term.summarise(result)
	term.showSimulation(result, outputs.counts)
	if result.Memory != nil {
		term.say("%s", explain.HighWaterLine(result.Memory))
	}
	for _, table := range findings.Peaks {
		term.say("%s", plot.Text(table))
	}
	for _, display := range findings.Timed {
		term.say("%s", display.Text)
	}
	if outputs.json != "" && findings.File == nil && result.Verdict == protocol.OK {
		return errors.New("nothing was timed, so there is nothing for --json; call par.Benchmark, or add --tools timer")
	}
	return cmp.Or(outputs.save(findings, term), errorOf(result.Verdict))
}

func (o runOutputs) save(findings measure.Findings, term *terminal) (err error) {
	for _, display := range findings.Timed {
		if display.Chart != nil && o.plot != "" {
			err = errors.Join(err, term.saveChart(o.plot, *display.Chart))
		}
		for _, file := range display.Files {
			err = errors.Join(err, term.save(o.trace, []byte(file.Text)))
		}
	}
	if o.json != "" && findings.File != nil {
		err = errors.Join(err, term.saveResults(o.json, findings.File))
	}
	return err
}

// errorOf is what a command returns for a verdict whose diagnostics it has printed.
func errorOf(verdict protocol.Verdict) error {
	switch blame := verdict.Blame(); {
	case blame == protocol.BlameNobody:
		return nil
	case verdict == protocol.Unavailable:
		return errors.New("that cannot run on this machine; stride doctor says what can")
	case blame == protocol.BlameStride:
		return errors.New("that is a failure of Stride, and not of the program")
	}
	return errLearner
}
