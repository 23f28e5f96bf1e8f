//go:build amd64 || arm64

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Without Landlock, a child gets user, mount, PID, network and IPC namespaces of its own, and a root
// that holds only what it may use. Go can run no code between clone and exec, so the child begins as
// this binary, the usher. That builds the root, gives up its rights, and becomes the runner or compiler.
//
// The usher's arguments are its role, the IDs to map, its grants, "--", and the program's arguments.

// The usher's roles.
const (
	usherRunner    = "runner"
	usherGPURunner = "gpu-runner"
	usherCompiler  = "compiler"
	usherTrial     = "trial" // runs nothing
)

// startInNamespaces runs cmd, which sees only the files in access.
func startInNamespaces(ctx context.Context, cmd *exec.Cmd, role string, access fileAccess, cleanUp func()) (*process, error) {
	ids := []string{strconv.Itoa(os.Geteuid()), strconv.Itoa(os.Getegid())}
	cmd.Path, cmd.Args = self, slices.Concat([]string{usherName, role}, ids, access.grants(), []string{"--"}, cmd.Args)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC,
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_DAC_OVERRIDE},
	}
	return startConfined(ctx, cmd, cleanUp, func() error { return nil })
}

// tryNamespaces goes through all that an usher does. No setting tells as much, since a security module may refuse any step.
func tryNamespaces() error {
	var complaint headBuffer
	cmd := &exec.Cmd{Dir: "/", Env: []string{}, Stderr: &complaint}
	trial, err := startInNamespaces(context.Background(), cmd, usherTrial, fileAccess{read: []string{ownDescriptors}}, func() {})
	if err == nil {
		<-trial.exited
		err = trial.err
	}
	if reason, ok := strings.CutPrefix(complaint.String(), runnerFailurePrefix); ok {
		err = errors.New(strings.TrimSpace(reason))
	}
	if err != nil {
		return fmt.Errorf("no namespaces here (%w); they need the sysctl user.max_user_namespaces above 0, and a container must allow them", err)
	}
	return nil
}

// usher returns only if it has failed, or after a trial.
func usher(args []string) error {
	runtime.LockOSThread() // rights belong to a thread, and exec keeps this one's
	split := slices.Index(args, "--")
	if split < 3 {
		return errors.New("an usher is started only by Stride")
	}
	role, user, group, grants, argv := args[0], args[1], args[2], args[3:split], args[split+1:]
	lastKept := reportsFD
	if role == usherCompiler {
		lastKept = unix.Stderr
	}
	if err := closeOnExecAbove(lastKept); err != nil {
		return err
	}
	binary, err := unix.Open(self, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("open", err)
	}
	if err := mapIDs(user, group); err != nil {
		return err
	}
	if err := enterNewRoot(grants, role == usherGPURunner); err != nil {
		return err
	}
	if err := dropPrivileges(); err != nil {
		return err
	}
	if err := dieWithParent(); err != nil {
		return err
	}
	switch role {
	case usherTrial:
		return nil
	case usherCompiler:
		if err := restrictCalls(compilerCalls(), 0); err != nil {
			return err
		}
		return os.NewSyscallError("exec", syscall.Exec(argv[0], argv, os.Environ()))
	default:
		return os.NewSyscallError("exec", syscall.Exec(fmt.Sprint(ownDescriptors, "/", binary), argv, os.Environ()))
	}
}

// mapIDs makes the supervisor's user nobody here. The supervisor cannot do it: a copy
// of it is as undumpable as it is, and until exec has files in /proc that belong to root.
func mapIDs(user, group string) error {
	for _, file := range [][2]string{{"setgroups", "deny"}, {"uid_map", "65534 " + user + " 1"}, {"gid_map", "65534 " + group + " 1"}} {
		if err := os.WriteFile("/proc/self/"+file[0], []byte(file[1]), 0); err != nil {
			return err
		}
	}
	return nil
}

// closeOnExecAbove does the work of close_range, which is hardly older than Landlock.
func closeOnExecAbove(last int) error {
	descriptors, err := os.ReadDir(ownDescriptors)
	for _, descriptor := range descriptors {
		if fd, _ := strconv.Atoi(descriptor.Name()); fd > last {
			unix.CloseOnExec(fd)
		}
	}
	return err
}
