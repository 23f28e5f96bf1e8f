// Package cli is the stride command, with one file a subcommand.
//
// A subcommand returns nil on success, errLearner when the learner's program
// or answer fell short and that has been reported, and any other error for
// wrong usage or Stride's own failure.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"stride/internal/version"
)

// The exit statuses.
const (
	exitSuccess = 0
	exitLearner = 1 // an error in the program, a limit, or less than full marks
	exitStride  = 2 // wrong usage, or Stride's own failure
)

var errLearner = errors.New("the learner's failure")

// Main runs the command that args give, and returns the exit status. The first
// Ctrl-C or SIGTERM cancels the command's context, and a second ends the process.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	root := newRootCommand()
	root.SetArgs(args)
	argumentsAccepted := false
	root.PersistentPreRun = func(*cobra.Command, []string) { argumentsAccepted = true }
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitSuccess
	case errors.Is(err, errLearner):
		return exitLearner
	}
	fmt.Fprintln(os.Stderr, "stride:", err)
	if !argumentsAccepted {
		fmt.Fprintf(os.Stderr, "usage: %s\nRun '%s --help' for more.\n", usageLine(command), command.CommandPath())
	}
	return exitStride
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "stride",
		Short:         "Learn, run and grade Kokkos-style parallel programs in Go",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "Running", newRunCommand(), newServeCommand())
	addGroup(root, "Teaching", teachingCommands()...)
	addGroup(root, "Measuring", append(measuringCommands(), newBalloonCommand())...)
	addGroup(root, "Operating", operatingCommands()...)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func usageLine(command *cobra.Command) string {
	if command.HasParent() {
		return command.UseLine()
	}
	return "stride COMMAND"
}
