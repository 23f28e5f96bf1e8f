package cli

import "github.com/spf13/cobra"

func teachingCommands() []*cobra.Command {
	return []*cobra.Command{newGradeCommand(), newNewCommand()}
}
