//go:build linux

package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// attempts are things that a runner must not manage. Each returns nil if it did.
func attempts() map[string]func(target string) error {
	number := func(target string) int {
		n, err := strconv.Atoi(target)
		must(err)
		return n
	}
	open := func(flags int) func(string) error {
		return func(path string) error {
			file, err := os.OpenFile(path, flags, 0o600)
			if err != nil {
				return err
			}
			return file.Close()
		}
	}
	dial := func(network string) func(string) error {
		return func(address string) error {
			connection, err := net.Dial(network, address)
			if err != nil {
				return err
			}
			return connection.Close()
		}
	}
	return map[string]func(string) error{
		"read":   open(os.O_RDONLY),
		"write":  open(os.O_WRONLY),
		"create": open(os.O_RDONLY | os.O_CREATE),
		"stat":   func(path string) error { return unix.Stat(path, new(unix.Stat_t)) },
		"chmod":  func(path string) error { return os.Chmod(path, 0o600) },
		"remove": os.Remove,
		"tcp":    dial("tcp"),
		"udp":    dial("udp"),
		"unix":   dial("unix"),
		"run":    func(path string) error { return exec.Command(path, "-test.run=^$").Run() },
		"signal": func(pid string) error { return unix.Kill(number(pid), 0) },
		"tgkill": func(pid string) error { return unix.Tgkill(number(pid), number(pid), 0) },
		"limits": func(pid string) error { return unix.Prlimit(number(pid), unix.RLIMIT_CORE, nil, new(unix.Rlimit)) },
		"trace":  func(pid string) error { return unix.PtraceSeize(number(pid)) },
		"peek": func(pid string) error {
			var word [8]byte
			_, err := unix.ProcessVMReadv(number(pid), []unix.Iovec{{Base: &word[0], Len: 8}}, []unix.RemoteIovec{{Len: 8}}, 0)
			if errors.Is(err, unix.EFAULT) {
				return nil // it was let in, and found nothing at address 0
			}
			return err
		},
		"share": func(string) error {
			_, err := unix.Mmap(-1, 0, 4096, unix.PROT_READ, unix.MAP_SHARED|unix.MAP_ANON)
			return err
		},
		"descriptor": func(fd string) error {
			var stat unix.Stat_t
			return unix.Fstat(number(fd), &stat)
		},
		"getenv": func(name string) error {
			if os.Getenv(name) == "" {
				return errors.New("not set")
			}
			return nil
		},
		"threads": signalFromEveryThread,
	}
}

// signalFromEveryThread succeeds if any of many threads, old and new, is free of the filter.
func signalFromEveryThread(string) error {
	const count = 16
	results := make(chan error, count)
	var locked sync.WaitGroup
	locked.Add(count)
	for range count {
		go func() {
			runtime.LockOSThread()
			locked.Done()
			locked.Wait()
			results <- unix.Kill(os.Getpid(), 0)
		}()
	}
	var err error
	for range count {
		if err = <-results; err == nil {
			break
		}
	}
	return err
}

// bystander starts a process for attempts to aim at.
func bystander(t *testing.T) string {
	sleeper := exec.Command("sleep", "60")
	if err := sleeper.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = sleeper.Process.Kill(), sleeper.Wait() })
	return strconv.Itoa(sleeper.Process.Pid)
}

func listen(t *testing.T, network, address string) string {
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { discard(listener) })
	return listener.Addr().String()
}

func writeFile(t testing.TB, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// strayPipe returns a descriptor that is not closed on exec, as a careless parent leaves them.
func strayPipe(t *testing.T) int {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	stray, err := unix.FcntlInt(reader.Fd(), unix.F_DUPFD, 200)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		closeDescriptor(stray)
		discard(reader, writer)
	})
	return stray
}

func TestRunnerReachesNothing(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		testReachesNothing(t, func() *Runner { return startFake(t, kind, DefaultLimits()) })
	})
}

func testReachesNothing(t *testing.T, start func() *Runner, except ...string) {
	t.Setenv("STRIDE_TEST_SECRET", "1")
	dir := t.TempDir()
	secret := writeFile(t, filepath.Join(dir, "secret"), "42")
	pid, server := bystander(t), listen(t, "tcp", "127.0.0.1:0")
	stray := strayPipe(t)
	runner := start()

	for _, attempt := range []string{
		"read " + secret, "read " + dir, "write " + secret, "stat " + secret, "chmod " + secret,
		"create " + filepath.Join(dir, "new"), "remove " + secret,
		"tcp " + server, "udp " + server, "unix " + listen(t, "unix", filepath.Join(dir, "s")),
		"run " + self, "signal " + pid, "tgkill " + pid, "limits " + pid,
		"read /proc/" + pid + "/cmdline", "read /proc/" + pid + "/environ",
		"peek " + pid, "trace " + bystander(t),
		"share", "threads", fmt.Sprint("descriptor ", stray), "getenv STRIDE_TEST_SECRET",
	} {
		name, target, _ := strings.Cut(attempt, " ")
		if slices.Contains(except, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if printedBy(t, runner, act("try", attempt)) == "<nil>" {
				t.Errorf("the runner managed to %s", attempt)
			}
			// The attempt shows nothing unless it works outside, where some systems forbid tracing.
			if err := attempts()[name](target); err != nil && name != "trace" && name != "peek" {
				t.Errorf("outside the sandbox, %s: %v", attempt, err)
			}
		})
	}
}

// The thread that started a runner is in the runner's Landlock domain, and Landlock does not guard pipes.
func TestRunnerCannotOpenItsSupervisorsPipes(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		stray := strayPipe(t)
		runner := startFake(t, kind, DefaultLimits())
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil {
			t.Fatal(err)
		}
		for _, thread := range threads {
			attempt := fmt.Sprintf("read /proc/%s/fd/%d", thread.Name(), stray)
			if printedBy(t, runner, act("try", attempt)) == "<nil>" {
				t.Errorf("the runner managed to %s", attempt)
			}
		}
	})
}

func TestRunnerIsBatchWorkWithNoCapabilities(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		runner := startFake(t, kind, DefaultLimits())
		printedBy(t, runner, act("count", ""))
		pid := hostPID(t, runner)
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if err != nil || !strings.Contains(string(status), "CapPrm:\t0000000000000000") {
			t.Errorf("got %v and the status\n%s", err, status)
		}
		if scheduling, err := unix.SchedGetAttr(pid, 0); err != nil || scheduling.Policy != unix.SCHED_BATCH {
			t.Errorf("got %v and the scheduling %+v", err, scheduling)
		}
		if cores := printedBy(t, runner, act("getenv", "GOMAXPROCS")); cores != strconv.Itoa(runtime.GOMAXPROCS(0)) {
			t.Errorf("GOMAXPROCS is %q", cores)
		}
	})
}

func TestRunnerDiesWithItsSupervisor(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, kind Kind) {
		const role = "STRIDE_TEST_SUPERVISOR"
		if os.Getenv(role) != "" {
			runner := start(t, newSandbox(t, Config{Kind: kind, Compiler: "none", CacheDir: os.Getenv(role)}), DefaultLimits())
			printedBy(t, runner, act("count", ""))
			// A stopped runner cannot notice that its pipe has closed.
			pid := hostPID(t, runner)
			must(unix.Kill(pid, unix.SIGSTOP))
			fmt.Print(pid)
			must(unix.Kill(os.Getpid(), unix.SIGKILL))
		}
		box := newSandbox(t, Config{Kind: kind})
		supervisor := exec.Command(self, "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
		supervisor.Env = append(os.Environ(), role+"="+t.TempDir())
		printed, _ := supervisor.Output() // it kills itself
		pid, err := strconv.Atoi(string(printed))
		if err != nil {
			t.Fatalf("the supervisor printed %q", printed)
		}
		waitForDeath(t, pid)
		if kind == Container {
			eventually(t, "the container is removed", func() bool { return len(containersOf(t, box)) == 0 })
		}
	})
}

func waitForDeath(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); nap() {
		if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)); err != nil || strings.Contains(string(status), "zombie") {
			return
		}
	}
	t.Errorf("process %d lives on", pid)
	_ = unix.Kill(pid, unix.SIGKILL)
}
