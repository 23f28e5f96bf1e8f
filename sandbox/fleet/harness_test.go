package fleet

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"stride/internal/need"
	"stride/runtime/protocol"
	engine "stride/runtime/runner"
	"stride/sandbox"
	"stride/sandbox/broker"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(engine.Serve)
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// yard is a server with no worker of its own, and the means to start some.
type yard struct {
	*Fleet
	t      *testing.T
	folder broker.Folder
	remote broker.Remote
}

func newFolder(t *testing.T) (folder broker.Folder, workers, servers string) {
	folder, workers, servers = broker.FolderIn(t.TempDir()), filepath.Join(t.TempDir(), "worker"), filepath.Join(t.TempDir(), "server")
	check(t, folder.Add("workers", broker.Worker, workers))
	check(t, folder.Add("servers", broker.Server, servers))
	return folder, workers, servers
}

func newYard(t *testing.T, expect ...protocol.Space) *yard {
	t.Parallel()
	y := &yard{t: t}
	y.folder, y.remote.Credential, _ = newFolder(t)
	y.open(Config{Listen: "127.0.0.1:0", Expect: expect})
	y.remote.URL = y.URL()
	return y
}

func (y *yard) open(config Config) {
	var err error
	y.Fleet, err = Open(y.t.Context(), config, y.folder, nil, slog.New(slog.NewTextHandler(y.t.Output(), nil)))
	check(y.t, err)
	y.t.Cleanup(y.Close)
}

// start returns a function that waits for the worker to end, and one that asks it to.
func (y *yard) start(config WorkerConfig, box Box) (wait func() error, stop func()) {
	ctx, stop := context.WithCancel(y.t.Context())
	ended := make(chan error)
	go func() { ended <- Work(ctx, config, y.remote, box, slog.New(slog.NewTextHandler(y.t.Output(), nil))) }()
	wait = sync.OnceValue(func() error { return <-ended })
	y.t.Cleanup(func() { stop(); _ = wait() })
	return wait, stop
}

func (y *yard) awaitWorkers(count int) {
	eventually(y.t, "the workers", func() bool { return len(y.Status().Workers) == count })
}

func newBox(t *testing.T) *sandbox.Sandbox {
	box, err := sandbox.New(sandbox.Config{Compiler: "none"})
	need.NoError(t, err)
	t.Cleanup(box.Close)
	return box
}

// scripted is a one-core machine with every space, whose whole jobs do as the test says.
type scripted struct {
	*sandbox.Sandbox
	name string
	run  func(context.Context, protocol.Job, func(protocol.Report)) protocol.Verdict
}

func (scripted) Offers(protocol.Space) error { return nil }
func (scripted) Load() sandbox.Load          { return sandbox.Load{Cores: 1} }

func (s scripted) Run(ctx context.Context, _ sandbox.Limits, job protocol.Job, report func(protocol.Report)) protocol.Result {
	result := protocol.Result{Verdict: protocol.OK, Notes: []string{s.name}}
	if s.run != nil {
		result.Verdict = s.run(ctx, job, report)
	}
	return result
}

// gate holds scripted jobs until it is opened.
type gate struct{ entered, open chan struct{} }

func newGate() gate { return gate{make(chan struct{}, 100), make(chan struct{})} }

func (g gate) hold(ctx context.Context, _ protocol.Job, _ func(protocol.Report)) protocol.Verdict {
	g.entered <- struct{}{}
	select {
	case <-g.open:
		return protocol.OK
	case <-ctx.Done():
		return protocol.Interrupted
	}
}

func limits() sandbox.Limits {
	return sandbox.Limits{Time: 2 * time.Minute, Memory: 1 << 30, Output: 4 << 20}
}

func cell(source string) protocol.Job {
	return protocol.Job{Kind: protocol.Cell, File: protocol.File{Name: source, Source: []byte(source)}}
}

// begin runs a job in the background.
func begin(t *testing.T, host sandbox.Host, job protocol.Job, report func(protocol.Report)) <-chan protocol.Result {
	ended := make(chan protocol.Result, 1)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	go func() { defer cancel(); ended <- host.Run(ctx, limits(), job, report) }()
	return ended
}

func expect(t *testing.T, want protocol.Verdict, got protocol.Result) protocol.Result {
	t.Helper()
	if got.Verdict != want {
		t.Fatalf("got %+v, want %s", got, want)
	}
	return got
}
