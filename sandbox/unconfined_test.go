//go:build linux

package sandbox

import (
	"testing"
	"time"

	"stride/runtime/protocol"
)

func TestUnconfinedRunnerInterpretsAndKeepsToItsTime(t *testing.T) {
	runner := start(t, newSandbox(t, Config{Kind: Unconfined}), Limits{Time: 5 * time.Second, Memory: 1 << 30, Output: 1 << 20})
	if got := printedBy(t, runner, act("compile", returning("x"))); got != "no compiler" {
		t.Errorf("got %q", got)
	}
	if got := printedBy(t, runner, act("grants", "")); got[:5] != "false" {
		t.Errorf("hand-written kernels: %s", got)
	}
	runner.limits.Time = 100 * time.Millisecond
	result, _ := perform(t.Context(), runner, act("deaf", ""))
	if wantEnding(t, result, protocol.TimeLimit, "after 100ms"); runner.Alive() {
		t.Error("the runner was not killed")
	}
}
