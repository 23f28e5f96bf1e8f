package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"stride/runtime/protocol"
)

// The self-test fills a View in one kernel, sums it in another, and copies it back.
const (
	selfTestName   = "self-test"
	selfTestAnswer = "333833500 1000000\n"
	selfTestSource = `package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	n := 1001
	squares := par.NewView1[int]("squares", n)
	par.For("fill", n, func(i int) { squares.Set(i, i*i) })
	sum := par.Reduce("sum", n, func(i int, update *int) { *update += squares.At(i) })
	host := squares.MirrorView()
	par.DeepCopy(host, squares)
	fmt.Println(sum, host.At(n-1))
}
`
)

var errWrongAnswer = errors.New("a wrong answer")

// selfTest runs the self-test through run, and says why it did not pass.
func selfTest(space protocol.Space, run func(protocol.Job, func(protocol.Report)) protocol.Result) (protocol.Result, error) {
	var printed strings.Builder
	job := protocol.Job{Kind: protocol.Program, Space: space, File: protocol.File{Name: selfTestName, Source: []byte(selfTestSource)}}
	result := run(job, func(report protocol.Report) {
		if report.Output != nil {
			printed.Write(report.Output.Data)
		}
	})
	switch {
	case result.Verdict != protocol.OK && len(result.Diagnostics) > 0:
		return result, errors.New(result.Diagnostics[0].Message)
	case result.Verdict != protocol.OK:
		return result, fmt.Errorf("the verdict was %s", result.Verdict)
	case printed.String() != selfTestAnswer:
		return result, fmt.Errorf("%w, %.40q for %q", errWrongAnswer, printed.String(), selfTestAnswer)
	}
	return result, nil
}

// Check runs a small program with a known answer in a space, as any other job, and says why it did not pass.
func (s *Sandbox) Check(ctx context.Context, space protocol.Space) (protocol.Result, error) {
	return selfTest(space, func(job protocol.Job, report func(protocol.Report)) protocol.Result {
		return s.Run(ctx, DefaultLimits(), job, report)
	})
}

// testCard runs the self-test in a new runner, on a card that the queue is holding for it.
func (s *Sandbox) testCard(gpu card) error {
	runner := &Runner{box: s, limits: DefaultLimits(), space: gpu.space, life: s.life}
	child, err := s.startChild(s.specFor(runner.limits, gpu))
	if err != nil {
		return err
	}
	_, err = selfTest(gpu.space, func(job protocol.Job, report func(protocol.Report)) protocol.Result {
		result, _ := runner.supervise(s.life, child, job, report)
		return result
	})
	child.end()
	if !child.awaitExit() {
		return fmt.Errorf("it could not be killed, so %w", errBroken)
	}
	if errors.Is(err, errWrongAnswer) {
		return fmt.Errorf("%w, so %w", err, errBroken)
	}
	return err
}
