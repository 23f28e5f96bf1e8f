package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"stride/runtime/protocol"
)

// Compiler is NVRTC or hipRTC, which need no GPU. It is safe for concurrent use.
type Compiler struct {
	vendor
	api          compilerAPI
	major, minor int32
}

// OpenCompiler loads the compiler of a space.
func OpenCompiler(space protocol.Space) (*Compiler, error) {
	c := &Compiler{vendor: vendorOf(space)}
	if _, err := c.bind(&c.api, c.compilers); err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", c.compilerName, err)
	}
	c.api.Version(&c.major, &c.minor)
	return c, nil
}

// CheckCompiler compiles a small kernel, and describes the compiler that did.
func CheckCompiler(space protocol.Space) (description string, err error) {
	c, err := OpenCompiler(space)
	if err != nil {
		return "", err
	}
	if _, err := c.Compile(copySource, c.Flags(c.someArchitecture)); err != nil {
		return "", err
	}
	return c.String(), nil
}

func (c *Compiler) String() string {
	if c.space == protocol.HIP { // whose number is not that of any release
		return c.compilerName
	}
	return fmt.Sprintf("%s %d.%d", c.compilerName, c.major, c.minor)
}

func (c *Compiler) atLeast(major, minor int32) bool {
	return c.major > major || c.major == major && c.minor >= minor
}

// nativeFlags are for a hand-written kernel, which is compiled as the vendor's own tools would.
func (c *Compiler) nativeFlags(architecture string) []string {
	if c.space == protocol.HIP {
		return []string{"--offload-arch=" + architecture, "-std=c++17", "-O3", "-w"}
	}
	flags := []string{"--gpu-architecture=" + architecture, "--std=c++17", "-w"}
	if c.atLeast(12, 9) {
		flags = append(flags, "--no-cache") // which is on disk, and would be shared between learners
	}
	return flags
}

// Flags are for an emitted kernel, whose arithmetic must not be fused.
func (c *Compiler) Flags(architecture string) []string {
	flags := c.nativeFlags(architecture)
	if c.space == protocol.HIP {
		return append(flags, "-ffp-contract=off", "-fno-strict-aliasing")
	}
	if flags = append(flags, "--fmad=false", "--device-int128"); c.atLeast(12, 4) {
		flags = append(flags, "--minimal")
	}
	return flags
}

// sourceName is what the compiler's messages call the source.
const sourceName = "kernel"

// Compile returns machine code. Its error has the compiler's messages.
func (c *Compiler) Compile(source string, flags []string) ([]byte, error) {
	var program handle
	if failure := c.api.Create(&program, source, sourceName, 0, nil, nil); failure != 0 {
		return nil, fmt.Errorf("%s cannot take a program (error %d)", c.compilerName, failure)
	}
	defer c.api.Destroy(&program)
	fetch := func(size func(handle, *uint64) status, get func(handle, *byte) status) []byte {
		var length uint64
		if size(program, &length) != 0 || length == 0 {
			return nil
		}
		data := make([]byte, length+1)
		if get(program, &data[0]) != 0 {
			return nil
		}
		return data
	}

	options := make([]*byte, len(flags))
	for i, flag := range flags {
		options[i] = unsafe.StringData(flag + "\x00")
	}
	failure := c.api.Compile(program, int32(len(options)), &options[0])
	runtime.KeepAlive(options)
	if failure != 0 {
		return nil, fmt.Errorf("%s failed (error %d):\n%s", c.compilerName, failure, strings.TrimSpace(terminated(fetch(c.api.LogSize, c.api.Log))))
	}
	code := fetch(c.api.CodeSize, c.api.Code)
	if code == nil {
		return nil, errors.New(c.compilerName + " gave no machine code")
	}
	return code, nil
}
