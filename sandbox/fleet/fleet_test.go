package fleet

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"stride/runtime/protocol"
	"stride/sandbox"
)

func TestARunnerKeepsItsCellsThroughAnInterrupt(t *testing.T) {
	y := newYard(t)
	y.start(WorkerConfig{}, newBox(t))
	runner, err := y.Open(limits(), protocol.Threads)
	check(t, err)
	expect(t, protocol.OK, runner.Run(t.Context(), cell("import \"fmt\"\nx := 41"), nil))
	ctx, interrupt := context.WithCancel(t.Context())
	expect(t, protocol.Interrupted, runner.Run(ctx, cell("fmt.Println()\nfor {}"), func(report protocol.Report) {
		if report.Output != nil {
			interrupt()
		}
	}))
	interrupt()
	var printed []byte
	expect(t, protocol.OK, runner.Run(t.Context(), cell("fmt.Print(x + 1)"), func(report protocol.Report) {
		if report.Output != nil {
			printed = append(printed, report.Output.Data...)
		}
	}))
	if string(printed) != "42" || !runner.Alive() {
		t.Errorf("it printed %q", printed)
	}
	eventually(t, "the runner to be counted", func() bool { return y.Status().Workers[0].Runners == 1 })
	runner.Close()
	eventually(t, "the runner to end", func() bool { return y.Status().Workers[0].Runners == 0 })
}

func TestMessagesPastThePayloadArriveWhole(t *testing.T) {
	y := newYard(t)
	y.start(WorkerConfig{}, scripted{Sandbox: newBox(t), run: func(_ context.Context, job protocol.Job, report func(protocol.Report)) protocol.Verdict {
		report(protocol.Report{Output: &protocol.Output{Data: job.File.Source}})
		return protocol.OK
	}})
	for _, size := range []int{1, chunkBytes, window, 5 << 20} {
		sent, got := make([]byte, size), []byte(nil)
		_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
		expect(t, protocol.OK, <-begin(t, y, protocol.Job{File: protocol.File{Source: sent}}, func(report protocol.Report) {
			if report.Output != nil {
				got = report.Output.Data
			}
		}))
		if !bytes.Equal(got, sent) {
			t.Errorf("%d bytes came back changed", size)
		}
	}
}

func TestASlowReaderHoldsUpOnlyItsOwnJob(t *testing.T) {
	y := newYard(t)
	const pieces, size = 2000, 4 << 10
	var sent atomic.Int64
	y.start(WorkerConfig{}, scripted{Sandbox: newBox(t), run: func(_ context.Context, job protocol.Job, report func(protocol.Report)) protocol.Verdict {
		for ; job.File.Name == "flood" && sent.Load() < pieces; sent.Add(1) {
			report(protocol.Report{Output: &protocol.Output{Data: make([]byte, size)}})
		}
		return protocol.OK
	}})
	reading, received := make(chan struct{}), 0
	flood := begin(t, y, cell("flood"), func(report protocol.Report) {
		if report.Output != nil {
			<-reading
			received++
		}
	})
	eventually(t, "the window to fill", func() bool { return sent.Load()*size > window/2 })
	expect(t, protocol.OK, <-begin(t, y, cell("other"), nil))
	if ahead := sent.Load() * size; ahead > window {
		t.Errorf("the worker got %d bytes ahead", ahead)
	}
	close(reading)
	if expect(t, protocol.OK, <-flood); received != pieces {
		t.Errorf("%d pieces arrived", received)
	}
}

func TestAMissingFrameEndsTheJobAndBlamesNoWorker(t *testing.T) {
	y, g := newYard(t), newGate()
	y.start(WorkerConfig{}, scripted{Sandbox: newBox(t), run: g.hold})
	y.awaitWorkers(1)
	client := y.For("student")
	ended := begin(t, client, cell(""), nil)
	<-g.entered
	y.endpoint.each(func(l *link) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.sent++ // as if one had been sent, and no other follows
	})
	if expect(t, protocol.Internal, <-ended); client.Loss() == nil || client.Loss().Silent {
		t.Errorf("the loss is %+v", client.Loss())
	}
}

func TestAJobWaitsVisiblyForAWorkerWithItsSpace(t *testing.T) {
	y := newYard(t, protocol.CUDA)
	y.start(WorkerConfig{Spaces: []protocol.Space{protocol.Threads}}, scripted{Sandbox: newBox(t), name: "plain"})
	if result := <-begin(t, y, protocol.Job{Space: protocol.HIP}, nil); result.Verdict != protocol.Unavailable {
		t.Errorf("a space that nobody expects gave %+v", result)
	}
	places := make(chan protocol.Waiting, 100)
	waiting := begin(t, y, protocol.Job{Space: protocol.CUDA}, func(report protocol.Report) { places <- *report.Waiting })
	if place := <-places; place.String() != "Waiting for a worker with cuda to join: number 1 in the queue" {
		t.Error(place)
	}
	expect(t, protocol.OK, <-begin(t, y, cell(""), nil))
	// A repeated request keeps its place, and is not stored twice.
	time.Sleep(3 * beatEvery)
	stream, err := y.queue.stream.Stream(t.Context(), "STRIDE")
	if check(t, err); stream.CachedInfo().State.Msgs != 1 {
		t.Errorf("the stream holds %+v", stream.CachedInfo().State)
	}
	y.start(WorkerConfig{Spaces: []protocol.Space{protocol.CUDA}}, scripted{Sandbox: newBox(t), name: "gpu"})
	if result := expect(t, protocol.OK, <-waiting); result.Notes[0] != "gpu" {
		t.Error(result)
	}
}

func TestWorkersPullOnlyWhatTheyHaveRoomFor(t *testing.T) {
	y, gates := newYard(t), []gate{newGate(), newGate()}
	for _, g := range gates {
		y.start(WorkerConfig{}, scripted{Sandbox: newBox(t), run: g.hold})
	}
	y.awaitWorkers(2)
	// Each hears of the other at its next beat, which is before it has sent two more.
	for range 2 {
		since := time.Now()
		eventually(t, "a beat", func() bool {
			y.roster.mu.Lock()
			defer y.roster.mu.Unlock()
			heard := true
			for _, m := range y.roster.members {
				heard = heard && m.heard.After(since)
			}
			return heard
		})
	}
	const jobs, each = 30, 1 + waitingPerCore
	var ended []<-chan protocol.Result
	for range jobs {
		ended = append(ended, begin(t, y, cell(""), nil))
	}
	eventually(t, "both to fill", func() bool { return len(gates[0].entered) >= each && len(gates[1].entered) >= each })
	time.Sleep(5 * glance)
	if waiting := y.Status().Queues[0].Waiting; waiting != jobs-2*each {
		t.Errorf("%d are waiting", waiting)
	}
	close(gates[0].open)
	eventually(t, "the free one to take the rest", func() bool { return len(gates[0].entered) == jobs-each })
	close(gates[1].open)
	for _, result := range ended {
		expect(t, protocol.OK, <-result)
	}
}

// elsewhere is a machine unlike this one.
type elsewhere struct{ scripted }

func (e elsewhere) Machine() sandbox.Machine {
	machine := sandbox.Machine{
		Name: e.name, Getenv: func(name string) string { return name + " of " + e.name },
		Compiler: func() (string, []string) { return "cc of " + e.name, nil },
	}
	machine.Cores, machine.Files = 96, fstest.MapFS{
		"proc/cpuinfo": {Data: []byte("model name: " + e.name)}, "sys/devices/system/cpu/cpu0/cache/index0/size": {}, "etc/secret": {Data: []byte("x")},
	}
	return machine
}

func TestASiteKeepsToOneWorkerAndDescribesIt(t *testing.T) {
	y := newYard(t)
	for _, name := range []string{"a", "b"} {
		y.start(WorkerConfig{}, elsewhere{scripted{Sandbox: newBox(t), name: name}})
	}
	y.awaitWorkers(2)
	site, err := y.Reserve(t.Context(), sandbox.Need{Spaces: []protocol.Space{protocol.Serial, protocol.Threads}}, nil)
	check(t, err)
	defer site.Release()
	m := site.Machine()
	for range 10 {
		if result := <-begin(t, site, cell(""), nil); result.Notes[0] != m.Name {
			t.Errorf("a job of %s ran on %v", m.Name, result.Notes)
		}
	}
	compiler, _ := m.Compiler()
	caches, _ := fs.Glob(m.Files, "sys/devices/system/cpu/cpu0/cache/index*")
	got := fmt.Sprintln(m.Cores, m.Field("proc/cpuinfo", "model name"), compiler, m.Getenv("OMP_PLACES"), len(caches), m.Read("etc/secret") == "")
	if want := strings.ReplaceAll("96 @ cc of @ OMP_PLACES of @ 1 true\n", "@", m.Name); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASiteThatIsAloneKeepsOtherExamsOut(t *testing.T) {
	y := newYard(t)
	y.start(WorkerConfig{}, scripted{Sandbox: newBox(t)})
	site, err := y.Reserve(t.Context(), sandbox.Need{Alone: true}, nil)
	check(t, err)
	exam := protocol.Job{Kind: protocol.Exam}
	other := begin(t, y, exam, nil)
	eventually(t, "the other exam to arrive", func() bool { return y.Status().Workers[0].Jobs == 1 })
	expect(t, protocol.OK, <-begin(t, site, exam, nil))
	if expect(t, protocol.OK, <-begin(t, y, cell(""), nil)); len(other) > 0 {
		t.Error("the other exam ran")
	}
	site.Release()
	expect(t, protocol.OK, <-other)
}
