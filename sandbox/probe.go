package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"

	"stride/runtime/backend/gpu"
	"stride/runtime/protocol"
)

// probeRequest, on a runner's standard input, has it try things in place of serving jobs.
const probeRequest = "probe"

// A Protection is something that a sandbox should deny its runners, as found by trying it.
type Protection struct {
	Name  string
	Holds bool
	// Remedy says how to get it, if it does not hold.
	Remedy string
}

// findings are what a keeper or a runner has tried.
type findings struct {
	Protections []Protection `json:",omitempty"`
	// Compiler describes a GPU's compiler, or else Failure says why it did not work.
	Compiler, Failure string `json:",omitempty"`
}

func writeFindings(to io.Writer, found findings) error { return json.NewEncoder(to).Encode(found) }

// probeSelf is called in a confined runner.
func probeSelf() findings {
	if !ownSpace().NeedsGPU() {
		return findings{Protections: runnerTrials()}
	}
	compiler, err := gpu.CheckCompiler(ownSpace())
	if err != nil {
		return findings{Failure: err.Error()}
	}
	return findings{Compiler: compiler}
}

// Probe starts a runner as for any job, has it try what it must not manage, and says what held.
func (s *Sandbox) Probe(ctx context.Context) ([]Protection, error) {
	found, err := s.probe(ctx, protocol.Threads)
	return found.Protections, err
}

// CheckGPUCompiler has a runner for cuda or hip compile a kernel, which needs no GPU, and describes the compiler.
func (s *Sandbox) CheckGPUCompiler(ctx context.Context, space protocol.Space) (string, error) {
	found, err := s.probe(ctx, space)
	if err == nil && found.Failure != "" {
		err = errors.New(found.Failure)
	}
	return found.Compiler, err
}

func (s *Sandbox) probe(ctx context.Context, space protocol.Space) (all findings, err error) {
	ctx, cancel := context.WithTimeout(ctx, engineTime)
	defer cancel()
	spec := s.specFor(DefaultLimits(), card{space: space})
	spec.probe = true
	runner, err := s.startLink(ctx, spec)
	if err != nil {
		return findings{}, err
	}
	context.AfterFunc(ctx, func() { discard(runner.commands, runner.reports) })

	for stream := json.NewDecoder(runner.reports); ; {
		var found findings
		if err := stream.Decode(&found); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return findings{}, cmp.Or(ctx.Err(), err)
		}
		found.Protections = append(all.Protections, found.Protections...)
		all = found
	}
	<-runner.exited
	if end := runner.death(); end.Status != "" {
		return findings{}, errors.New(explainDeath(end, nil, DefaultLimits()).Diagnostics[0].Message)
	}
	return all, nil
}
