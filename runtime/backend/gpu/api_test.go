package gpu

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"stride/internal/need"
	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// passed describes an argument as far as a call depends on it: its size, and that of what a pointer's function writes.
func passed(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return fmt.Sprintf("Pointer<%d>", t.Elem().Size())
	case reflect.String:
		return "Pointer<1>"
	}
	return fmt.Sprintf("Word<%d>", t.Size())
}

const signatureCheck = `
#include <cstddef>
#include <type_traits>
template <int Size> struct Word { template <class T> static constexpr bool is = sizeof(T) == Size && !std::is_floating_point_v<T>; };
template <int Size> struct Pointer { template <class T> static constexpr bool is = std::is_pointer_v<T> && sizeof(std::remove_pointer_t<T>) == Size; };
template <class Result, class... Ours> struct Call {
	template <class R, class... Theirs> static constexpr bool fits(R (*)(Theirs...)) {
		return Result::template is<R> && (Ours::template is<Theirs> && ...);
	}
};
`

// checkAgainstHeaders has a C++ compiler compare each call, and each number, with a vendor's own declarations.
func checkAgainstHeaders(t *testing.T, space protocol.Space, root, includes string, numbers map[string]any) {
	check := func(source string) ([]byte, error) {
		command := exec.Command(need.Program(t, "c++"), "-std=c++17", "-fsyntax-only", "-w", "-I", filepath.Join(root, "include"), "-x", "c++", "-")
		command.Stdin = strings.NewReader(source)
		return command.CombinedOutput()
	}
	if output, err := check(includes); err != nil && space == protocol.CUDA {
		t.Skipf("CUDA's headers are not here:\n%s", output)
	} else if err != nil {
		need.NoError(t, fmt.Errorf("HIP's headers are not here:\n%s", output))
	}
	source := includes + signatureCheck
	for _, api := range []reflect.Type{reflect.TypeFor[driverAPI](), reflect.TypeFor[compilerAPI]()} {
		for field := range api.Fields() {
			if name := field.Tag.Get(string(space)); name != "" {
				parts := []string{passed(field.Type.Out(0))}
				for parameter := range field.Type.Ins() {
					parts = append(parts, passed(parameter))
				}
				source += fmt.Sprintf("static_assert(Call<%s>::fits(%s), %[2]q);\n", strings.Join(parts, ", "), name)
			}
		}
	}
	for theirs, ours := range numbers {
		source += fmt.Sprintf("static_assert(%s == %d, %[1]q);\n", theirs, ours)
	}
	if output, err := check(source); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestHIPCallsMatchAMDsHeaders(t *testing.T) {
	v := vendorOf(protocol.HIP)
	// Later headers give the function without a suffix, and its structure, other names.
	checkAgainstHeaders(t, v.space, cmp.Or(os.Getenv(v.rootVariable), v.root), `
#define __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_deprecated.h>
#undef hipGetDeviceProperties
#undef hipDeviceProp_t
#define hipGetDeviceProperties hipGetDevicePropertiesR0000
#define hipDeviceProp_t hipDeviceProp_tR0000
#endif
`, map[string]any{
		"hipErrorOutOfMemory": outOfMemory, "hipErrorNotFound": notFound, "hipErrorNotReady": notReady,
		"hipStreamNonBlocking": nonBlockingStream, "hipMemAttachGlobal": attachGlobal, "hipMemcpyDefault": hipCopyAnywhere,
		"(hipHostMallocMapped | hipHostMallocCoherent)": v.pinFlags, "HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK": maxBlockLanes,
		"HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES": staticSharedBytes, "HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES": localBytes,
		"hipDeviceAttributeMultiprocessorCount": v.multiprocessors, "hipDeviceAttributeMaxThreadsPerMultiProcessor": v.threadsEach,
		"hipDeviceAttributeWarpSize": v.warpLanes, "offsetof(hipDeviceProp_t, gcnArchName)": unsafe.Offsetof(hipProperties{}.Architecture),
	})
}

func TestCUDACallsMatchNVIDIAsHeaders(t *testing.T) {
	v := vendorOf(protocol.CUDA)
	checkAgainstHeaders(t, v.space, cmp.Or(os.Getenv(v.rootVariable), v.root), "#include <cuda.h>\n#include <nvrtc.h>\n", map[string]any{
		"CUDA_ERROR_OUT_OF_MEMORY": outOfMemory, "CUDA_ERROR_NOT_FOUND": notFound, "CUDA_ERROR_NOT_READY": notReady,
		"CU_STREAM_NON_BLOCKING": nonBlockingStream, "CU_MEM_ATTACH_GLOBAL": attachGlobal, "CU_MEMHOSTALLOC_DEVICEMAP": v.pinFlags,
		"CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES": staticSharedBytes, "CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES": localBytes,
		"CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK": maxBlockLanes, "CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT": v.multiprocessors,
		"CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR": v.threadsEach, "CU_DEVICE_ATTRIBUTE_WARP_SIZE": v.warpLanes,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR": cudaMajor, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR": cudaMinor,
	})
}

func TestHIPsLibraryHasEveryCall(t *testing.T) {
	v := vendorOf(protocol.HIP)
	_, err := v.find(v.drivers)
	need.NoError(t, err)
	d := &driver{vendor: v}
	if _, err := v.bind(&d.api, v.drivers); err != nil {
		t.Fatal(err)
	}
	if err := d.check("allocating", outOfMemory); !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("got %v", err)
	}
}

func TestAHandWrittenKernelCompilesAndItsErrorsHaveItsOwnLines(t *testing.T) {
	view := core.NativeArgument{Value: float32(0), View: core.Handle{View: unsafe.Pointer(new(int)), Rank: 2}}
	launch := &core.NativeLaunch{Name: "scale", Arguments: []core.NativeArgument{view, {Value: 1}}}
	for space, line := range map[protocol.Space]string{protocol.CUDA: sourceName + "(2)", protocol.HIP: sourceName + ":2"} {
		c, err := OpenCompiler(space)
		need.NoError(t, err)
		launch.Source = "__global__ void scale(View2<float> a, long by) {\n a(blockIdx.x, threadIdx.x) *= by * a.size(); }"
		if code, err := c.Compile(nativeSource(launch), c.nativeFlags(c.someArchitecture)); err != nil || !strings.Contains(string(code), "\x00scale\x00") {
			t.Errorf("%s: no kernel named scale (error: %v)", space, err)
		}
		launch.Source = strings.Replace(launch.Source, "by *", "oops *", 1)
		if _, err := c.Compile(nativeSource(launch), c.nativeFlags(c.someArchitecture)); err == nil || !strings.Contains(err.Error(), line) {
			t.Errorf("%s: got %v, want an error at %s", space, err, line)
		}
	}
}
