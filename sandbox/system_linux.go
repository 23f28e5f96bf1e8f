package sandbox

import (
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// mayUse heeds the devices cgroup too. Opening the file instead would wake the card.
func mayUse(device string) error { return unix.Access(device, unix.R_OK|unix.W_OK) }

func groupOf(device string) (string, error) {
	var stat unix.Stat_t
	if err := unix.Stat(device, &stat); err != nil {
		return "", &os.PathError{Op: "stat", Path: device, Err: err}
	}
	return strconv.Itoa(int(stat.Gid)), nil
}

// hideFromChildren keeps a runner, which has the same user, from this process's memory and descriptors.
func hideFromChildren() error {
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
}

// runnerTrials are made by a confined runner. None does harm if it succeeds.
func runnerTrials() []Protection {
	const (
		landlock = "needs Landlock: Linux 5.13 or later, and an engine whose seccomp profile allows its calls"
		seccomp  = "needs a kernel that enforces seccomp filters"
	)
	_, reading := os.Open("/proc/version")
	_, writing := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	_, connecting := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	// If the call is allowed at all, it finds that there is no such file.
	running := unix.Exec("", nil, nil)
	return []Protection{
		{"cannot read files", reading != nil, landlock},
		{"cannot write files", writing != nil, seccomp},
		{"cannot make a socket", connecting != nil, seccomp},
		{"cannot run programs", running != unix.ENOENT, seccomp},
		{"cannot send signals", unix.Kill(os.Getpid(), 0) != nil, seccomp},
	}
}

// containerTrials are made by a keeper, which nothing but its container confines.
func containerTrials() []Protection {
	const remedy = "the engine ignored what Stride asked of it; check its runtime and plug-ins"
	var root unix.Statfs_t
	readOnly := unix.Statfs("/", &root) == nil && root.Flags&unix.ST_RDONLY != 0
	interfaces, err := net.Interfaces()
	offline := err == nil && !slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 })
	status := machine{root: os.DirFS("/proc/self")}.fields("status", ":")
	return []Protection{
		{"container has no network", offline, remedy},
		{"container's root is read-only", readOnly, remedy},
		{"container's user is not root", os.Getuid() != 0, remedy},
		{"container has no capabilities", status["CapBnd"] == "0000000000000000", remedy},
		{"container's memory is limited", cgroupLimits("memory.max", "memory/memory.limit_in_bytes"), remedy},
		{"container's CPU is limited", cgroupLimits("cpu.max", "cpu/cpu.cfs_quota_us"), remedy},
		{"container's processes are limited", cgroupLimits("pids.max", "pids/pids.max"), remedy},
	}
}

// cgroupLimits says whether one of the files, for cgroup versions 2 and 1, holds a limit.
// No limit is written as max, as -1, or as nearly the largest number.
func cgroupLimits(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		text, _ := os.ReadFile("/sys/fs/cgroup/" + path)
		first, _, _ := strings.Cut(strings.TrimSpace(string(text)), " ")
		limit, _ := strconv.ParseInt(first, 10, 64)
		return limit > 0 && limit < math.MaxInt64/2
	})
}
