//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"
	"golang.org/x/sys/unix"

	"stride/internal/need"
	"stride/runtime/protocol"
)

func TestProtectionsHold(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		protections, err := newSandbox(t, Config{Kind: kind}).Probe(t.Context())
		if want := map[Kind]int{Process: 5, Namespaces: 5, Container: 12}[kind]; err != nil || len(protections) != want {
			t.Fatalf("got %v and %+v", err, protections)
		}
		for _, protection := range protections {
			if !protection.Holds {
				t.Errorf("%+v", protection)
			}
		}
	})
}

func TestTrialsFailOutsideTheSandbox(t *testing.T) {
	for _, protection := range runnerTrials() {
		if protection.Holds {
			t.Errorf("%+v", protection)
		}
	}
}

func TestTrialsNoticeThatLandlockIsMissing(t *testing.T) {
	found := make(chan []Protection)
	go onDisposableThread(func() {
		must(restrictCalls(runnerCalls(), 0))
		found <- runnerTrials()
	})
	for _, protection := range <-found {
		if protection.Holds == strings.Contains(protection.Remedy, "Landlock") {
			t.Errorf("under seccomp alone: %+v", protection)
		}
	}
}

func TestRunnerIsConfinedInsideItsContainer(t *testing.T) {
	runner := startFake(t, Container, DefaultLimits())
	for _, attempt := range []string{"read " + imageSecret, "read /proc/1/cmdline", "read /proc/1/fd/0", "write /proc/1/fd/2", "signal 1", "trace 1", "create /dev/shm/new"} {
		if printedBy(t, runner, act("try", attempt)) == "<nil>" {
			t.Errorf("the runner managed to %s", attempt)
		}
	}
	if got := printedBy(t, runner, act("try", "read /proc/cpuinfo")); got != "<nil>" {
		t.Errorf("reading an allowed file: %s", got)
	}
}

func TestContainerKeepsToItsCores(t *testing.T) {
	box := newSandbox(t, Config{Kind: Container, ContainerCores: 1})
	cores := printedBy(t, start(t, box, DefaultLimits()), act("getenv", "GOMAXPROCS"))
	if quota := onlyContainer(t, box).HostConfig.NanoCPUs; cores != "1" || quota != 1e9 {
		t.Errorf("GOMAXPROCS is %s, and the quota %d", cores, quota)
	}
}

func TestContainerCatchesMemoryThatNoGaugeSees(t *testing.T) {
	runner := startFake(t, Container, Limits{Time: time.Minute, Memory: 16 << 20, Output: 1 << 20})
	result, _ := perform(t.Context(), runner, act("hoard unseen", ""))
	wantEnding(t, result, protocol.MemoryLimit, "more than 16 MiB")
}

func TestContainersStartAheadAndServeOnce(t *testing.T) {
	box := newSandbox(t, Config{Kind: Container, LongLived: true})
	running := func() (ids []string) {
		for _, c := range containersOf(t, box) {
			if c.State == container.StateRunning {
				ids = append(ids, c.ID)
			}
		}
		return ids
	}
	box.Prepare(DefaultLimits(), protocol.Threads)
	eventually(t, "the spares run", func() bool { return len(running()) == spareContainers })
	ahead := running()

	for range spareContainers {
		runner := start(t, box, DefaultLimits())
		if got := printedBy(t, runner, act("count", "")); got != "1" {
			t.Errorf("a new runner has run %s jobs", got)
		}
		runner.Close()
	}
	eventually(t, "the spares are used up and replaced", func() bool {
		now := running()
		return len(now) == spareContainers && !slices.ContainsFunc(now, func(id string) bool { return slices.Contains(ahead, id) })
	})

	for _, id := range running() {
		box.engine.remove(id)
	}
	eventually(t, "a runner starts in place of the dead spares", func() bool {
		return box.Run(t.Context(), DefaultLimits(), act("count", ""), nil).Verdict == protocol.OK
	})
	box.Close()
	if left := containersOf(t, box); len(left) > 0 {
		t.Errorf("Close left %d containers", len(left))
	}
}

func TestSweepRemovesOnlyOrphans(t *testing.T) {
	other := startFake(t, Container, DefaultLimits())
	box := newSandbox(t, Config{Kind: Container})
	create := func(labelled bool) string {
		config, host, err := box.engine.blueprint(box.specFor(DefaultLimits(), card{}))
		must(err)
		if !labelled {
			config.Labels = nil
		}
		created, err := box.engine.client.ContainerCreate(t.Context(), config, host, nil, nil, "")
		must(err)
		t.Cleanup(func() { box.engine.remove(created.ID) })
		return created.ID
	}
	exists := func(id string) bool {
		return slices.ContainsFunc(containersOf(t, box), func(c container.Summary) bool { return c.ID == id })
	}
	orphan, strangers := create(true), create(false)
	if box.engine.sweep(time.Hour); !exists(orphan) {
		t.Error("a container that may be about to start was removed")
	}
	if box.engine.sweep(0); exists(orphan) || !exists(strangers) {
		t.Errorf("the orphan exists: %v; the stranger's container exists: %v", exists(orphan), exists(strangers))
	}
	printedBy(t, other, act("count", ""))
}

func TestLostContainerIsStridesFailure(t *testing.T) {
	runner := startFake(t, Container, DefaultLimits())
	result := runner.Run(t.Context(), act("wait", ""), func(protocol.Report) { runner.box.engine.remove(onlyContainer(t, runner.box).ID) })
	wantEnding(t, result, protocol.Internal, "its container ended")
}

func TestUnusableImagesAreExplained(t *testing.T) {
	box := newSandbox(t, Config{Kind: Container, Images: Images{CPU: "stride-no-such-image"}})
	const advice = "docker build --target cpu-worker --tag stride-no-such-image ."
	wantEnding(t, box.Run(t.Context(), DefaultLimits(), act("count", ""), nil), protocol.Unavailable, advice)
	if err := box.Offers(protocol.Threads); err == nil || !strings.Contains(err.Error(), advice) {
		t.Errorf("Offers gave %v", err)
	}

	name := testImage(t) + "-no-libc"
	importImage(box.engine.client, name, map[string]string{imageBinary: need.Program(t, "true")})
	defer func() { _, _ = box.engine.client.ImageRemove(t.Context(), name, image.RemoveOptions{Force: true}) }()
	box = newSandbox(t, Config{Kind: Container, Images: Images{CPU: name}})
	wantEnding(t, box.Run(t.Context(), DefaultLimits(), act("count", ""), nil), protocol.Unavailable, "cannot start a runner")
	if left := containersOf(t, box); len(left) > 0 {
		t.Errorf("%d containers were left", len(left))
	}
}

func TestMissingEngineIsExplained(t *testing.T) {
	_, err := New(Config{Kind: Container, Engine: "unix://" + filepath.Join(t.TempDir(), "none")})
	if err == nil || !strings.Contains(err.Error(), "needs a Docker engine") {
		t.Errorf("got %v", err)
	}
}

// The test engine's NVIDIA hook is a stand-in, so this shows what the real one would be asked for.
func TestContainerAsksForItsNVIDIACardAlone(t *testing.T) {
	box := newSandbox(t, Config{Kind: Container})
	child, err := box.startChild(box.specFor(DefaultLimits(), card{space: protocol.CUDA, id: "GPU-b"}))
	if err != nil {
		t.Fatal(err)
	}
	defer child.close()
	details := onlyContainer(t, box)
	requests := details.HostConfig.DeviceRequests
	if len(requests) != 1 || !slices.Equal(requests[0].DeviceIDs, []string{"GPU-b"}) || !slices.Contains(details.Config.Env, "NVIDIA_VISIBLE_DEVICES=GPU-b") {
		t.Errorf("got %+v and %v", requests, details.Config.Env)
	}
}

func TestContainerGetsItsAMDCardAlone(t *testing.T) {
	box := newSandbox(t, Config{Kind: Container})
	// Files that are /dev/null by another name stand in for the driver's.
	const group = 4321
	gpu := card{space: protocol.HIP, files: [2]string{filepath.Join(t.TempDir(), "kfd"), filepath.Join(t.TempDir(), "renderD129")}}
	for _, file := range gpu.files {
		need.NoError(t, unix.Mknod(file, unix.S_IFCHR|0o660, int(unix.Mkdev(1, 3))))
		must(unix.Chown(file, 0, group))
	}
	child, err := box.startChild(box.specFor(DefaultLimits(), gpu))
	if err != nil {
		t.Fatal(err)
	}
	defer child.close()
	details := onlyContainer(t, box)
	if devices := details.HostConfig.Devices; len(devices) != 2 || devices[0].PathInContainer != gpu.files[0] || devices[1].PathInContainer != gpu.files[1] {
		t.Errorf("got %+v", devices)
	}
	status := machine{root: os.DirFS("/")}.fields(fmt.Sprintf("proc/%d/status", details.State.Pid), ":")
	if !slices.Contains(strings.Fields(status["Groups"]), fmt.Sprint(group)) {
		t.Errorf("the container's groups are %s", status["Groups"])
	}
}
