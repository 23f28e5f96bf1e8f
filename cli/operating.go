package cli

import "github.com/spf13/cobra"

func operatingCommands() []*cobra.Command {
	return []*cobra.Command{newDoctorCommand(), newWorkerCommand(), newCredentialCommand(), newBackupCommand(), newRestoreCommand()}
}
