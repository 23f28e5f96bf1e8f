package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"stride/runtime/protocol"
)

// probeRequest, on a runner's standard input, has it try its own confinement.
const probeRequest = "probe"

// A Protection is something that a sandbox should deny its runners, as found by trying it.
type Protection struct {
	Name  string
	Holds bool
	// Remedy says how to get it, if it does not hold.
	Remedy string
}

func writeTrials(to io.Writer, protections []Protection) error {
	return json.NewEncoder(to).Encode(protections)
}

// Probe starts a runner as for any job, has it try what it must not manage, and says what held.
func (s *Sandbox) Probe(ctx context.Context) ([]Protection, error) {
	ctx, cancel := context.WithTimeout(ctx, engineTime)
	defer cancel()
	spec := s.specFor(DefaultLimits(), card{space: protocol.Threads})
	spec.probe = true
	runner, err := s.startLink(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("starting a runner: %w", err)
	}
	context.AfterFunc(ctx, func() { discard(runner.commands, runner.reports) })

	var all []Protection
	for lists := json.NewDecoder(runner.reports); ; {
		var list []Protection
		if err := lists.Decode(&list); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		all = append(all, list...)
	}
	<-runner.exited
	if end := runner.death(); end.Status != "" {
		return nil, errors.New(explainDeath(end, nil, DefaultLimits()).Diagnostics[0].Message)
	}
	return all, nil
}
