//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"stride/runtime/protocol"
)

func TestGPURunnerReachesOnlyWhatItsDriverNeeds(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		onEachGPU(t, func(t *testing.T, space protocol.Space) {
			start := func() *Runner { return startOnCard(t, Config{Kind: kind}, space) }
			// A folder that the user names for its libraries may hold other things.
			libraries := t.TempDir()
			t.Setenv("LD_LIBRARY_PATH", libraries)
			library, private := writeFile(t, filepath.Join(libraries, "libx.so.1"), ""), writeFile(t, filepath.Join(libraries, "marks.csv"), "")
			stray := strayPipe(t)
			sibling := start()
			printedBy(t, sibling, act("count", ""))
			allowed := map[string]bool{
				"read " + library: kind != Container, "read /proc/self/maps": true, "read /sys/devices/system/cpu/online": true,
				"read " + private: false, "write " + library: false, "read /etc/passwd": false, "read /proc": false,
				"read /proc/self/root" + private: false, "write /proc/sys/vm/swappiness": false,
				fmt.Sprintf("read /proc/%d/fd/%d", os.Getpid(), stray):   false,
				fmt.Sprintf("read /proc/%d/status", hostPID(t, sibling)): false,
			}

			runner := start()
			testReachesNothing(t, start, "stat", "share")
			if space == protocol.HIP {
				scratch := func(r *Runner) string { return printedBy(t, r, act("getenv", "TMPDIR")) }
				allowed["create "+scratch(runner)+"/new"], allowed["create "+scratch(sibling)+"/new"] = true, false
			}
			for attempt, want := range allowed {
				if got := printedBy(t, runner, act("try", attempt)); (got == "<nil>") != want {
					t.Errorf("%s: %s", attempt, got)
				}
			}
			// A container has no other card to pick.
			variable := map[protocol.Space]string{protocol.CUDA: "CUDA_VISIBLE_DEVICES", protocol.HIP: "ROCR_VISIBLE_DEVICES"}[space]
			if got := printedBy(t, runner, act("getenv", variable)); got != "3" && kind != Container {
				t.Errorf("%s is %q", variable, got)
			}
		})
	})
}
