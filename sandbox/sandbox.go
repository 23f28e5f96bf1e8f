// Package sandbox runs a learner's code in a child process that can reach
// nothing, and holds it to limits.
//
// The child, a runner, is this same binary, so main and every TestMain begin
// with [ServeIfChild]. Landlock takes away its files before it is executed, and
// it puts a seccomp allow-list on itself before it reads a job. Neither needs
// root, a container or a user namespace.
//
// The supervisor, which is the calling process, trusts nothing that a runner
// says. It keeps the clock, watches memory and counts output from outside. It
// also runs the C compiler for the runner, confined in the same way, and alone
// writes the cache of compiled kernels.
package sandbox

import (
	"context"
	"fmt"

	"stride/runtime/protocol"
)

// Sandbox starts runners. It is safe for concurrent use, and one is enough for a process.
type Sandbox struct {
	config    Config
	libraries *libraries
}

// New returns a Sandbox, or says why this machine cannot isolate a process.
func New(config Config) (*Sandbox, error) {
	config = config.WithDefaults()
	if config.Kind != Process {
		return nil, fmt.Errorf("there is no %s sandbox", config.Kind)
	}
	if err := prepareIsolation(); err != nil {
		return nil, fmt.Errorf("refusing to run programs without isolation: %w", err)
	}
	compiler, err := findCompiler(config.Compiler)
	if err != nil {
		return nil, err
	}
	return &Sandbox{config: config, libraries: newLibraries(compiler, cache{config.CacheDir, cacheBytes})}, nil
}

// Prepare has a long-lived sandbox get ready, in the background, for runners with these limits in these spaces.
func (s *Sandbox) Prepare(Limits, ...protocol.Space) {}

// Close ends what the sandbox has started ahead of need.
func (s *Sandbox) Close() {}

// Run runs one job in a fresh runner, as [Runner.Run] does.
func (s *Sandbox) Run(ctx context.Context, limits Limits, job protocol.Job, report func(protocol.Report)) protocol.Result {
	runner, err := s.Start(limits, job.Space)
	if err != nil {
		return internalFailure(err)
	}
	defer runner.Close()
	return runner.Run(ctx, job, report)
}

func failure(verdict protocol.Verdict, message string) protocol.Result {
	return protocol.Result{Verdict: verdict, Diagnostics: []protocol.Diagnostic{{Message: message}}}
}

func internalFailure(err error) protocol.Result {
	return failure(protocol.Internal, err.Error())
}
