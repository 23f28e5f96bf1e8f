package server

import (
	"net/http"
	"testing"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/server/store"
)

func TestBrowserShowsItsPlaceOnAFullMachine(t *testing.T) {
	const cell = "go-basics"
	s := startSite(t, func(config *Config) {
		box, err := sandbox.New(sandbox.Config{CacheDir: sharedCache, TotalMemory: 400 << 20}) // room for one run
		need.NoError(t, err)
		config.Sandbox = box
	})
	other := s.enrol(classURL1, "Another Student", store.Student)
	endless := other.startRun(firstCellURL, object{"source": "import (\"fmt\"; \"time\")\nfmt.Println()\ntime.Sleep(time.Hour)"}).untilOutput()

	b := administratorsTab(t, s)
	b.visit(lessonURL)
	b.write(cell, "6 * 7")
	b.press(cell, "run")
	b.see(in(cell, ".notice"), "Waiting for a turn on the machine: number")
	b.auditAt("waiting", in(cell, ""))
	other.expect(http.StatusNoContent, "POST", lessonURL+"/stop", nil)
	endless.finish(protocol.Interrupted)
	b.see(in(cell, ".value"), "42")
}
