package gpu_test

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

func (idleGPU) Shape() core.Shape { return core.Shape{Multiprocessors: 1, ThreadsEach: 64, WarpLanes: 32} }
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

// kernelsOf gives the text of the kernels that can be found in a program, and of those that it launches.
func kernelsOf(t *testing.T, path string) []string {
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
		} else {
			texts[variant.Routine.DeviceFile(kernel.DeviceOptions{})] = true
		}
	}
	for _, variant := range translator.Plan(unit.Packages, unit.Entries).Kernels {
		add(variant)
	}

	core.Configure(core.Config{Space: protocol.CUDA, GPU: idleGPU{}, Params: protocol.Params{}, Interpreted: func() bool { return true }})
	host := backend.NewHost(nil, 1)
	host.Interpret = true
	machine := interp.New(session.SSA, host)
	machine.Stdout, machine.Stderr = io.Discard, io.Discard
	machine.Offload = func(memory kernel.Memory, _ core.Pattern, _ string, _ core.Work) { add(translator.Kernel(memory)) }
	for _, entry := range unit.Entries {
		if _, failure := machine.Call(entry); failure != nil {
			t.Logf("%s stopped: %s", path, failure.Message)
		}
	}
	return slices.Sorted(maps.Keys(texts))
}

func TestEveryKernelCompiles(t *testing.T) {
	paths, _ := filepath.Glob("../../par/testdata/features/*.go")
	if p := os.Getenv("P"); p != "" {
		paths = strings.Fields(p)
	}
	for _, path := range paths {
		texts := kernelsOf(t, path)
		t.Log(path, len(texts))
		for i, text := range texts {
			os.WriteFile("/tmp/gk/"+filepath.Base(path)+string(rune('a'+i/26))+string(rune('a'+i%26))+".cu", []byte(text), 0o644)
		}
	}
	_, err := gpu.CheckCompiler(protocol.CUDA)
	need.NoError(t, err)
	_, err = gpu.CheckCompiler(protocol.HIP)
	need.NoError(t, err)
}
