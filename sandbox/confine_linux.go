//go:build amd64 || arm64

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// self names this binary even after its file has been replaced.
	self           = "/proc/self/exe"
	ownDescriptors = "/proc/self/fd"
)

// prepareIsolation finds how this kernel can confine a child, or says why it cannot.
func prepareIsolation(kind Kind) (isolation, error) {
	if _, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("this kernel has no seccomp: %w", err)
	}
	if _, err := os.Stat(self); err != nil {
		return 0, fmt.Errorf("/proc must be mounted: %w", err)
	}
	// A child shares its Landlock domain with the thread that started it. Were the
	// supervisor dumpable, the child could open its pipes through /proc/TID/fd.
	if err := hideFromChildren(); err != nil {
		return 0, err
	}
	_, noLandlock := landlockVersion()
	if noLandlock == nil && kind != Namespaces {
		return byLandlock, nil
	}
	if err := tryNamespaces(); err != nil {
		return 0, errors.Join(noLandlock, err)
	}
	return byNamespaces, nil
}

// keepersIsolation is never namespaces, which a runner's container denies.
func keepersIsolation() isolation {
	if _, err := landlockVersion(); err != nil {
		return byContainer
	}
	return byLandlock
}

// startRunner runs this binary as a runner, with the descriptors that cmd gives it.
func startRunner(ctx context.Context, cmd *exec.Cmd, by isolation, gpu card) (*process, error) {
	libraries, err := sharedLibraries()
	if err != nil {
		return nil, err
	}
	cmd.Path, cmd.Args, cmd.Dir = self, []string{runnerName}, "/"
	// The runner cannot read its cgroup's CPU quota, so it is told.
	cmd.Env = []string{fmt.Sprint("GOMAXPROCS=", runtime.GOMAXPROCS(0))}
	access := fileAccess{
		execute: libraries,
		read:    []string{"/etc/ld.so.cache", "/proc/cpuinfo", "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size"},
	}
	role, cleanUp := usherRunner, func() {}
	if gpu.space.NeedsGPU() {
		role = usherGPURunner
		if cleanUp, err = gpu.equip(cmd, by, &access); err != nil {
			return nil, err
		}
	}
	if by == byNamespaces {
		access.read = append(access.read, ownDescriptors) // by which it loads its kernels
		return startInNamespaces(ctx, cmd, role, access, cleanUp)
	}
	access.execute = append(access.execute, self)
	return startConfined(ctx, cmd, cleanUp, func() error {
		if err := shedInheritance(); err != nil || by == byContainer {
			return err
		}
		return restrictFiles(access)
	})
}

// sharedLibraries lists the loader and the libraries that this binary needs, and the maths library beside them.
func sharedLibraries() ([]string, error) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return nil, err
	}
	paths := []string{loader}
	for line := range strings.Lines(string(maps)) {
		if _, path, ok := strings.Cut(line, " /"); ok && strings.Contains(filepath.Base(path), ".so") {
			path = "/" + strings.TrimSuffix(strings.TrimSpace(path), " (deleted)")
			paths = append(paths, path)
			// The loader asks for these names, which before glibc 2.34 are links.
			for _, name := range []string{"libc.so.6", "libdl.so.2", "libpthread.so.0", "libm.so.6"} {
				paths = append(paths, filepath.Join(filepath.Dir(path), name))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// startCompiler runs cmd, which may read and run the toolchain, and write only in its working directory.
func startCompiler(ctx context.Context, cmd *exec.Cmd, by isolation, toolchain []string) (*process, error) {
	access := fileAccess{execute: toolchain, read: []string{"/etc/ld.so.cache", "/proc/cpuinfo"}, write: []string{cmd.Dir, os.DevNull}}
	if by == byNamespaces {
		access.read = append(access.read, "/etc/alternatives") // links, by which some systems reach their linker
		return startInNamespaces(ctx, cmd, usherCompiler, access, func() {})
	}
	return startConfined(ctx, cmd, func() {}, func() error {
		if err := shedInheritance(); err != nil {
			return err
		}
		if err := restrictFiles(access); err != nil {
			return err
		}
		return restrictCalls(compilerCalls(), 0)
	})
}

// startConfined starts cmd from a thread of its own, after restrict has taken
// that thread's rights away. The child inherits the restrictions, so it is
// confined from its first instruction, with no helper program in between.
// It calls cleanUp when the child has ended, or could not begin.
func startConfined(ctx context.Context, cmd *exec.Cmd, cleanUp func(), restrict func() error) (*process, error) {
	if cmd.Stdin == nil {
		// The restricted thread could not open this.
		null, err := os.Open(os.DevNull)
		if err != nil {
			cleanUp()
			return nil, err
		}
		defer discard(null)
		cmd.Stdin = null
	}
	// In its own session the child has no terminal, and Ctrl-C reaches the supervisor alone.
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Pdeathsig = true, syscall.SIGKILL

	child := &process{exited: make(chan struct{})}
	started := make(chan error)
	go onDisposableThread(func() {
		scheduleAsBatch()
		err := restrict()
		if err == nil {
			err = cmd.Start()
		}
		started <- err
		if err == nil {
			<-child.exited // Pdeathsig fires when this thread ends
		}
	})
	if err := <-started; err != nil {
		cleanUp()
		return nil, err
	}
	child.pid, child.handle = cmd.Process.Pid, cmd.Process
	go child.reap(ctx, cmd, cleanUp)
	return child, nil
}

// reap kills the child's group when ctx or the child ends, and then collects
// the child. Until then its number cannot be another process's.
func (p *process) reap(ctx context.Context, cmd *exec.Cmd, cleanUp func()) {
	ctx, ended := context.WithCancel(ctx)
	go func() {
		defer ended()
		for unix.Waitid(unix.P_PID, p.pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
		}
	}()
	<-ctx.Done()
	_ = unix.Kill(-p.pid, unix.SIGKILL) // fails only if all are dead
	p.err = cmd.Wait()
	cleanUp()
	close(p.exited)
}

// onDisposableThread calls work on a thread that runs nothing afterwards.
func onDisposableThread(work func()) {
	runtime.LockOSThread()
	if unix.Gettid() != unix.Getpid() {
		work()
		return // Go ends a thread whose goroutine leaves it locked
	}
	// The main thread never ends, and stands for the process in the kernel's
	// checks. Holding it here sends the work to another.
	defer runtime.UnlockOSThread()
	moved := make(chan struct{})
	go onDisposableThread(func() {
		close(moved)
		work()
	})
	<-moved
}

// scheduleAsBatch keeps the threads of this thread's children from preempting others when they wake. Go's
// monitor thread wakes every few dozen microseconds beside a kernel, which cost it up to a fifth of its speed.
func scheduleAsBatch() {
	if attributes, err := unix.SchedGetAttr(0, 0); err == nil && attributes.Policy == unix.SCHED_NORMAL {
		attributes.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(0, attributes, 0) // a refusal costs only speed
	}
}

// shedInheritance leaves this thread's children no stray descriptor, and no privilege.
func shedInheritance() error {
	if err := unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return os.NewSyscallError("close_range", err)
	}
	return dropPrivileges()
}

// dieWithParent must precede an exec, since the request belongs to a thread.
func dieWithParent() error {
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0))
}

// dropPrivileges leaves what this thread executes no capability, even under root.
func dropPrivileges() error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	var none [2]unix.CapUserData
	return os.NewSyscallError("capset", unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))
}

// confineSelf takes from a runner the calls that it needed only to start.
func confineSelf() error {
	for resource, limit := range map[int]uint64{unix.RLIMIT_CORE: 0, unix.RLIMIT_FSIZE: maxFileBytes} {
		var current unix.Rlimit
		if err := unix.Getrlimit(resource, &current); err != nil {
			return os.NewSyscallError("getrlimit", err)
		}
		limit = min(limit, current.Max)
		if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: limit, Max: limit}); err != nil {
			return os.NewSyscallError("setrlimit", err)
		}
	}
	if ownSpace().NeedsGPU() {
		return confineWithGPU()
	}
	return restrictCalls(runnerCalls(), unix.SECCOMP_FILTER_FLAG_TSYNC)
}
