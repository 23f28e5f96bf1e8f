//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"stride/runtime/protocol"
)

// A GPU runner holds the vendor's driver and compiler, which need more than Go does: their libraries, the
// GPU's devices, what /sys says of the machine, and the runner's own part of /proc. Nobody knows which part
// that is until the runner has started, so under Landlock it begins with all of /proc, and gives up the rest before it reads anything.

// gpuProc is what a GPU runner keeps of /proc.
func gpuProc() fileAccess {
	return fileAccess{
		write:  []string{"/proc/self/task"},
		browse: []string{"/proc/self", "/proc/driver", "/proc/sys/vm", "/proc/cpuinfo", "/proc/meminfo", "/proc/devices", "/proc/modules"},
	}
}

// outsideVariable lists what is in the root besides /proc, which the runner cannot list. It is unset once /proc is narrowed.
const outsideVariable = "STRIDE_OUTSIDE_PROC"

// equip adds to what a runner is given, and returns a function that removes its scratch folder. hipRTC needs one.
func (c card) equip(cmd *exec.Cmd, by isolation, access *fileAccess) (cleanUp func(), err error) {
	cmd.Env, cleanUp = append(cmd.Env, c.environment()...), func() {}
	access.execute = append(access.execute, gpuLibraries()...)
	access.read = append(access.read, "/usr/share/libdrm", "/dev/urandom")
	proc := gpuProc()
	if by == byLandlock {
		proc = fileAccess{browse: []string{"/proc"}, write: []string{"/proc"}}
		outside := slices.DeleteFunc(glob("/*"), func(path string) bool { return path == "/proc" })
		cmd.Env = append(cmd.Env, outsideVariable+"="+strings.Join(outside, ":"))
	}
	access.browse, access.write = append(proc.browse, "/sys"), proc.write
	if c.space == protocol.CUDA {
		access.write = append(access.write, glob("/dev/nvidia*")...)
		return cleanUp, nil
	}
	// ROCm opens every GPU's node, and gives up if Landlock refuses one.
	scratch, err := os.MkdirTemp("", "stride-gpu-")
	cmd.Env, access.write, access.own = append(cmd.Env, "TMPDIR="+scratch), slices.Concat(access.write, glob("/dev/kfd"), glob("/dev/dri/renderD*")), []string{scratch}
	return func() { _ = os.RemoveAll(scratch) }, err
}

func (c card) environment() []string {
	env := []string{spaceVariable + "=" + string(c.space), "CUDA_CACHE_DISABLE=1"}
	for _, name := range []string{"LD_LIBRARY_PATH", "CUDA_HOME", "ROCM_PATH", "CUDA_DEVICE_ORDER", "HSA_OVERRIDE_GFX_VERSION"} {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	if c.id != "" {
		env = append(env, map[protocol.Space]string{protocol.CUDA: "CUDA_VISIBLE_DEVICES=", protocol.HIP: "ROCR_VISIBLE_DEVICES="}[c.space]+c.id)
	}
	return env
}

// gpuLibraries lists the system's folders of libraries. From those that a user has named it takes only the libraries.
func gpuLibraries() []string {
	paths := []string{"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/nvidia/lib64", "/usr/local/cuda/lib64", "/opt/rocm/lib", "/opt/amdgpu/lib"}
	folders := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	for _, root := range []string{os.Getenv("CUDA_HOME"), os.Getenv("ROCM_PATH")} {
		if root != "" {
			folders = append(folders, filepath.Join(root, "lib"), filepath.Join(root, "lib64"))
		}
	}
	for _, folder := range folders {
		if filepath.IsAbs(folder) {
			paths = append(paths, glob(filepath.Join(folder, "lib*.so*"))...)
		}
	}
	return paths
}

func glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern) // a folder whose name is no pattern has nothing to offer
	return paths
}

func confineWithGPU() error {
	if os.Getenv(outsideVariable) != "" {
		return narrowProc()
	}
	return restrictCalls(gpuCalls(), unix.SECCOMP_FILTER_FLAG_TSYNC)
}

// narrowProc starts this runner again, as the same process, able to see in /proc only itself and the machine.
// Landlock binds one thread, and only an exec leaves no other.
func narrowProc() error {
	runtime.LockOSThread()
	// A rule is tied to the folder's inode, which lasts only while it is open.
	if _, err := unix.Open("/proc/self", unix.O_PATH, 0); err != nil {
		return os.NewSyscallError("open", err)
	}
	// Rights must be in both layers, so this one may grant all that is outside /proc.
	access := gpuProc()
	access.execute = filepath.SplitList(os.Getenv(outsideVariable))
	access.own = access.execute
	err := restrictFiles(access)
	if err == nil {
		err = dieWithParent()
	}
	if err == nil {
		err = os.Unsetenv(outsideVariable)
	}
	if err == nil {
		err = syscall.Exec(self, os.Args, os.Environ())
	}
	return fmt.Errorf("narrowing a GPU runner's view of /proc: %w", err)
}

// gpuCalls let a driver talk to its devices, and a compiler use its scratch folder. NVIDIA's driver insists on
// listening at a local socket, by which processes could share memory; nothing may connect from it or accept on it.
func gpuCalls() []rule {
	return slices.Concat(runnerCalls(), fileCalls(), always(
		unix.SYS_IOCTL, unix.SYS_FSTATFS, unix.SYS_STATFS, unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_SETSOCKOPT,
		unix.SYS_SCHED_GET_PRIORITY_MAX, unix.SYS_SCHED_GET_PRIORITY_MIN, unix.SYS_GET_MEMPOLICY, unix.SYS_MBIND),
		[]rule{ifEqual(unix.SYS_SOCKET, 0, unix.AF_UNIX)})
}
