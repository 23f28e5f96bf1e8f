//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A grant is one of these letters, and then a path.
const (
	grantRead  = "r"
	grantWrite = "w" // but not execute
	grantOwn   = "o"
)

func (a fileAccess) grants() (grants []string) {
	for letter, paths := range map[string][]string{grantRead: slices.Concat(a.read, a.execute, a.browse), grantWrite: a.write, grantOwn: a.own} {
		for _, path := range paths {
			grants = append(grants, letter+path)
		}
	}
	return grants
}

const (
	// stage is where a new root is mounted. Any folder would do, since pivot_root uncovers it again.
	stage = "/dev"
	// oldRoot is where the machine's files are while a new root is filled.
	oldRoot = "/.old"
	// passage lets a folder be passed through, and not listed.
	passage = 0o111
)

// A root is the plan of a file system: each granted file at its real path, and the links that lead there.
type root struct {
	flags map[string]uintptr // of each bind mount
	links map[string]string
}

// enterNewRoot leaves this mount namespace nothing but what is granted. A GPU's
// driver looks up its threads by number, so it needs a /proc of this PID namespace.
func enterNewRoot(grants []string, ownProc bool) error {
	plan := root{flags: map[string]uintptr{}, links: map[string]string{}}
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE); err != nil {
		return err
	}
	if ownProc {
		if err := mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC); err != nil {
			return err
		}
		plan.links["/proc/1"] = "self"
	}
	for _, grant := range grants {
		if real, found := plan.resolve(grant[1:]); found {
			plan.flags[real] = map[string]uintptr{grantRead: unix.MS_RDONLY, grantWrite: unix.MS_NOEXEC}[grant[:1]]
		}
	}
	mounts, err := os.ReadFile("/proc/self/mounts")
	if err != nil {
		return err
	}
	workDir, err := unix.Getwd()
	if err != nil {
		return os.NewSyscallError("getcwd", err)
	}
	if strings.Contains(string(mounts), " / rootfs ") {
		if err := leaveInitramfs(); err != nil {
			return err
		}
	}
	for _, step := range []func() error{
		func() error { return mount("tmpfs", stage, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV) },
		func() error { return os.Mkdir(stage+oldRoot, passage) },
		func() error { return os.NewSyscallError("pivot_root", unix.PivotRoot(stage, stage+oldRoot)) },
		func() error { return plan.build(mountPoints(string(mounts))) },
		func() error { return os.NewSyscallError("umount", unix.Unmount(oldRoot, unix.MNT_DETACH)) },
		func() error { return os.Remove(oldRoot) },
		func() error { return os.Chmod("/", passage) },
		func() error { return restrictMount("/", unix.MS_RDONLY) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return os.Chdir(workDir)
}

// leaveInitramfs moves to a copy of the root. A diskless node runs from its initramfs, which pivot_root refuses.
func leaveInitramfs() error {
	if err := mount("/", stage, "", unix.MS_BIND|unix.MS_REC); err != nil {
		return err
	}
	return os.NewSyscallError("chroot", unix.Chroot(stage))
}

// resolve follows a path to its file, and notes each link on the way.
func (r root) resolve(path string) (real string, found bool) {
	const maxLinks = 40 // as in the kernel
	if isWithin(path, "/proc/self") {
		return path, true
	}
	real = "/"
	for names, followed := strings.Split(path, "/"), 0; len(names) > 0; {
		next := filepath.Join(real, names[0])
		names = names[1:]
		target, err := os.Readlink(next)
		switch {
		case errors.Is(err, unix.EINVAL): // it is no link
			real = next
		case err != nil || followed == maxLinks:
			return "", false
		default:
			r.links[next] = target
			followed++
			if names = append(strings.Split(target, "/"), names...); filepath.IsAbs(target) {
				real = "/"
			}
		}
	}
	return real, real != "/"
}

// build makes every link and mount point before it mounts anything, so that it never writes to the machine's own folders.
func (r root) build(mounts []string) error {
	for link, target := range r.links {
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), passage), os.Symlink(target, link)); err != nil {
			return err
		}
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(r.flags)), r.comesWithItsFolder)
	for _, path := range paths {
		if err := makeMountPoint(path); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := mount(oldRoot+path, path, "", unix.MS_BIND|unix.MS_REC); err != nil {
			return err
		}
		if err := restrictMount(path, r.flags[path]); err != nil {
			return err
		}
		for _, inner := range mounts {
			if inner == path || !isWithin(inner, path) {
				continue
			}
			// One that is covered by another, or closed to this user, is out of the child's reach too.
			err := restrictMount(inner, r.flags[path])
			if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.EACCES) && !errors.Is(err, unix.EINVAL) {
				return err
			}
		}
	}
	return nil
}

func (r root) comesWithItsFolder(path string) bool {
	for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
		if flags, granted := r.flags[dir]; granted {
			return flags == r.flags[path]
		}
	}
	return false
}

func makeMountPoint(path string) error {
	info, err := os.Stat(oldRoot + path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.MkdirAll(path, passage)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), passage), os.WriteFile(path, nil, 0))
}

// restrictMount adds flags to a mount. The kernel insists that those which it has be named again.
func restrictMount(path string, flags uintptr) error {
	var stat unix.Statfs_t
	if err := unix.Statfs(path, &stat); err != nil {
		return &os.PathError{Op: "statfs", Path: path, Err: err}
	}
	kept := uintptr(stat.Flags) & (unix.MS_RDONLY | unix.MS_NODEV | unix.MS_NOEXEC) // statfs has the same numbers for these
	return mount("", path, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_NOSUID|kept|flags)
}

func mount(source, target, kind string, flags uintptr) error {
	if err := unix.Mount(source, target, kind, flags, ""); err != nil {
		return fmt.Errorf("mounting %s: %w", target, err)
	}
	return nil
}

func mountPoints(table string) (points []string) {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for line := range strings.Lines(table) {
		points = append(points, unescape.Replace(strings.Split(line, " ")[1]))
	}
	return points
}

func isWithin(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }
