package gpu_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"stride/internal/need"
	"stride/runtime/backend"
	"stride/runtime/backend/gpu"
	"stride/runtime/front"
	"stride/runtime/internal/core"
	"stride/runtime/interp"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// idleGPU has the host's memory and runs no kernel, which lets a program come to each of its launches.
type idleGPU struct{}

func (idleGPU) Shape() core.Shape {
	return core.Shape{Multiprocessors: 1, ThreadsEach: 64, WarpLanes: 32}
}
func (idleGPU) Allocate(_ *core.Allocation, bytes int64, _ bool) (unsafe.Pointer, error) {
	return unsafe.Pointer(&make([]uint64, bytes/8+1)[0]), nil
}
func (idleGPU) Free(core.MemorySpace, unsafe.Pointer, int64) {}
func (idleGPU) Copy(dst, src core.Handle, _ int)             { core.CopyOnHost(dst, src) }
func (idleGPU) Fill(dst core.Handle, value unsafe.Pointer)   { core.FillOnHost(dst, value) }
func (idleGPU) Wait(int)                                     {}
func (idleGPU) Drain()                                       {}
func (idleGPU) Peek(_, _ unsafe.Pointer, _ int)              {}
func (idleGPU) Receive(unsafe.Pointer, int)                  {}
func (idleGPU) LaunchNative(*core.NativeLaunch)              {}

// kernelsOf gives the kernels that can be found in a program, and, if it is run, those that it launches.
func kernelsOf(t *testing.T, path string, run bool) (kernels []*kernel.Routine) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	session := front.NewSession()
	session.Family = protocol.GPUFamily
	unit, err := session.Program(protocol.File{Name: path, Source: source})
	if err != nil {
		t.Fatal(err)
	}
	translator, texts := kernel.NewTranslator(), map[string]bool{}
	translator.ForGPU = true
	add := func(variant *kernel.Variant) {
		if variant.Refusal != nil {
			t.Errorf("%s: %v", session.SSA.Fset.Position(variant.Refusal.Trace[0]), variant.Refusal)
		} else if text := variant.Routine.DeviceKernel("", kernel.DeviceOptions{}); !texts[text] {
			texts[text], kernels = true, append(kernels, variant.Routine)
		}
	}
	for _, variant := range translator.Plan(unit.Packages, unit.Entries).Kernels {
		add(variant)
	}

	if !run {
		return kernels
	}
	core.Configure(core.Config{Space: protocol.CUDA, GPU: idleGPU{}, Params: protocol.Params{}, Interpreted: func() bool { return true }})
	host := backend.NewHost(nil, 1)
	host.Interpret = true
	machine := interp.New(session.SSA, host)
	machine.Stdout, machine.Stderr = io.Discard, io.Discard
	machine.Offload = func(memory kernel.Memory, _ core.Pattern, _ string, _ core.Work) { add(translator.Kernel(memory)) }
	for _, entry := range unit.Entries {
		if _, failure := machine.Call(entry); failure != nil {
			t.Fatalf("%s did not come to all its launches: %s", path, failure.Message)
		}
	}
	return kernels
}

func onEachTarget(t *testing.T, test func(t *testing.T, compile func(source string))) {
	for architecture, space := range map[string]protocol.Space{"sm_90": protocol.CUDA, "gfx90a": protocol.HIP, "gfx942": protocol.HIP} {
		t.Run(architecture, func(t *testing.T) {
			compiler, err := gpu.OpenCompiler(space)
			need.NoError(t, err)
			// hipRTC compiles one program at a time, so only NVRTC gains from running beside it.
			t.Parallel()
			test(t, func(source string) {
				if code, err := compiler.Compile(source, compiler.Flags(architecture)); err != nil {
					t.Error(err)
				} else if !strings.HasPrefix(string(code), "\x7fELF") {
					t.Errorf("the code begins %.16q", code)
				}
			})
		})
	}
}

func fileOf(kernels []*kernel.Routine, options kernel.DeviceOptions) string {
	var text strings.Builder
	text.WriteString(kernel.DeviceHeader(options))
	for i, k := range kernels {
		text.WriteString(k.DeviceKernel(fmt.Sprint("kernel", i), options))
	}
	return text.String()
}

func TestEveryTestKernelCompiles(t *testing.T) {
	programs := map[string][]*kernel.Routine{}
	// The feature programs go on after a wrong result. The others would stop, so they are only read.
	for pattern, run := range map[string]bool{
		"../../par/testdata/features/*.go": true, "../../par/testdata/*.go": false, "../../fad/matvec/main.go": false,
		"../../../bench/programs/kernels.go": false, "../../kernel/testdata/language.go": false, "testdata/*.go": false,
	} {
		paths, _ := filepath.Glob(pattern)
		if paths == nil {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			programs[path] = kernelsOf(t, path, run)
		}
	}
	if kernels := programs["../../par/testdata/features/reducers.go"]; len(kernels) < 20 {
		t.Fatalf("only %d kernels were found for the reducers", len(kernels))
	}
	onEachTarget(t, func(t *testing.T, compile func(string)) {
		for _, kernels := range programs {
			compile(fileOf(kernels, kernel.DeviceOptions{}))
		}
		compile(fileOf(programs["../../par/testdata/features/teams.go"], kernel.DeviceOptions{Guarded: true, Turns: true, Wide: true, Large: true}))
		compile(fileOf(programs["testdata/ordering.go"], kernel.DeviceOptions{Lanes: 1, Threads: 64}))
	})
}
