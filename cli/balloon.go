package cli

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"stride/runtime/backend/gpu"
	"stride/runtime/protocol"
)

func newBalloonCommand() *cobra.Command {
	var size sizeValue
	var managed bool
	space := protocol.CUDA
	command := &cobra.Command{
		Use:   "balloon [flags] SIZE",
		Short: "Hold GPU memory until interrupted",
		Long: "Take SIZE of the first visible GPU's memory, touch it, and hold it until Ctrl-C,\n" +
			"so that other programs can be timed under memory pressure. It refuses more than is free.",
		Example: "  stride balloon 60GiB\n  CUDA_VISIBLE_DEVICES=1 stride balloon --managed 2GiB",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one size, such as 8GiB")
			}
			return size.Set(args[0])
		},
		RunE: func(command *cobra.Command, _ []string) error {
			balloon, err := gpu.Inflate(space, int64(size), managed)
			if err != nil {
				return fmt.Errorf("no balloon on %s: %w", space, err)
			}
			kind := map[bool]string{false: "plain", true: "managed"}[managed]
			_, err = fmt.Fprintf(command.OutOrStdout(), "Holding %v of %s memory on %s, which had %s free. Press Ctrl-C to give it back.\n",
				&size, kind, balloon.Device.Name, humanize.IBytes(uint64(balloon.Device.FreeBytes)))
			if err == nil {
				<-command.Context().Done()
			}
			return errors.Join(err, balloon.Close())
		},
	}
	command.Flags().Var(choiceValue[protocol.Space]{&space, []protocol.Space{protocol.CUDA, protocol.HIP}}, "space", "whose GPU")
	command.Flags().BoolVar(&managed, "managed", false, "take managed memory, whose pages the driver can move to the host")
	return command
}
