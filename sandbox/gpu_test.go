//go:build linux

package sandbox

import (
	"os"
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
	cards := box.newQueue([]card{{space: space, id: "3", files: [2]string{os.DevNull, "/dev/zero"}}}, nil, box.testCard)
	box.queues[space] = func() *queue { return cards }
	runner, err := box.Start(DefaultLimits(), space)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	return runner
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
		for _, kind := range []Kind{Process, Namespaces} {
			box := newSandbox(t, Config{Kind: kind})
			scratch := t.TempDir()
			t.Setenv("TMPDIR", scratch)
			if inside, err := box.CheckGPUCompiler(t.Context(), space); inside != outside.String() {
				t.Errorf("%s: got %q and %v", kind, inside, err)
			}
			if left, _ := os.ReadDir(scratch); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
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
