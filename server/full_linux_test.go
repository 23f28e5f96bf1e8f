package server

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"stride/runtime/protocol"
)

func TestBrowserNeverSaysSavedOnAFullDisk(t *testing.T) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=4m"); err != nil {
		t.Skip("a small disk cannot be mounted:", err)
	}
	t.Cleanup(func() { check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	s := startSite(t, func(config *Config) { config.DataDir, config.DatabaseURL = disk, "" })
	b := administratorsTab(t, s)
	b.visit(exerciseURL)
	b.write("answer", "// while there was room")
	b.see("#save-state", "Saved")

	ballast := filepath.Join(disk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, 4<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal("the disk is not full:", err)
	}
	b.offline.Store(true)
	answer := s.solution() + "// on a full disk"
	b.write("answer", answer)
	b.see("#save-state", "Not saved. The server's disk is full")
	b.click("[data-action=submit]")
	b.see(".notice", "disk is full")
	b.picture("full-disk")

	// All else goes on, and a reload still has the text.
	s.get("/readyz")
	s.run(protocol.OK, firstCellURL, "1 + 1")
	lacks(t, s.get(exerciseURL), "on a full disk", "Attempt 1")
	s.expect(http.StatusInsufficientStorage, "POST", classURL1+"/questions", fields("question", strings.Repeat("?", 100), "audience", "class"))
	b.do(chromedp.Navigate("about:blank"))
	b.visit(exerciseURL)
	b.see("#save-state", "Not saved. The server's disk is full")

	check(t, os.Remove(ballast))
	b.see("#save-state", "Saved")
	b.click("[data-action=submit]")
	b.see(".attempt", "100 / 100")
	s.stop()
	s.start()
	contains(t, s.get(exerciseURL), "// on a full disk</textarea>", "Attempt 1")
	lacks(t, s.get(exerciseURL), "Attempt 2")
}
