//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"stride/internal/need"
)

const securityPage = "../docs/security.md"

// promisedTests returns the tests that the security page names. Every row under its heading Promises must name one.
func promisedTests(t *testing.T) (names []string) {
	page, err := os.ReadFile(securityPage)
	must(err)
	_, section, _ := strings.Cut(string(page), "\n## Promises\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for row := range strings.Lines(section) {
		if !strings.HasPrefix(row, "| ") || strings.HasSuffix(row, "| Test |\n") {
			continue
		}
		named := regexp.MustCompile(`\bTest[A-Z]\w+`).FindAllString(row, -1)
		if len(named) == 0 {
			t.Errorf("no test keeps the promise %s", row)
		}
		names = append(names, named...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestSecurityPageAndTestsAgree(t *testing.T) {
	promised := promisedTests(t)
	unmatched := slices.Clone(promised)
	files, _ := filepath.Glob("*_test.go")
	for _, file := range files {
		source, err := os.ReadFile(file)
		must(err)
		for _, test := range regexp.MustCompile(`(?ms)^func (Test\w+)\(.*?^}`).FindAllStringSubmatch(string(source), -1) {
			name, everywhere := test[1], strings.Contains(test[0], "\tinEachSandbox(t, ")
			switch onPage := slices.Contains(promised, name); {
			case onPage && everywhere:
				unmatched = slices.DeleteFunc(unmatched, func(other string) bool { return other == name })
			case !onPage && strings.HasSuffix(file, "isolation_test.go"):
				t.Errorf("%s: %s keeps no promise of %s", file, name, securityPage)
			}
		}
	}
	if len(unmatched) > 0 {
		t.Errorf("%s names %v, and no such test runs in each sandbox", securityPage, unmatched)
	}
}

// onAnOldKernel runs this test binary where every system call that came after Linux 5.0 is missing, Landlock's among them.
func onAnOldKernel(t *testing.T, user *syscall.Credential, denyNamespaces bool, args ...string) string {
	const firstNewCall = unix.SYS_PIDFD_SEND_SIGNAL // since then, all architectures number their calls alike
	cloning := uint32(unix.SECCOMP_RET_ALLOW)
	if denyNamespaces {
		cloning = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K, K: firstNewCall, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_CLONE, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: 16},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: unix.CLONE_NEWUSER, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: cloning},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	cmd := exec.Command(self, append(args, "-test.v")...)
	cmd.Dir, cmd.Env = "/", append(os.Environ(), oldKernelVariable+"=1", "TMPDIR=/tmp")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
	var printed []byte
	ended := make(chan error)
	go onDisposableThread(func() {
		must(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
			panic(errno)
		}
		var err error
		printed, err = cmd.CombinedOutput()
		ended <- err
	})
	if err := <-ended; err != nil {
		t.Fatalf("%v:\n%s", err, printed)
	}
	return string(printed)
}

const oldKernelVariable = "STRIDE_TEST_OLD_KERNEL"

func TestPromisesHoldWithoutLandlock(t *testing.T) {
	if os.Getenv(oldKernelVariable) != "" {
		if got := newSandbox(t, Config{}).Isolation(); got != "namespaces and seccomp" {
			t.Fatalf("isolated by %s", got)
		}
		return
	}
	need.NoError(t, tryNamespaces())
	need.Program(t, "gcc")
	users := map[string]*syscall.Credential{"this user": nil}
	if os.Geteuid() == 0 {
		users = map[string]*syscall.Credential{"root": nil, "an ordinary user": {Uid: 54321, Gid: 54321}}
	}
	promised := promisedTests(t)
	for name, user := range users {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			printed := onAnOldKernel(t, user, false, fmt.Sprintf("-test.run=^(TestPromisesHoldWithoutLandlock|%s)$/^%s$", strings.Join(promised, "|"), Process))
			for _, test := range promised {
				if !strings.Contains(printed, fmt.Sprintf("--- PASS: %s/%s ", test, Process)) {
					t.Fatalf("%s did not run:\n%s", test, printed)
				}
			}
		})
	}
}

func TestRefusesWithNeitherLandlockNorNamespaces(t *testing.T) {
	if os.Getenv(oldKernelVariable) != "" {
		_, err := New(Config{})
		t.Log(err)
		return
	}
	printed := onAnOldKernel(t, nil, true, "-test.run=^"+t.Name()+"$")
	for _, want := range []string{"refusing to run programs", "needs Linux 5.13", "user.max_user_namespaces"} {
		if !strings.Contains(printed, want) {
			t.Errorf("want %q in:\n%s", want, printed)
		}
	}
}
