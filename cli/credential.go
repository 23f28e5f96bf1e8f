package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"stride/sandbox/broker"
)

func newCredentialCommand() *cobra.Command {
	var dataDir, out string
	var forServer bool
	inFolder := func(act func(folder broker.Folder, args []string, command *cobra.Command) error) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, args []string) error {
			dir, err := findDataDir(dataDir)
			if err != nil {
				return err
			}
			return act(broker.FolderIn(dir), args, command)
		}
	}
	add := &cobra.Command{
		Use: "add NAME --out FILE", Short: "Issue a credential, which any number of workers may share", Args: cobra.ExactArgs(1),
		RunE: inFolder(func(folder broker.Folder, args []string, _ *cobra.Command) error {
			if forServer {
				return folder.Add(args[0], broker.Server, out)
			}
			return folder.Add(args[0], broker.Worker, out)
		}),
	}
	add.Flags().StringVar(&out, "out", "", "the `FILE` to write, which must not exist")
	add.Flags().BoolVar(&forServer, "server", false, "make it a server's, for an external broker")
	_ = add.MarkFlagRequired("out") // it fails only if there is no such flag
	list := &cobra.Command{
		Use: "list", Short: "List the credentials", Args: cobra.NoArgs,
		RunE: inFolder(func(folder broker.Folder, _ []string, command *cobra.Command) error {
			holders, err := folder.List()
			for _, holder := range holders {
				fmt.Fprintf(command.OutOrStdout(), "%s  %s  %s\n", holder.Issued.Format(time.DateOnly), holder.Role, holder.Name)
			}
			return err
		}),
	}
	revoke := &cobra.Command{
		Use: "revoke NAME", Short: "Withdraw a credential; the embedded broker hangs up on its workers", Args: cobra.ExactArgs(1),
		RunE: inFolder(func(folder broker.Folder, args []string, _ *cobra.Command) error { return folder.Revoke(args[0]) }),
	}
	config := &cobra.Command{
		Use: "nats-config --out DIR", Short: "Write the configuration of an external NATS server that knows these credentials", Args: cobra.NoArgs,
		RunE: inFolder(func(folder broker.Folder, _ []string, _ *cobra.Command) error { return folder.WriteConfig(out) }),
	}
	config.Flags().StringVar(&out, "out", "", "the `DIR` for nats.conf, broker.crt and broker.key")
	_ = config.MarkFlagRequired("out") // it fails only if there is no such flag

	command := &cobra.Command{
		Use: "credential", Short: "Issue and revoke the credentials of workers", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.PersistentFlags().StringVar(&dataDir, "data", "", "the server's data `DIR` (default as for serve)")
	command.AddCommand(add, list, revoke, config)
	return command
}
