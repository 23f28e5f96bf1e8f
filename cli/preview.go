package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stride/sandbox"
	"stride/server"
)

// addPreviewFlag lets an author serve their own course where there is no sandbox, as on macOS and Windows.
func addPreviewFlag(serve *cobra.Command, config *server.Config, box *sandbox.Config) {
	unconfined := serve.Flags().Bool("unconfined", false, "preview your own --course on loopback with no sandbox, as macOS and Windows need")
	serve.PreRunE = func(*cobra.Command, []string) error {
		if !*unconfined {
			return nil
		}
		if err := keepPrivate(serve.Flags(), config); err != nil {
			return fmt.Errorf("--unconfined is only for a preview of your own course: %w", err)
		}
		box.Kind = sandbox.Unconfined
		fmt.Fprintln(os.Stderr, "Programs run with no sandbox, and are interpreted. Run only code that you trust.")
		return nil
	}
}

// keepPrivate closes each way by which somebody else's code could come to be run.
func keepPrivate(flags *pflag.FlagSet, config *server.Config) (err error) {
	harmless := []string{"unconfined", "course", "addr", "timeout", "memory", "total-memory", "max-output", "log-format", "recover"}
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(harmless, flag.Name) {
			err = fmt.Errorf("it cannot go with --%s", flag.Name)
		}
	})
	switch {
	case err != nil:
		return err
	case config.CourseDir == "":
		return errors.New("name its folder with --course")
	case os.Getenv(databaseVariable) != "":
		return errors.New("it cannot go with $" + databaseVariable)
	}
	address, err := net.ResolveTCPAddr("tcp", config.Addr)
	if err != nil || !address.IP.IsLoopback() {
		return fmt.Errorf("%s is not a loopback address", config.Addr)
	}
	config.Addr = address.String()
	// A class's folder may hold answers that are waiting to be marked.
	data, err := findDataDir("")
	config.DataDir = filepath.Join(data, "preview")
	return err
}
