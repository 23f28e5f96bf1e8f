//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestRunnerHasNamespacesOfItsOwn(t *testing.T) {
	runner := startFake(t, Namespaces, DefaultLimits())
	printedBy(t, runner, act("count", ""))
	for _, name := range []string{"user", "mnt", "pid", "net", "ipc"} {
		ours, err := os.Readlink("/proc/self/ns/" + name)
		must(err)
		if theirs, err := os.Readlink(fmt.Sprintf("/proc/%d/ns/%s", hostPID(t, runner), name)); err != nil || theirs == ours {
			t.Errorf("%s: got %q and %v", name, theirs, err)
		}
	}
}

// Clusters reach their compilers through links, and mount file systems below them.
func TestNamespaceFollowsLinksAndGuardsInnerMounts(t *testing.T) {
	dir := t.TempDir()
	inner := filepath.Join(dir, "real", "lib", "inner mount")
	must(os.MkdirAll(inner, 0o700))
	if os.Geteuid() == 0 && unix.Mount("tmpfs", inner, "tmpfs", unix.MS_NODEV|unix.MS_NOEXEC, "") == nil {
		defer func() { must(unix.Unmount(inner, unix.MNT_DETACH)) }()
	}
	writeFile(t, filepath.Join(inner, "file"), "found")
	must(os.Symlink(filepath.Join(dir, "second"), filepath.Join(dir, "first")))
	must(os.Symlink("real/lib/../../real", filepath.Join(dir, "second")))
	must(os.Symlink("loop", filepath.Join(dir, "loop")))
	t.Setenv("LD_LIBRARY_PATH", dir+"/first/lib:"+dir+"/loop:"+dir+"/missing")
	box := scripted(t, Namespaces, fmt.Sprintf(`file="%s/first/lib/inner mount/file"; (echo changed > "$file"); cat "$file" > %s`, dir, libraryName))
	if library := box.libraries.get(t.Context(), ""); string(library.Object) != "found" {
		t.Errorf("got %+v", library)
	}
}
