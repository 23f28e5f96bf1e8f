//go:build linux

package sandbox

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"stride/runtime/protocol"
)

func TestSupervisorKeepsItsRights(t *testing.T) {
	secret := writeFile(t, filepath.Join(t.TempDir(), "secret"), "42")
	box := newSandbox(t, Config{Compiler: "none"})
	var work sync.WaitGroup
	for range 8 {
		work.Go(func() {
			for range 5 {
				result := box.Run(t.Context(), DefaultLimits(), act("count", ""), nil)
				if _, err := os.ReadFile(secret); err != nil || result.Verdict != protocol.OK {
					t.Errorf("after the run %+v, reading a file gave %v", result, err)
				}
			}
		})
	}
	work.Wait()
}
