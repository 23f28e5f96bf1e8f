package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"stride/grader/explain"
	"stride/grader/plot"
	"stride/runtime/protocol"
)

// addSimulatorFlags lets flags shape the simulated GPU, and refuses them for any other space.
func addSimulatorFlags(command *cobra.Command, job *protocol.Job, counts *bool) {
	job.Simulator.WarpLanes = 32
	flags := command.Flags()
	flags.Var((*lanesValue)(&job.Simulator.WarpLanes), "warp-lanes", "lanes in a warp of the simulated GPU")
	flags.Var((*sizeValue)(&job.Simulator.BalloonBytes), "balloon", "how much of the simulated GPU's 1 GiB something else holds")
	flags.Lookup("balloon").DefValue = ""
	flags.BoolVar(counts, "counts", true, "print the simulated GPU's counts for each kernel and View")
	command.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range []string{"warp-lanes", "balloon", "counts"} {
			if flags.Changed(name) && job.Space != protocol.Sim {
				return fmt.Errorf("--%s needs --space sim", name)
			}
		}
		if job.Simulator.BalloonBytes >= protocol.SimulatedMemoryBytes {
			return errors.New("--balloon must be less than the simulated GPU's 1 GiB; 1023MiB leaves it 1 MiB")
		}
		return nil
	}
}

// lanesValue is a flag that holds the width of a warp.
type lanesValue int

func (v *lanesValue) Type() string   { return "32|64" }
func (v *lanesValue) String() string { return strconv.Itoa(int(*v)) }

func (v *lanesValue) Set(text string) error {
	lanes, ok := map[string]lanesValue{"32": 32, "64": 64}[text]
	if !ok {
		return errors.New("want 32, as on NVIDIA's GPUs, or 64, as on AMD's")
	}
	*v = lanes
	return nil
}

// showSimulation follows the findings, which are among the diagnostics.
func (t *terminal) showSimulation(result protocol.Result, counts bool) {
	s := result.Simulation
	if s == nil {
		return
	}
	for _, advice := range s.Advice {
		diagnostic := advice.Whole()
		diagnostic.Message, diagnostic.Callers = "advice: "+diagnostic.Message, nil
		t.say("%v", diagnostic)
	}
	if counts && len(s.Kernels) > 0 {
		t.say("%s", plot.Text(explain.Counts(s)))
	}
	t.say("%s", explain.Checked(s))
}
