package sandbox

import "golang.org/x/sys/unix"

const (
	auditArch = unix.AUDIT_ARCH_X86_64
	loader    = "/lib64/ld-linux-x86-64.so.2"
)

// legacyCompilerCalls are older forms of the compiler's calls, which newer architectures lack.
func legacyCompilerCalls() []uint32 {
	return []uint32{unix.SYS_ARCH_PRCTL, unix.SYS_FORK, unix.SYS_VFORK, unix.SYS_GETPGRP}
}

// legacyFileCalls are those of fileCalls.
func legacyFileCalls() []uint32 {
	return []uint32{
		unix.SYS_OPEN, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK, unix.SYS_UNLINK, unix.SYS_RENAME,
		unix.SYS_MKDIR, unix.SYS_RMDIR, unix.SYS_PIPE, unix.SYS_DUP2, unix.SYS_POLL, unix.SYS_TIME,
	}
}
