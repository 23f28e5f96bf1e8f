package cli

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// addLogFlags returns a function that makes the log, once the flags have been read.
func addLogFlags(command *cobra.Command) func() *slog.Logger {
	format, level := "text", "info"
	command.Flags().Var(choiceValue[string]{&format, []string{"text", "json"}}, "log-format", "how the log is written to standard error")
	command.Flags().Var(choiceValue[string]{&level, []string{"debug", "info", "warn", "error"}}, "log-level", "the least that is logged; debug has every request")
	return func() *slog.Logger {
		var least slog.Level
		_ = least.UnmarshalText([]byte(level)) // each choice is a level's name
		options := &slog.HandlerOptions{Level: least}
		if format == "json" {
			return slog.New(slog.NewJSONHandler(os.Stderr, options))
		}
		return slog.New(slog.NewTextHandler(os.Stderr, options))
	}
}

// stopSignals tells a service manager's SIGTERM, which asks for a drain, from Ctrl-C, which asks to stop at once.
// The second of either ends the process.
func stopSignals() (terminated, interrupted context.Context) {
	on := func(which os.Signal) context.Context {
		ctx, stop := signal.NotifyContext(context.Background(), which)
		context.AfterFunc(ctx, stop)
		return ctx
	}
	return on(syscall.SIGTERM), on(os.Interrupt)
}
