package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
)

// Kind says what holds a runner.
type Kind string

// The kinds of sandbox.
const (
	// Process runs each runner as a child of the supervisor, confined by Landlock or else by namespaces.
	Process Kind = "process"
	// Namespaces is Process with namespaces even where there is Landlock.
	Namespaces Kind = "namespaces"
	// Container runs each, confined in the same way, in a Docker container of its own.
	Container Kind = "container"
	// Unconfined is no sandbox, and works on any system. It interprets everything, and
	// is only for an author's preview of their own course, so Kinds leaves it out.
	Unconfined Kind = "unconfined"
)

// Kinds lists the kinds of sandbox, the default first.
func Kinds() []Kind { return []Kind{Process, Namespaces, Container} }

// Config says where runners run and how their kernels are compiled. The zero Config suits most callers.
type Config struct {
	Kind Kind

	// Compiler is the C compiler's command, or "none" to interpret everything.
	// If empty it is $STRIDE_CC, else $CC, else cc, gcc or clang on the PATH.
	Compiler string
	// CacheDir holds compiled kernels. If empty it is under os.UserCacheDir.
	CacheDir string

	// OwnCode says that every program is the user's own, on their own machine.
	// Only then may one hold hand-written GPU kernels outside a container.
	OwnCode bool
	// LongLived says that many jobs will come. Containers and GPU runners are
	// then started ahead of need, and each GPU is tested before its first job.
	LongLived bool
	// TotalMemory bounds the bytes that all runners hold together. If 0 it is three quarters of what this process may use.
	TotalMemory int64
	// DeviceMemory bounds the bytes of a runner's Views on a GPU.
	DeviceMemory int64

	// Engine is the address of the Docker engine. If empty it is $DOCKER_HOST, else Docker's default.
	Engine string
	Images Images
	// ContainerCores bounds each container's CPU time, in cores. If 0 it is as many as the supervisor has.
	ContainerCores uint
}

// Images names the Dockerfile's images, in which containers run.
type Images struct{ CPU, CUDA, HIP string }

// WithDefaults fills in the fields whose zero value stands for a default.
func (c Config) WithDefaults() Config {
	c.Kind = cmp.Or(c.Kind, Process)
	c.DeviceMemory = cmp.Or(c.DeviceMemory, defaultDeviceMemory)
	c.Images.CPU = cmp.Or(c.Images.CPU, "stride-cpu-worker")
	c.Images.CUDA = cmp.Or(c.Images.CUDA, "stride-cuda-worker")
	c.Images.HIP = cmp.Or(c.Images.HIP, "stride-hip-worker")
	if c.CacheDir == "" {
		// A user without a home goes without a cache.
		if root, err := os.UserCacheDir(); err == nil {
			c.CacheDir = filepath.Join(root, "stride", "kernels")
		}
	}
	return c
}

// allowsNative says whether runners may accept hand-written GPU kernels, which are not memory-safe.
func (c Config) allowsNative() bool { return c.Kind == Container || c.OwnCode }
