//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// rule allows a system call if the low word of one argument, masked, has a
// value. With no mask it always does. A call may have several rules.
type rule struct {
	call        uint32
	argument    uint32
	mask, value uint32
}

func always(calls ...uint32) []rule {
	rules := make([]rule, len(calls))
	for i, call := range calls {
		rules[i].call = call
	}
	return rules
}

func ifEqual(call, argument, value uint32) rule { return rule{call, argument, math.MaxUint32, value} }
func ifSet(call, argument, bits uint32) rule    { return rule{call, argument, bits, bits} }
func ifClear(call, argument, bits uint32) rule  { return rule{call, argument, bits, 0} }

// assemble makes a classic BPF program of an allow-list. Any other call fails
// with ENOSYS, on which libc falls back to an older one, as from clone3 to clone.
func assemble(rules []rule) []unix.SockFilter {
	const callOffset, archOffset, argumentsOffset = 0, 4, 16 // in struct seccomp_data
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skipUnless := func(value uint32, count uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: count}
	}
	allow := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}
	refuse := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}

	// Another architecture's calls have other numbers.
	isNative := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: auditArch, Jt: 1}
	program := []unix.SockFilter{load(archOffset), isNative, refuse, load(callOffset)}
	for _, r := range rules {
		if r.mask == 0 {
			program = append(program, skipUnless(r.call, 1), allow)
			continue
		}
		program = append(program,
			skipUnless(r.call, 5),
			load(argumentsOffset+8*r.argument),
			unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: r.mask},
			skipUnless(r.value, 1),
			allow,
			load(callOffset))
	}
	return append(program, refuse)
}

// restrictCalls puts an allow-list on the calling thread, or with the TSYNC flag on every thread.
func restrictCalls(rules []rule, flags uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	filter := assemble(rules)
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	if thread != 0 {
		return fmt.Errorf("seccomp: thread %d could not take the filter", thread)
	}
	return nil
}
