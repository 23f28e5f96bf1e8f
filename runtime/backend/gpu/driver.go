package gpu

import (
	"fmt"
	"runtime"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// A driver is a vendor's library, and the first GPU that this process is allowed to see.
type driver struct {
	vendor
	api     driverAPI
	device  int32
	context handle
	info    protocol.Device
	shape   core.Shape
}

// A driverError is a call's failure.
type driverError struct {
	status
	text string
}

func (e driverError) Error() string { return e.text }

// check gives nil for success, and otherwise an error in the driver's words.
func (d *driver) check(deed string, result status) error {
	if result == 0 {
		return nil
	}
	var text *byte
	if d.space == protocol.HIP {
		text = d.api.ExplainHIP(result)
	} else {
		d.api.ExplainCUDA(result, &text)
	}
	return driverError{result, fmt.Sprintf("%s: %s (%s error %d)", deed, stringAt(text), d.driverName, result)}
}

// openDriver finds the GPU and describes it, which takes about half of the time that starting it does.
func openDriver(space protocol.Space) (*driver, error) {
	d := &driver{vendor: vendorOf(space)}
	addresses, err := d.bind(&d.api, d.drivers)
	if err != nil {
		return nil, fmt.Errorf("cannot load %s's driver: %w", d.driverName, err)
	}
	d.api.shortcut(addresses)
	if err := d.check("starting the driver", d.api.Init(0)); err != nil {
		return nil, err
	}
	if err := d.check("looking for a GPU", d.api.Get(&d.device, 0)); err != nil {
		return nil, err
	}
	return d, d.describe()
}

func (d *driver) describe() error {
	var failure status
	attribute := func(which int32) int {
		var value int32
		failure = max(failure, d.api.Attribute(&value, which, d.device))
		return int(value)
	}
	d.shape = core.Shape{Multiprocessors: attribute(d.multiprocessors), ThreadsEach: attribute(d.threadsEach), WarpLanes: attribute(d.warpLanes)}
	name, version := make([]byte, 256), int32(0)
	failure = max(failure, d.api.Name(&name[0], int32(len(name)), d.device), d.api.Version(&version))
	d.info = protocol.Device{Name: terminated(name), Multiprocessors: d.shape.Multiprocessors, WarpLanes: d.shape.WarpLanes}
	if d.space == protocol.HIP {
		properties := new(hipProperties)
		failure = max(failure, d.api.Properties(properties, d.device))
		d.info.Architecture, d.info.Driver = terminated(properties.Architecture[:]), fmt.Sprintf("HIP %d.%d", version/1e7, version/1e5%100)
	} else {
		d.info.Architecture = fmt.Sprintf("sm_%d%d", attribute(cudaMajor), attribute(cudaMinor))
		d.info.Driver = fmt.Sprintf("CUDA %d.%d", version/1000, version/10%100)
	}
	return d.check("asking what the GPU is", failure)
}

// enter ties the calling goroutine to its thread, and that to the GPU, until it calls runtime.UnlockOSThread.
func (d *driver) enter() error {
	runtime.LockOSThread()
	if d.space == protocol.HIP { // whose threads all begin on the first GPU
		return nil
	}
	if d.context == 0 {
		if err := d.check("starting the GPU", d.api.RetainContext(&d.context, d.device)); err != nil {
			return err
		}
	}
	return d.check("starting the GPU", d.api.SetContext(d.context))
}

func (d *driver) room() (free, total int64, err error) {
	var unused, all uint64
	err = d.check("asking how much memory is free", d.api.Room(&unused, &all))
	return int64(unused), int64(all), err
}

func (d *driver) allocate(space core.MemorySpace, bytes int64) (address, error) {
	var at address
	var result status
	switch size := uint64(max(1, bytes)); space {
	case core.Shared:
		result = d.api.Manage(&at, size, attachGlobal)
	case core.Pinned:
		result = d.api.Pin(&at, size, d.pinFlags)
	default:
		result = d.api.Allocate(&at, size)
	}
	return at, d.check("allocating", result)
}

func (d *driver) free(space core.MemorySpace, at address) error {
	if space == core.Pinned {
		return d.check("freeing", d.api.Unpin(at))
	}
	return d.check("freeing", d.api.Free(at))
}

func (d *driver) copyBytes(to, from unsafe.Pointer, bytes int, on handle) error {
	if d.space == protocol.HIP {
		return d.check("copying", d.api.CopyHIP(to, from, uint64(bytes), hipCopyAnywhere, on))
	}
	return d.check("copying", d.api.CopyCUDA(to, from, uint64(bytes), on))
}

// A function is a loaded kernel.
type function struct {
	handle
	// maxLanes is the largest block that has registers enough.
	maxLanes int
	// sharedBytes is what it declares for each block, and localBytes what each lane keeps outside registers.
	sharedBytes, localBytes int
}

func (d *driver) load(code []byte, name string) (f function, err error) {
	var module handle
	result := d.api.Load(&module, &code[0])
	if result == 0 {
		result = d.api.Function(&f.handle, module, name)
	}
	for attribute, field := range map[int32]*int{maxBlockLanes: &f.maxLanes, staticSharedBytes: &f.sharedBytes, localBytes: &f.localBytes} {
		if value := int32(0); result == 0 {
			result = d.api.Limit(&value, attribute, f.handle)
			*field = int(value)
		}
	}
	return f, d.check("loading a kernel", result)
}
