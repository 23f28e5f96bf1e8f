package gpu

import (
	"unsafe"

	"stride/runtime/protocol"
)

type (
	status int32
	handle uintptr
	// An address is in the one space that the host and the device share.
	address uintptr
)

// driverAPI is what Stride calls of CUDA's driver and of HIP's runtime. The tags are each one's names for it.
type driverAPI struct {
	Init          func(flags uint32) status                                   `cuda:"cuInit" hip:"hipInit"`
	Version       func(version *int32) status                                 `cuda:"cuDriverGetVersion" hip:"hipDriverGetVersion"`
	Get           func(device *int32, ordinal int32) status                   `cuda:"cuDeviceGet" hip:"hipDeviceGet"`
	Name          func(name *byte, length, device int32) status               `cuda:"cuDeviceGetName" hip:"hipDeviceGetName"`
	Attribute     func(value *int32, attribute, device int32) status          `cuda:"cuDeviceGetAttribute" hip:"hipDeviceGetAttribute"`
	Properties    func(properties *hipProperties, device int32) status        `hip:"hipGetDeviceProperties"`
	RetainContext func(context *handle, device int32) status                  `cuda:"cuDevicePrimaryCtxRetain"`
	SetContext    func(context handle) status                                 `cuda:"cuCtxSetCurrent"`
	Synchronize   func() status                                               `cuda:"cuCtxSynchronize" hip:"hipDeviceSynchronize"`
	ExplainCUDA   func(failure status, text **byte) status                    `cuda:"cuGetErrorString"`
	ExplainHIP    func(failure status) *byte                                  `hip:"hipGetErrorString"`
	Room          func(free, total *uint64) status                            `cuda:"cuMemGetInfo_v2" hip:"hipMemGetInfo"`
	Allocate      func(at *address, bytes uint64) status                      `cuda:"cuMemAlloc_v2" hip:"hipMalloc"`
	Manage        func(at *address, bytes uint64, flags uint32) status        `cuda:"cuMemAllocManaged" hip:"hipMallocManaged"`
	Pin           func(at *address, bytes uint64, flags uint32) status        `cuda:"cuMemHostAlloc" hip:"hipHostMalloc"`
	Free          func(at address) status                                     `cuda:"cuMemFree_v2" hip:"hipFree"`
	Unpin         func(at address) status                                     `cuda:"cuMemFreeHost" hip:"hipHostFree"`
	Set           func(at address, to byte, bytes uint64, on handle) status   `cuda:"cuMemsetD8Async" hip:"hipMemsetD8Async"`
	NewStream     func(stream *handle, flags uint32) status                   `cuda:"cuStreamCreate" hip:"hipStreamCreateWithFlags"`
	Query         func(stream handle) status                                  `cuda:"cuStreamQuery" hip:"hipStreamQuery"`
	Load          func(module *handle, image *byte) status                    `cuda:"cuModuleLoadData" hip:"hipModuleLoadData"`
	Function      func(function *handle, module handle, name string) status   `cuda:"cuModuleGetFunction" hip:"hipModuleGetFunction"`
	Limit         func(value *int32, attribute int32, function handle) status `cuda:"cuFuncGetAttribute" hip:"hipFuncGetAttribute"`

	CopyCUDA func(to, from unsafe.Pointer, bytes uint64, on handle) status             `cuda:"cuMemcpyAsync"`
	CopyHIP  func(to, from unsafe.Pointer, bytes uint64, kind int32, on handle) status `hip:"hipMemcpyAsync"`

	Launch func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32, on handle, parameters, extra *unsafe.Pointer) status `cuda:"cuLaunchKernel" hip:"hipModuleLaunchKernel"`
}

// compilerAPI is what Stride calls of NVRTC and of hipRTC.
type compilerAPI struct {
	Version  func(major, minor *int32) status                                                      `cuda:"nvrtcVersion" hip:"hiprtcVersion"`
	Create   func(program *handle, source, name string, headers int32, texts, names **byte) status `cuda:"nvrtcCreateProgram" hip:"hiprtcCreateProgram"`
	Compile  func(program handle, count int32, options **byte) status                              `cuda:"nvrtcCompileProgram" hip:"hiprtcCompileProgram"`
	LogSize  func(program handle, size *uint64) status                                             `cuda:"nvrtcGetProgramLogSize" hip:"hiprtcGetProgramLogSize"`
	Log      func(program handle, log *byte) status                                                `cuda:"nvrtcGetProgramLog" hip:"hiprtcGetProgramLog"`
	CodeSize func(program handle, size *uint64) status                                             `cuda:"nvrtcGetCUBINSize" hip:"hiprtcGetCodeSize"`
	Code     func(program handle, code *byte) status                                               `cuda:"nvrtcGetCUBIN" hip:"hiprtcGetCode"`
	Destroy  func(program *handle) status                                                          `cuda:"nvrtcDestroyProgram" hip:"hiprtcDestroyProgram"`
}

// hipProperties is hipDeviceProp_t as the function without a suffix fills it, which every release keeps for older programs.
type hipProperties struct {
	_            [396]byte
	Architecture [256]byte
	_            [140]byte
}

// Numbers that both vendors use.
const (
	outOfMemory status = 2
	notFound    status = 500
	notReady    status = 600

	nonBlockingStream = 1
	attachGlobal      = 1
	mappedToDevice    = 2

	// Attributes of a function.
	maxBlockLanes, staticSharedBytes, localBytes = 0, 1, 3
)

// Numbers that one of them uses.
const (
	cudaMajor, cudaMinor = 75, 76
	hipCopyAnywhere      = 4
	// Without it, a kernel's writes to pinned memory may stay in its caches until it ends.
	hipCoherent = 0x40000000
)

// A vendor is what differs between CUDA and HIP, besides the names of their functions.
type vendor struct {
	space                    protocol.Space
	driverName, compilerName string
	// The libraries' file names, newest first, and where else than on the loader's path they may be.
	drivers, compilers []string
	rootVariable, root string

	multiprocessors, threadsEach, warpLanes int32 // attributes of a device
	pinFlags                                uint32
	// someArchitecture serves to try the compiler where there is no GPU.
	someArchitecture string
}

func vendorOf(space protocol.Space) vendor {
	if space == protocol.HIP {
		return vendor{
			space: space, driverName: "HIP", compilerName: "hipRTC",
			drivers: []string{"libamdhip64.so.7", "libamdhip64.so.6"}, compilers: []string{"libhiprtc.so.7", "libhiprtc.so.6"},
			rootVariable: "ROCM_PATH", root: "/opt/rocm",
			multiprocessors: 63, threadsEach: 57, warpLanes: 87, pinFlags: mappedToDevice | hipCoherent, someArchitecture: "gfx90a",
		}
	}
	return vendor{
		space: space, driverName: "CUDA", compilerName: "NVRTC",
		drivers: []string{"libcuda.so.1"}, compilers: []string{"libnvrtc.so.13", "libnvrtc.so.12"},
		rootVariable: "CUDA_HOME", root: "/usr/local/cuda",
		multiprocessors: 16, threadsEach: 39, warpLanes: 10, pinFlags: mappedToDevice, someArchitecture: "sm_90",
	}
}
