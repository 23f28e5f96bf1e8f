//go:build linux

package sandbox

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/internal/need"
)

func TestSourceCannotIncludeAFile(t *testing.T) {
	need.Program(t, "gcc")
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		libraries := t.TempDir()
		t.Setenv("LD_LIBRARY_PATH", libraries)
		runner := start(t, newSandbox(t, Config{Kind: kind, Compiler: "gcc"}), DefaultLimits())
		for dir, allowed := range map[string]bool{libraries: true, t.TempDir(): false} {
			file := writeFile(t, filepath.Join(dir, "file"), returning("42"))
			for _, source := range []string{fmt.Sprintf("#include %q", file), returning("42") + fmt.Sprintf(`__asm__(".incbin \"%s\"");`, file)} {
				if got := printedBy(t, runner, act("compile", source)); (got == "42") != allowed {
					t.Errorf("%s: %s", source, got)
				}
			}
		}
	})
}

func TestCompilerReachesNothing(t *testing.T) {
	need.Program(t, "bash")
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		dir, libraries := t.TempDir(), t.TempDir()
		t.Setenv("STRIDE_TEST_SECRET", "1")
		t.Setenv("LD_LIBRARY_PATH", libraries)
		secret, library := writeFile(t, filepath.Join(dir, "secret"), "42"), writeFile(t, filepath.Join(libraries, "libx.so"), "42")
		server, pid := strings.Replace(listen(t, "tcp", "127.0.0.1:0"), ":", "/", 1), bystander(t)
		box := scripted(t, kind, `eval "$(cat)" && echo done > `+libraryName)
		cached := writeFile(t, filepath.Join(box.config.CacheDir, "entry"), "42")
		for attempt, allowed := range map[string]bool{
			"echo > source.c":                             true,
			"cat " + library:                              true,
			"cat /bin/sh > sh":                            true,
			"bash -c ': > /dev/null'":                     true,
			"echo > " + library:                           false,
			"echo > " + libraries + "/new":                false,
			"cat " + secret:                               false,
			"cat " + cached:                               false,
			"echo > " + cached:                            false,
			"echo > " + filepath.Join(dir, "new"):         false,
			"chmod 777 " + secret:                         false,
			"cp /bin/sh own && ./own -c :":                false,
			"bash -c ': > /dev/tcp/" + server + "'":       false,
			"kill -0 " + pid:                              false,
			"cat /proc/" + pid + "/cmdline":               false,
			`test -n "$STRIDE_TEST_SECRET"`:               false,
			fmt.Sprintf("bash -c ': <&%d'", strayPipe(t)): false,
			"truncate --size 17M large":                   false,
			`test "$(ulimit -v)" = unlimited`:             false,
		} {
			if library := box.libraries.get(t.Context(), attempt); (library.Failure == "") != allowed {
				t.Errorf("%s: got %+v", attempt, library)
			}
		}
	})
}

func TestCompilerIsKilledWithItsPasses(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		// The pass is known by its argument, since its number may be another outside its namespace.
		seconds := fmt.Sprint("61.", rand.Int())
		passRuns := func() bool {
			commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
			return slices.ContainsFunc(commands, func(path string) bool {
				command, _ := os.ReadFile(path)
				return string(command) == "sleep\x00"+seconds+"\x00"
			})
		}
		box := scripted(t, kind, "sleep "+seconds+` >&- 2>&- & eval "$(cat)"`)
		scratch := t.TempDir()
		t.Setenv("TMPDIR", scratch)

		ctx, abandon := context.WithCancel(t.Context())
		defer abandon()
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			box.libraries.get(ctx, "wait")
		}()
		eventually(t, "the pass runs", passRuns)
		abandon()
		<-ended
		if library := box.libraries.get(t.Context(), "echo > "+libraryName); library.Object == nil {
			t.Errorf("got %+v", library)
		}
		box.libraries.compiler.timeLimit = 100 * time.Millisecond
		if library := box.libraries.get(t.Context(), "wait"); !strings.Contains(library.Failure, "more than 100ms") {
			t.Errorf("got %+v", library)
		}
		for deadline := time.Now().Add(20 * time.Second); passRuns(); nap() {
			if time.Now().After(deadline) {
				t.Fatal("a pass lives on")
			}
		}
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}
