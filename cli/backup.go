package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"stride/server/store"
)

// storeCommand makes a command that takes a FILE, and works on the database that serve would use.
func storeCommand(command *cobra.Command, run func(at store.Location, file string) error) *cobra.Command {
	var at store.Location
	command.Args = cobra.ExactArgs(1)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if at.URL = os.Getenv(databaseVariable); at.URL != "" && at.Dir != "" {
			return errors.New("--data and $" + databaseVariable + " each name a database; give only one")
		} else if at.URL == "" {
			if at.Dir, err = findDataDir(at.Dir); err != nil {
				return err
			}
		}
		return run(at, args[0])
	}
	command.Flags().StringVar(&at.Dir, "data", "", "`DIR` that holds saved work, as for serve; for PostgreSQL set $"+databaseVariable)
	return command
}

func newBackupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "backup [flags] FILE",
		Short: "Copy all accounts, work and marks to a file, while serving",
		Long:  "Copy all accounts, work and marks, as they are at one moment, to a new FILE, or for - to standard output. Servers can go on serving.",
	}
	return storeCommand(command, func(at store.Location, file string) error {
		write := func(w io.Writer) error { return store.Backup(command.Context(), at, w) }
		if file == "-" && isatty.IsTerminal(os.Stdout.Fd()) {
			return errors.New("a backup is not text: name a file, or redirect the output")
		} else if file == "-" {
			signal.Ignore(syscall.SIGPIPE) // which would leave the uncompressed copy behind
			return write(os.Stdout)
		}
		// It could be the database itself, or the last good backup.
		if _, err := os.Lstat(file); err == nil {
			return fmt.Errorf("%s exists already; give each backup a name of its own", file)
		}
		return writeWhole(file, write)
	})
}

// writeWhole makes a private file that has its name only once all of it is on the disk.
func writeWhole(name string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(name), ".partial-backup-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	} else if err := os.Rename(file.Name(), name); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(name)); err == nil {
		_ = folder.Sync() // not every system can sync a folder
		return folder.Close()
	}
	return nil
}
