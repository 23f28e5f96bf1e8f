package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"stride/sandbox"
	"stride/server"
)

func newServeCommand() *cobra.Command {
	config := server.DefaultConfig()
	var courseDir string
	command := &cobra.Command{
		Use:   "serve [flags]",
		Short: "Serve the course to a browser",
		Long:  "Serve the course to a browser. Open the link that it prints to sign in, and press Ctrl-C to stop.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if config.Course, err = findCourse(courseDir); err != nil {
				return err
			}
			if config.DataDir, err = findDataDir(config.DataDir); err != nil {
				return err
			}
			if config.Sandbox, err = sandbox.New(sandbox.Config{}); err != nil {
				return err
			}
			app, err := server.Listen(command.Context(), config)
			if err != nil {
				return err
			}
			fmt.Fprintf(os.Stdout, "Stride keeps your work in %s. To sign in, open\n\n    %s\n\n", config.DataDir, app.SignInURL())
			if !app.OnLoopback() {
				fmt.Fprintln(os.Stderr, "Other machines can reach this address, and its traffic is not encrypted.")
			}
			return app.Serve(command.Context())
		},
	}
	command.Flags().StringVar(&config.Addr, "addr", config.Addr, "`HOST:PORT` to listen on; port 0 picks a free one")
	command.Flags().StringVar(&config.DataDir, "data", "", "`DIR` that holds saved work (default $XDG_DATA_HOME/stride, or ~/.local/share/stride)")
	command.Flags().StringVar(&courseDir, "course", "", "`DIR` with lessons/ and exercises/ (default: the built-in course)")
	addLimitFlags(command, &config.Runners.Limits)
	return command
}

func findCourse(dir string) (*server.Course, error) {
	if dir == "" {
		return server.BuiltInCourse()
	}
	return server.LoadCourse(dir)
}

func findDataDir(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "stride"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a folder for saved work with --data", err)
	}
	return filepath.Join(home, ".local", "share", "stride"), nil
}
