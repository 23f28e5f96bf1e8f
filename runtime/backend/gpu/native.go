package gpu

import (
	_ "embed"
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

//go:embed headers/native.h
var nativeHeader string

const maxNativeShared = 48 << 10

// nativeView is the View of nativeHeader.
type nativeView struct {
	data             address
	extents, strides core.Index
}

func cTypeOf(value any) string {
	return map[reflect.Kind]string{
		reflect.Bool: "bool", reflect.Float32: "float", reflect.Float64: "double",
		reflect.Int: "long", reflect.Int8: "signed char", reflect.Int16: "short", reflect.Int32: "int", reflect.Int64: "long",
		reflect.Uint: "unsigned long", reflect.Uint8: "unsigned char", reflect.Uint16: "unsigned short", reflect.Uint32: "unsigned",
		reflect.Uint64: "unsigned long",
	}[reflect.ValueOf(value).Kind()]
}

// signature declares the kernel that a launch's arguments suit.
func signature(launch *core.NativeLaunch) string {
	if !token.IsIdentifier(launch.Name) {
		core.Fail("%q is not the name of a kernel", launch.Name)
	}
	parameters := make([]string, len(launch.Arguments))
	for i, argument := range launch.Arguments {
		if parameters[i] = cTypeOf(argument.Value); parameters[i] == "" {
			core.Fail("kernel %q: argument %d must be a boolean, a number of a built-in type, or a View of those", launch.Name, i+1)
		}
		if argument.View.View != nil {
			parameters[i] = fmt.Sprintf("View%d<%s>", argument.View.Rank, parameters[i])
		}
	}
	return fmt.Sprintf("__global__ void %s(%s)", launch.Name, strings.Join(parameters, ", "))
}

// nativeSource declares the kernel first. Only a definition with the same parameters then has the name that is looked for.
func nativeSource(launch *core.NativeLaunch) string {
	return fmt.Sprintf("%sextern \"C\" %s;\n#line 1\n%s", nativeHeader, signature(launch), launch.Source)
}

func (d *Device) nativeFunction(launch *core.NativeLaunch) function {
	key := signature(launch) + launch.Source
	if known, ok := d.natives[key]; ok {
		return known
	}
	loaded, err := d.finish(d.compile(nativeSource(launch), d.compiler.nativeFlags(d.info.Architecture)), launch.Name)
	if failure, ok := errors.AsType[driverError](err); ok && failure.status == notFound {
		err = fmt.Errorf("these arguments need a kernel %s, and the source has none with exactly those parameters", signature(launch))
	} else if ok {
		panic(core.Halt{Verdict: protocol.Internal, Message: err.Error()})
	}
	if err != nil {
		panic(core.Halt{Verdict: protocol.Rejected, Message: fmt.Sprintf("kernel %q: %v", launch.Name, err)})
	}
	d.checkLocals(loaded)
	d.natives[key] = loaded
	return loaded
}

// LaunchNative starts a hand-written kernel.
func (d *Device) LaunchNative(launch *core.NativeLaunch) {
	if !d.AllowNative {
		panic(core.Halt{Verdict: protocol.Rejected, Message: fmt.Sprintf("kernel %q is written by hand, which is not allowed here: "+
			"such a kernel runs only under stride run, or in a container for a notebook or an exercise that allows it", launch.Name)})
	}
	function := d.nativeFunction(launch)
	blocks, threads, iterations := checkGrid(launch, function)
	pointers := make([]unsafe.Pointer, len(launch.Arguments)+1)
	for i, argument := range launch.Arguments {
		pointers[i] = d.nativeArgument(argument)
	}
	s := d.streamOf(launch.Instance)
	core.AsLaunch(core.For, launch.Name, core.Work{End: iterations, Instance: launch.Instance}, func() {
		if iterations == 0 {
			return
		}
		d.flush()
		d.ranNative, s.busy = true, true
		d.must(d.check("starting a kernel", d.api.Launch(function.handle, blocks[0], blocks[1], blocks[2],
			threads[0], threads[1], threads[2], uint32(launch.SharedBytes), s.handle, &pointers[0], nil)))
		runtime.KeepAlive(pointers)
	})
}

func checkGrid(launch *core.NativeLaunch, f function) (blocks, threads [3]uint32, iterations int) {
	mostBlocks, mostThreads := [3]int{maxGridLanes, 65535, 65535}, [3]int{1024, 1024, 64}
	lanes, iterations := 1, 1
	for k := range 3 {
		across, within := launch.Blocks[k], launch.Threads[k]
		if k > 0 && across == 0 {
			across = 1
		}
		if k > 0 && within == 0 {
			within = 1
		}
		if lanes *= within; across < 0 || across > mostBlocks[k] || within < 1 || within > mostThreads[k] || lanes > f.maxLanes {
			core.Fail("kernel %q cannot have %v blocks of %v threads: the limits are %v and %v, and %d threads in a block",
				launch.Name, launch.Blocks, launch.Threads, mostBlocks, mostThreads, f.maxLanes)
		}
		blocks[k], threads[k], iterations = uint32(across), uint32(within), iterations*across*within
	}
	if room := maxNativeShared - f.sharedBytes; launch.SharedBytes < 0 || launch.SharedBytes > room {
		core.Fail("kernel %q asks for %d bytes of shared memory, but there is room for %d", launch.Name, launch.SharedBytes, room)
	}
	return blocks, threads, iterations
}

func (d *Device) nativeArgument(argument core.NativeArgument) unsafe.Pointer {
	if argument.View.View == nil {
		value := reflect.New(reflect.TypeOf(argument.Value))
		value.Elem().Set(reflect.ValueOf(argument.Value))
		return value.UnsafePointer()
	}
	header := argument.View.Header()
	if header.Memory.Space() == core.Host {
		panic(core.SpaceError{View: header.Memory})
	}
	d.inUse[header.Memory] = true
	view := &nativeView{data: address(header.Data)}
	copy(view.extents[:], argument.View.Extents())
	copy(view.strides[:], argument.View.Strides())
	return unsafe.Pointer(view)
}
