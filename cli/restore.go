package cli

import (
	"os"

	"github.com/spf13/cobra"

	"stride/server/store"
)

func newRestoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "restore [flags] FILE",
		Short: "Fill a new database from a backup",
		Long:  "Fill a new data folder or an empty PostgreSQL database from the backup FILE, or for - from standard input. It overwrites no data.",
	}
	return storeCommand(command, func(at store.Location, name string) (err error) {
		file := os.Stdin
		if name != "-" {
			if file, err = os.Open(name); err != nil {
				return err
			}
			defer file.Close()
		}
		return store.Restore(command.Context(), at, file)
	})
}
