package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"stride/runtime/protocol"
	"stride/sandbox"
)

func newDoctorCommand() *cobra.Command {
	var config sandbox.Config
	command := &cobra.Command{
		Use:   "doctor [flags] [SPACE...]",
		Short: "Say which spaces and protections work here",
		Long: "Try each protection of the sandbox and each execution space, and say how to get those that are missing.\n" +
			"A missing GPU is a failure only if its space is named.",
		Example: "  stride doctor\n  stride doctor --sandbox container cuda",
		Args: func(_ *cobra.Command, args []string) error {
			for _, arg := range args {
				if err := checkChoice(protocol.Space(arg), protocol.Spaces()); err != nil {
					return fmt.Errorf("%q is not a space: %w", arg, err)
				}
			}
			return nil
		},
		RunE: func(command *cobra.Command, named []string) error {
			d := &doctor{out: command.OutOrStdout(), config: config}
			d.examine(command.Context(), named)
			if len(d.failed) > 0 {
				return errors.New("not working: " + strings.Join(d.failed, ", "))
			}
			return command.Context().Err()
		},
	}
	addSandboxFlags(command, &config)
	return command
}

// A doctor prints what it finds as it goes.
type doctor struct {
	out    io.Writer
	config sandbox.Config
	box    *sandbox.Sandbox
	failed []string
}

// say prints a finding, with a line for each further remark.
func (d *doctor) say(works bool, finding string, remarks ...string) {
	mark := "no"
	if works {
		mark = "ok"
	}
	fmt.Fprintf(d.out, "  %s  %s\n", mark, finding)
	for _, remark := range remarks {
		fmt.Fprintf(d.out, "      %8s%s\n", "", remark)
	}
}

// require is say for something without which Stride should not be used.
func (d *doctor) require(works bool, name, remedy string) {
	if works {
		d.say(true, name)
		return
	}
	d.say(false, name, remedy)
	d.failed = append(d.failed, name)
}

func (d *doctor) examine(ctx context.Context, named []string) {
	fmt.Fprintf(d.out, "The %s sandbox\n", d.config.Kind)
	var protections []sandbox.Protection
	box, err := sandbox.New(d.config)
	if err == nil {
		defer box.Close()
		protections, err = box.Probe(ctx)
	}
	if d.box = box; err != nil {
		d.require(false, "starting a runner", err.Error())
		return
	}
	d.say(true, "isolated by "+box.Isolation())
	for _, protection := range protections {
		d.require(protection.Holds, protection.Name, protection.Remedy)
	}
	d.tryLimit(ctx, "time", protocol.TimeLimit, 200*time.Millisecond, "for {}")
	d.tryLimit(ctx, "memory", protocol.MemoryLimit, time.Minute, "println(len(make([]byte, 1<<30)))")
	d.tryLimit(ctx, "output", protocol.OutputLimit, time.Minute, `for { println("more") }`)

	fmt.Fprintln(d.out, "\nSpaces")
	for _, space := range protocol.Spaces() {
		isNamed := slices.Contains(named, string(space))
		if (isNamed || len(named) == 0) && ctx.Err() == nil && !d.trySpace(ctx, space) && (isNamed || !space.NeedsGPU()) {
			d.failed = append(d.failed, string(space))
		}
	}
	if d.config.Kind != sandbox.Container {
		fmt.Fprintln(d.out, "\nA server runs hand-written GPU kernels only in containers. To try those: stride doctor --sandbox container")
	}
}

func (d *doctor) tryLimit(ctx context.Context, name string, want protocol.Verdict, patience time.Duration, statement string) {
	source := "package main\n\nfunc main() { " + statement + " }\n"
	job := protocol.Job{Kind: protocol.Program, File: protocol.File{Name: "doctor.go", Source: []byte(source)}}
	result := d.box.Run(ctx, sandbox.Limits{Time: patience, Memory: 64 << 20, Output: 1 << 10}, job, nil)
	d.require(result.Verdict == want, name+" is limited", fmt.Sprintf("the verdict was %s: %v", result.Verdict, result.Diagnostics))
}

func (d *doctor) trySpace(ctx context.Context, space protocol.Space) bool {
	result, err := d.box.Check(ctx, space)
	if err == nil {
		d.say(true, fmt.Sprintf("%-8s%s", space, d.describe(space, result)), result.Notes...)
		return true
	}
	var remarks []string
	if space.NeedsGPU() {
		remarks = d.adviseOnGPU(ctx, space)
	}
	d.say(false, fmt.Sprintf("%-8s%v", space, err), remarks...)
	return false
}

func (d *doctor) describe(space protocol.Space, result protocol.Result) string {
	if device := result.Device; device != nil {
		return fmt.Sprintf("%s (%s), %s of %s free, %s, %s", device.Name, device.Architecture,
			humanize.IBytes(uint64(device.FreeBytes)), humanize.IBytes(uint64(device.MemoryBytes)), device.Driver, device.Compiler)
	}
	if space == protocol.Sim {
		return "needs no hardware"
	}
	if compiler, _ := d.box.Compiler(); compiler != "" {
		return "compiled by " + compiler
	}
	return "interpreted, so timings mean nothing; install gcc or clang"
}

func (d *doctor) adviseOnGPU(ctx context.Context, space protocol.Space) []string {
	hardware, compiler := "an NVIDIA GPU and its driver", "install NVRTC (the CUDA toolkit, or conda-forge's cuda-nvrtc), and set CUDA_HOME to its prefix"
	if space == protocol.HIP {
		hardware, compiler = "an AMD GPU and the amdgpu driver", "install hipRTC (ROCm, or conda-forge's hip-runtime-amd), and set ROCM_PATH to its prefix"
	}
	inContainer := d.config.Kind == sandbox.Container
	if inContainer && space == protocol.CUDA {
		hardware += ", and the NVIDIA Container Toolkit"
	}
	remarks := []string{"needs " + hardware}
	description, err := d.box.CheckGPUCompiler(ctx, space)
	switch {
	case err == nil:
		return append(remarks, "its compiler works: "+description+" compiled a kernel")
	case inContainer:
		return append(remarks, err.Error())
	default:
		return append(remarks, err.Error(), compiler)
	}
}
