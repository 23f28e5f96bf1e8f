package cli

import (
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/sandbox/broker"
	"stride/sandbox/fleet"
	"stride/server"
)

func newWorkerCommand() *cobra.Command {
	config, box := fleet.WorkerConfig{Drain: 25 * time.Second}, sandbox.Config{LongLived: true}
	var remote broker.Remote
	var newLog func() *slog.Logger
	command := &cobra.Command{
		Use:   "worker --nats URL --credential FILE [flags]",
		Short: "Run a server's cells, sweeps and markings on this machine",
		Long: "Run a server's cells, sweeps and markings on this machine. The worker dials out, and listens on no port.\n" +
			"It keeps to the cores and GPUs that it is started with, and on SIGTERM finishes its jobs or hands them back.",
		Example: "  stride worker --nats tls://stride.example.edu:4222 --credential lab.cred --spaces cuda",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			local, err := sandbox.New(box)
			if err != nil {
				return err
			}
			defer local.Close()
			spaces := config.Spaces
			if spaces == nil {
				spaces = protocol.Spaces()
			}
			local.Prepare(server.DefaultConfig().Runners.Limits, spaces...)
			return fleet.Work(command.Context(), config, remote, local, newLog())
		},
	}
	flags := command.Flags()
	addRemoteFlags(command, &remote)
	_ = command.MarkFlagRequired("nats") // it fails only if there is no such flag
	flags.Var(choicesValue[protocol.Space]{&config.Spaces, protocol.Spaces()}, "spaces", "the spaces to offer (default: all that work here)")
	flags.StringVar(&config.Name, "name", "", "the `NAME` that staff and measurements see (default: the host's)")
	flags.Var((*timeValue)(&config.Drain), "drain", "how long jobs have to finish after SIGTERM")
	newLog = addLogFlags(command)
	addSandboxFlags(command, &box)
	return command
}

func addRemoteFlags(command *cobra.Command, remote *broker.Remote) {
	command.Flags().StringVar(&remote.URL, "nats", "", "`URL` of the broker, such as tls://HOST:4222; give a cluster's between commas")
	command.Flags().StringVar(&remote.Credential, "credential", "", "the `FILE` with which to join that broker")
	command.MarkFlagsRequiredTogether("nats", "credential")
}

// addFleetFlags are for a server.
func addFleetFlags(command *cobra.Command, config *fleet.Config, noWorker *bool) {
	flags := command.Flags()
	addRemoteFlags(command, &config.External)
	flags.StringVar(&config.Listen, "workers", "", "`HOST:PORT` at which the embedded broker accepts workers, over TLS")
	flags.BoolVar(noWorker, "no-worker", false, "leave all learners' code to other machines")
	flags.Var(choicesValue[protocol.Space]{&config.Expect, []protocol.Space{protocol.CUDA, protocol.HIP}}, "expect", "GPU spaces to offer before their first worker has come")
	command.MarkFlagsMutuallyExclusive("workers", "nats")
}
