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
	"os"
	"path/filepath"

	"stride/runtime/protocol"
)

// Config says how kernels are compiled. The zero Config suits most callers.
type Config struct {
	// Compiler is the C compiler's command, or "none" to interpret everything.
	// If empty it is $STRIDE_CC, else $CC, else cc, gcc or clang on the PATH.
	Compiler string
	// CacheDir holds compiled kernels. If empty it is under os.UserCacheDir.
	CacheDir string
}

// Sandbox starts runners. It is safe for concurrent use, and one is enough for a process.
type Sandbox struct {
	libraries *libraries
}

// New returns a Sandbox, or says why this machine cannot isolate a process.
func New(config Config) (*Sandbox, error) {
	if err := prepareIsolation(); err != nil {
		return nil, fmt.Errorf("refusing to run programs without isolation: %w", err)
	}
	compiler, err := findCompiler(config.Compiler)
	if err != nil {
		return nil, err
	}
	if config.CacheDir == "" {
		// A user without a home goes without a cache.
		if root, err := os.UserCacheDir(); err == nil {
			config.CacheDir = filepath.Join(root, "stride", "kernels")
		}
	}
	return &Sandbox{libraries: newLibraries(compiler, cache{config.CacheDir, cacheBytes})}, nil
}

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
