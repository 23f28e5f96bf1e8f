//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stride/internal/need"
	"stride/runtime/backend/gpu"
	"stride/runtime/protocol"
)

func onEachGPU(t *testing.T, test func(t *testing.T, space protocol.Space)) {
	for _, space := range []protocol.Space{protocol.CUDA, protocol.HIP} {
		t.Run(string(space), func(t *testing.T) { test(t, space) })
	}
}

// startOnCard starts a fake runner with the rights of one that has a card.
func startOnCard(t *testing.T, config Config, space protocol.Space) *Runner {
	box := newSandbox(t, config)
	cards := box.newQueue([]card{{space: space, id: "3"}}, nil, box.testCard)
	box.queues[space] = func() *queue { return cards }
	runner, err := box.Start(DefaultLimits(), space)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	return runner
}

func TestGPURunnerReachesOnlyWhatItsDriverNeeds(t *testing.T) {
	onEachGPU(t, func(t *testing.T, space protocol.Space) {
		// A folder that the user names for its libraries may hold other things.
		libraries := t.TempDir()
		t.Setenv("LD_LIBRARY_PATH", libraries)
		library, private := writeFile(t, filepath.Join(libraries, "libx.so.1"), ""), writeFile(t, filepath.Join(libraries, "marks.csv"), "")
		stray := strayPipe(t)
		sibling := startOnCard(t, Config{}, space)
		variable := map[protocol.Space]string{protocol.CUDA: "CUDA_VISIBLE_DEVICES", protocol.HIP: "ROCR_VISIBLE_DEVICES"}[space]
		if got := printedBy(t, sibling, act("getenv", variable)); got != "3" {
			t.Errorf("%s is %q", variable, got)
		}

		runner := startOnCard(t, Config{}, space)
		testReachesNothing(t, func() *Runner { return startOnCard(t, Config{}, space) }, "stat", "share")
		allowed := map[string]bool{
			"read " + library: true, "read /proc/self/maps": true, "read /sys/devices/system/cpu/online": true,
			"read " + private: false, "write " + library: false, "read /etc/passwd": false, "read /proc": false,
			"read /proc/self/root" + private: false, "write /proc/sys/vm/swappiness": false,
			fmt.Sprintf("read /proc/%d/fd/%d", os.Getpid(), stray):   false,
			fmt.Sprintf("read /proc/%d/status", hostPID(t, sibling)): false,
		}
		if space == protocol.HIP {
			scratch := func(r *Runner) string { return printedBy(t, r, act("getenv", "TMPDIR")) }
			allowed["create "+scratch(runner)+"/new"], allowed["create "+scratch(sibling)+"/new"] = true, false
		}
		for attempt, want := range allowed {
			if got := printedBy(t, runner, act("try", attempt)); (got == "<nil>") != want {
				t.Errorf("%s: %s", attempt, got)
			}
		}
	})
}

func TestGPURunnerLoadsHostCode(t *testing.T) {
	need.Program(t, "cc")
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		if got := printedBy(t, startOnCard(t, Config{Kind: kind}, protocol.CUDA), act("compile", returning("pow(x, 3.5 * x)"))); got != "128" {
			t.Errorf("got %q", got)
		}
	})
}

func TestGPUCompilerWorksInARunner(t *testing.T) {
	onEachGPU(t, func(t *testing.T, space protocol.Space) {
		outside, err := gpu.OpenCompiler(space)
		need.NoError(t, err)
		box := newSandbox(t, Config{})
		scratch := t.TempDir()
		t.Setenv("TMPDIR", scratch)
		if inside, err := box.CheckGPUCompiler(t.Context(), space); inside != outside.String() {
			t.Errorf("got %q and %v", inside, err)
		}
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func TestImageWithoutAGPUCompilerSaysSo(t *testing.T) {
	onEachGPU(t, func(t *testing.T, space protocol.Space) {
		_, err := newSandbox(t, Config{Kind: Container}).CheckGPUCompiler(t.Context(), space)
		if err == nil || !strings.Contains(err.Error(), "cannot load") {
			t.Errorf("got %v", err)
		}
	})
}
