//go:build amd64 || arm64

package sandbox

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// ownCalls touch only the calling process and descriptors that it already has.
// Go's runtime and glibc need them.
func ownCalls() []rule {
	return append(always(
		unix.SYS_FUTEX, unix.SYS_READ, unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_CLOSE, unix.SYS_FSTAT,
		unix.SYS_DUP, unix.SYS_DUP3,
		unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MINCORE,
		unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EVENTFD2,
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
		unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_GETTIMEOFDAY, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP,
		unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_GETCPU, unix.SYS_GETRUSAGE, unix.SYS_GETRANDOM,
		unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ, unix.SYS_EXIT, unix.SYS_EXIT_GROUP),
		// The other commands take locks, which other processes see, or have signals sent.
		ifEqual(unix.SYS_FCNTL, 1, unix.F_GETFD),
		ifEqual(unix.SYS_FCNTL, 1, unix.F_SETFD),
		ifEqual(unix.SYS_FCNTL, 1, unix.F_GETFL),
		ifEqual(unix.SYS_FCNTL, 1, unix.F_SETFL),
		ifEqual(unix.SYS_FCNTL, 1, unix.F_DUPFD),
		ifEqual(unix.SYS_FCNTL, 1, unix.F_DUPFD_CLOEXEC),
	)
}

// runnerCalls let the calling process start threads, map private memory and load libraries.
func runnerCalls() []rule {
	const beyondReading = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC | unix.O_PATH
	return append(ownCalls(),
		rule{call: unix.SYS_MEMFD_CREATE},
		// Shared pages can be held without being resident, and so without being counted.
		ifClear(unix.SYS_MMAP, 3, unix.MAP_SHARED),
		ifClear(unix.SYS_OPENAT, 2, beyondReading),
		ifSet(unix.SYS_NEWFSTATAT, 3, unix.AT_EMPTY_PATH), // glibc's fstat
		ifSet(unix.SYS_CLONE, 0, unix.CLONE_THREAD),
		ifEqual(unix.SYS_TGKILL, 0, uint32(os.Getpid())),
		ifEqual(unix.SYS_SCHED_SETAFFINITY, 0, 0),
	)
}

// fileCalls let C libraries use the files that Landlock allows, and ask what the machine is.
func fileCalls() []rule {
	return append(always(append(legacyFileCalls(),
		unix.SYS_MMAP, unix.SYS_OPENAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2,
		unix.SYS_READLINKAT, unix.SYS_GETDENTS64, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_UMASK,
		unix.SYS_LSEEK, unix.SYS_READV, unix.SYS_PWRITE64, unix.SYS_FTRUNCATE, unix.SYS_FALLOCATE,
		unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_PIPE2, unix.SYS_PPOLL,
		unix.SYS_GETPPID, unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID,
		unix.SYS_UNAME, unix.SYS_SYSINFO, unix.SYS_TIMES)...),
		ifEqual(unix.SYS_PRLIMIT64, 0, 0))
}

// compilerCalls let a compiler's driver run its passes.
func compilerCalls() []rule {
	const newNamespace = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID
	return slices.Concat(ownCalls(), fileCalls(), always(legacyCompilerCalls()...), always(
		unix.SYS_EXECVE, unix.SYS_WAIT4, unix.SYS_WAITID, unix.SYS_SETSID, unix.SYS_SET_TID_ADDRESS, unix.SYS_RT_SIGSUSPEND),
		[]rule{
			ifClear(unix.SYS_CLONE, 0, newNamespace),
			ifEqual(unix.SYS_PRCTL, 0, unix.PR_SET_PDEATHSIG),
			// The supervisor's thread has this list too, and Go preempts other threads with SIGURG.
			ifEqual(unix.SYS_TGKILL, 2, uint32(unix.SIGURG)),
		})
}
