package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/server"
)

// A secret given as a flag would show in the list of processes.
const (
	clientSecretVariable = "STRIDE_OIDC_SECRET"
	databaseVariable     = "STRIDE_DATABASE_URL"
)

func newServeCommand() *cobra.Command {
	config := server.DefaultConfig()
	box := sandbox.Config{LongLived: true}
	var newLog func() *slog.Logger
	noWorker := false
	command := &cobra.Command{
		Use:   "serve [flags]",
		Short: "Serve the course to a browser",
		Long:  "Serve the course to a browser. Open the link that it prints to sign in, and press Ctrl-C to stop.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			terminated, interrupted := stopSignals()
			config.Log = newLog()
			config.OpenID.ClientSecret, config.DatabaseURL = os.Getenv(clientSecretVariable), os.Getenv(databaseVariable)
			if config.DataDir, err = findDataDir(config.DataDir); err != nil {
				return err
			}
			if !noWorker {
				local, err := sandbox.New(box)
				if err != nil {
					return err
				}
				defer local.Close()
				local.Prepare(config.Runners.Limits, protocol.Spaces()...)
				config.Sandbox = local
			}
			app, err := server.Listen(command.Context(), config)
			if err != nil {
				return err
			}
			announce(app, config.Log)
			context.AfterFunc(terminated, app.Drain)
			return app.Serve(interrupted)
		},
	}
	command.Flags().StringVar(&config.Addr, "addr", config.Addr, "`HOST:PORT` to listen on; port 0 picks a free one")
	command.Flags().StringVar(&config.DataDir, "data", "", "`DIR` that holds saved work (default $XDG_DATA_HOME/stride, or ~/.local/share/stride)")
	command.Flags().StringVar(&config.CourseDir, "course", "", "`DIR` with lessons/ and exercises/, reloaded as it changes (default: the built-in course)")
	command.Flags().StringVar(&config.PublicURL, "url", "", "the `URL` that browsers use, behind a proxy that speaks HTTPS")
	command.Flags().BoolVar(&config.Recover, "recover", false, "print a link with which the first administrator can choose a new password")
	command.Flags().IntVar(&config.Runners.Capacity, "notebooks", config.Runners.Capacity, "the most runners that stay open for pages")
	command.Flags().StringVar(&config.OpenID.Issuer, "oidc-issuer", "", "`URL` of an OpenID Connect provider; the secret is read from $"+clientSecretVariable)
	command.Flags().StringVar(&config.OpenID.ClientID, "oidc-client", "", "the client `ID` that the provider has given Stride")
	command.Flags().StringVar(&config.OpenID.Claim, "oidc-claim", config.OpenID.Claim, "the `CLAIM` that is matched with the logins on rosters")
	command.MarkFlagsRequiredTogether("oidc-issuer", "oidc-client")
	command.Flags().StringVar(&config.MetricsAddr, "metrics", "", "`HOST:PORT` on which to serve /metrics for Prometheus")
	command.Flags().DurationVar(&config.Drain, "drain", config.Drain, "how long runs and saves may take to finish after SIGTERM")
	newLog = addLogFlags(command)
	addFleetFlags(command, &config.Workers, &noWorker)
	addSandboxFlags(command, &box)
	addLimitFlags(command, &config.Runners.Limits)
	addPreviewFlag(command, &config, &box)
	return command
}

func announce(app *server.Server, log *slog.Logger) {
	if link := app.StartURL(); link != "" {
		fmt.Fprintf(os.Stdout, "Stride keeps its data in %s. To sign in as its administrator, open\n\n    %s\n\n", app.Database(), link)
	} else {
		fmt.Fprintf(os.Stdout, "Stride keeps its data in %s, and is serving\n\n    %s\n\n", app.Database(), app.URL())
	}
	if url := app.WorkersURL(); url != "" {
		fmt.Fprintf(os.Stdout, "Workers join at %s, with a file from stride credential add.\n", url)
	}
	if app.Exposed() {
		log.Warn("Other machines can reach this address, and its traffic is not encrypted. For a class, put an HTTPS proxy in front and give --url.")
	}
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
