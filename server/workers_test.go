package server

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/sandbox/broker"
	"stride/sandbox/fleet"
	"stride/server/store"
)

func withoutOwnWorker(config *Config) {
	config.Sandbox, config.Workers = nil, fleet.Config{Listen: "127.0.0.1:0", Expect: []protocol.Space{protocol.CUDA}}
}

// remoteWorker has a real sandbox, and reaches its server through a relay, so that it can die without a word.
type remoteWorker struct {
	*sandbox.Sandbox
	// before sees each whole job first.
	before func(context.Context, *remoteWorker, protocol.Job)
	// gpu is a space that it offers, and runs on threads.
	gpu protocol.Space
	die context.CancelFunc
}

func (w *remoteWorker) Offers(space protocol.Space) error {
	if space == w.gpu {
		return nil
	}
	return w.Sandbox.Offers(space)
}

func (w *remoteWorker) Run(ctx context.Context, limits sandbox.Limits, job protocol.Job, report func(protocol.Report)) protocol.Result {
	if w.before != nil {
		w.before(ctx, w, job)
	}
	if job.Space == w.gpu {
		job.Space = protocol.Threads
	}
	return w.Sandbox.Run(ctx, limits, job, report)
}

func (s *site) startWorker(name string, w *remoteWorker) *remoteWorker {
	t := s.t
	var err error
	w.Sandbox, err = sandbox.New(sandbox.Config{CacheDir: sharedCache})
	need.NoError(t, err)
	relay, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	remote := broker.Remote{URL: "tls://" + relay.Addr().String(), Credential: filepath.Join(t.TempDir(), "credential")}
	check(t, broker.FolderIn(s.config.DataDir).Add(name, broker.Worker, remote.Credential))
	ctx, stop := context.WithCancel(context.Background())
	var tasks sync.WaitGroup
	var open sync.Map
	w.die = func() {
		relay.Close()
		open.Range(func(conn, _ any) bool { conn.(net.Conn).Close(); return true })
		stop()
	}
	address := strings.TrimPrefix(s.server.WorkersURL(), "tls://")
	tasks.Go(func() {
		for in, err := relay.Accept(); err == nil; in, err = relay.Accept() {
			if out, err := net.Dial("tcp", address); err == nil {
				open.Store(in, nil)
				tasks.Go(func() { _, _ = io.Copy(in, out); in.Close() })
				tasks.Go(func() { _, _ = io.Copy(out, in); out.Close() })
			}
		}
	})
	tasks.Go(func() { _ = fleet.Work(ctx, fleet.WorkerConfig{Name: name}, remote, w, s.config.Log) })
	t.Cleanup(func() { w.die(); tasks.Wait(); w.Close() })
	return w
}

func TestAnAnswerThatKillsThreeWorkersIsParkedAndABystanderIsNot(t *testing.T) {
	t.Parallel()
	s := startSite(t, withoutOwnWorker)
	killer, bystander := s.enrol(classURL1, "Killer", store.Student), s.enrol(classURL1, "Bystander", store.Student)
	var deaths atomic.Int64
	var cured atomic.Bool
	beside := make(chan struct{})
	arrive := sync.OnceFunc(func() { close(beside) })
	before := func(ctx context.Context, w *remoteWorker, job protocol.Job) {
		switch source := string(job.File.Source); {
		case strings.HasSuffix(source, "// bystander") && deaths.Load() == 0:
			arrive()
			<-ctx.Done()
		case strings.HasSuffix(source, "// lethal") && !cured.Load():
			<-beside
			w.die()
			deaths.Add(1)
		}
	}
	killer.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution() + "// lethal"})
	contains(t, bystander.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution() + "// bystander"}), "Waiting for a worker with threads")
	for n := range int64(4) {
		s.startWorker(fmt.Sprint("node", n), &remoteWorker{before: before})
		eventually(t, "a death", func() bool { return n == 3 || deaths.Load() > n })
	}
	contains(t, killer.awaitMarks(exerciseURL), "Not marked yet", "costs nothing")
	bystander.awaitMarks(exerciseURL)
	s.expectMark(bystander, "100")
	check(t, s.server.store.Retry(t.Context(), 0)) // as at a restart, which must not set it loose again
	page := s.get(classURL1 + "/workers")
	contains(t, page, "node3", "Killer", "three workers died")
	if lacks(t, page, "Bystander"); deaths.Load() != 3 {
		t.Errorf("%d workers died", deaths.Load())
	}
	cured.Store(true)
	s.post(classURL1 + "/retry")
	eventually(t, "the mark", func() bool { return s.markOf(killer) == "100" })
}

func TestAnAnswerWaitsVisiblyForAGPUAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s := startSite(t, withOwnYax(t), withoutOwnWorker)
	hidden, err := os.ReadFile("../exercises/yax/hidden.toml")
	check(t, err)
	s.reviseYax("hidden.toml", string(hidden)+"spaces = [\"cuda\"]\n")
	s.startWorker("plain", &remoteWorker{})
	student := s.enrol(classURL1, "student", store.Student)
	student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution()})
	student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution(), "check": true})
	eventually(t, "the check, which needs no GPU", func() bool { return strings.Contains(student.get(exerciseURL+"/attempts"), "90 / 90") })
	contains(t, student.get(exerciseURL), "Waiting for a worker with cuda")
	contains(t, s.get(classURL1+"/workers"), "no worker has cuda")

	s.startWorker("gpu", &remoteWorker{gpu: protocol.CUDA})
	student.awaitMarks(exerciseURL)
	s.expectMark(student, "100")
}

func TestAnAnswerThatLostAWorkerIsStillMarkedOnBothVendors(t *testing.T) {
	t.Parallel()
	s := startSite(t, withOwnYax(t), withoutOwnWorker)
	hidden, err := os.ReadFile("../exercises/yax/hidden.toml")
	check(t, err)
	s.reviseYax("hidden.toml", string(hidden)+"spaces = [\"cuda\", \"hip\"]\n")
	student := s.enrol(classURL1, "student", store.Student)
	student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution()})
	_, err = s.server.store.Claim(t.Context(), 0, nil, func(*store.Job) {}) // as by a server that then died
	check(t, err)
	s.startWorker("nvidia", &remoteWorker{gpu: protocol.CUDA})
	s.startWorker("amd", &remoteWorker{gpu: protocol.HIP})
	student.awaitMarks(exerciseURL)
	s.expectMark(student, "100")
}

func TestANotebookWhoseWorkerDiesSaysSoAndStartsAfresh(t *testing.T) {
	t.Parallel()
	s := startSite(t, withoutOwnWorker)
	first := s.startWorker("first", &remoteWorker{})
	looping := s.startRun(secondCellURL, object{"source": endlessLoop, "earlier": object{"go-basics": "x := 41"}}).untilOutput()
	first.die()
	contains(t, looping.finish(protocol.Internal).html, "first, was lost", "has been restarted")

	s.startWorker("second", &remoteWorker{})
	contains(t, s.startRun(secondCellURL, object{"source": "println(x + 1)", "earlier": object{"go-basics": "x := 41"}}).finish(protocol.OK).text, "42")
	need.Program(t, "cc")
	const sweep = "//stride:sweep --size n=8 --repeats 2..2\nimport \"stride/runtime/par\"\npar.For(\"idle\", par.IntParam(\"n\", 8), func(int) {})"
	contains(t, s.startRun(firstCellURL, object{"source": sweep}).finish(protocol.OK).html, "host_name", ">second<")
}

func TestOnlyAnswersThatCameBeforeASeedWasUsedShareIt(t *testing.T) {
	t.Parallel()
	s := startSite(t, withoutOwnWorker)
	var class []*client
	for i := range 5 {
		class = append(class, s.enrol(classURL1, fmt.Sprint("student ", i), store.Student))
		class[i].expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": s.solution()})
	}
	var seeds sync.Map
	var solutionRuns atomic.Int64
	s.startWorker("node", &remoteWorker{before: func(_ context.Context, _ *remoteWorker, job protocol.Job) {
		if seeds.Store(job.Seed, nil); job.File.Name != "yax.go" {
			solutionRuns.Add(1)
		}
	}})
	countSeeds := func() (n int) {
		seeds.Range(func(_, _ any) bool { n++; return true })
		return n
	}
	for _, student := range class {
		student.awaitMarks(exerciseURL)
		s.expectMark(student, "100")
	}
	forFive := solutionRuns.Load()
	if countSeeds() != 1 {
		t.Errorf("a backlog had %d seeds", countSeeds())
	}
	if class[0].submit(exerciseURL, s.solution()); countSeeds() != 2 || solutionRuns.Load() != 2*forFive {
		t.Errorf("%d seeds; the solution ran %d times for five answers, and %d in all", countSeeds(), forFive, solutionRuns.Load())
	}
}

func TestAMarkingThatIsDeliveredAgainKeepsItsVersionAndSeed(t *testing.T) {
	t.Parallel()
	s := startSite(t, withOwnYax(t), withoutOwnWorker)
	student, answer := s.enrol(classURL1, "student", store.Student), s.solution()
	seeds := make(chan uint64, 100)
	first := s.startWorker("first", &remoteWorker{before: func(ctx context.Context, _ *remoteWorker, job protocol.Job) {
		seeds <- job.Seed
		<-ctx.Done()
	}})
	student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": answer})
	seed := <-seeds
	s.reviseYax("solution.go", strings.Replace(answer, "*update += ", "*update += 2 * ", 1))
	first.die()
	s.startWorker("second", &remoteWorker{before: func(_ context.Context, _ *remoteWorker, job protocol.Job) {
		if job.Seed != seed {
			t.Errorf("the seed was %d, and is %d", seed, job.Seed)
		}
	}})
	student.awaitMarks(exerciseURL)
	s.expectMark(student, "100")
}

func TestASpeedCheckKeepsToOneWorker(t *testing.T) {
	t.Parallel()
	need.Program(t, "cc")
	s := startSite(t, withoutOwnWorker, func(config *Config) {
		config.CourseDir = t.TempDir()
		check(t, os.CopyFS(config.CourseDir, os.DirFS(testCourse)))
		check(t, os.CopyFS(filepath.Join(config.CourseDir, "exercises/triad"), os.DirFS("../grader/testdata/triad")))
	})
	const address, oneHeat = classURL1 + "/exercises/triad", 6
	timed := make(chan *remoteWorker, 1000)
	for _, name := range []string{"a", "b"} {
		s.startWorker(name, &remoteWorker{before: func(_ context.Context, w *remoteWorker, job protocol.Job) {
			if job.Timed {
				timed <- w
			}
		}})
	}
	eventually(t, "both workers", func() bool { return len(s.server.fleet.Status().Workers) == 2 })
	s.expect(http.StatusOK, "POST", address+"/attempts", object{"source": string(s.sheet(address).Exercise.Solution.Source)})
	// Whether there is a mark depends on how quiet the machine is.
	eventually(t, "a heat", func() bool { return len(timed) >= oneHeat })
	for first, run := <-timed, 1; run < oneHeat; run++ {
		if <-timed != first {
			t.Errorf("run %d was on the other worker", run)
		}
	}
}
