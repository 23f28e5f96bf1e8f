package sweep

import (
	"context"
	_ "embed" // for the program
	"slices"
	"strconv"

	"stride/grader/results"
	"stride/runtime/protocol"
)

//go:embed programs/ceilings.go
var ceilingsSource string

// ceilingKey names, in a context, the best figure that a space reached.
func ceilingKey(figure string, space protocol.Space) string {
	return "peak_" + figure + "_" + string(space)
}

// measureCeilings finds each space's best bandwidth from memory and its best rate of arithmetic.
func (s *sweeper) measureCeilings(ctx context.Context, sites []*site) {
	var measured []protocol.Space
	for _, at := range sites {
		space := at.job.Space
		hasRate := slices.ContainsFunc(at.tests, func(test *results.Test) bool {
			return test.Values(results.BytesPerSecond) != nil
		})
		if !hasRate || slices.Contains(measured, space) {
			continue
		}
		measured = append(measured, space)
		s.Status = "Measuring the limits of " + string(space)
		s.progress(&s.Outcome)

		// Less would measure a cache. If the memory limit refuses so much, the note below says so.
		bytes := min(max(4*at.file.Context.LargestCache(), 128<<20), 1<<30)
		if space.NeedsGPU() {
			bytes = min(1<<30, int64(at.file.Context.Number("gpu_memory_bytes"))/8)
		}
		job := protocol.Job{
			Kind: protocol.Program, File: protocol.File{Name: "ceilings.go", Source: []byte(ceilingsSource)}, Space: space,
			Params:     protocol.Params{"bytes": strconv.FormatInt(bytes, 10)},
			Conditions: protocol.Conditions{Threads: at.plan.MostThreads(), BenchmarkSeconds: 2 * trialSeconds},
		}
		if space != protocol.Threads {
			job.Conditions.Threads = 0
		}
		result, _ := s.lab.trial(ctx, nil, job, s.waiting)
		if ctx.Err() == nil && len(result.Diagnostics) > 0 {
			s.note("The limits of " + string(space) + " were not measured: " + result.Diagnostics[0].Message + ".")
		}
		for _, test := range results.FromJob(result) {
			for _, figure := range []string{results.BytesPerSecond, results.FlopsPerSecond} {
				if key, rate := ceilingKey(figure, space), test.Values(figure).Mean(); rate > at.file.Context.Number(key) {
					at.file.Context[key] = strconv.FormatFloat(rate, 'g', 4, 64)
				}
			}
		}
	}
}
