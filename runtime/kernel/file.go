package kernel

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"stride/runtime/internal/intrinsic"
)

var (
	//go:embed headers/types.h
	typesHeader string
	//go:embed headers/cpu.h
	cpuHeader string
	//go:embed headers/calls.h
	callsHeader string
	//go:embed headers/gpu.h
	gpuHeader string
	//go:embed headers/common.h
	commonHeader string
)

// File is the C text of a library in which routines[i] is named Symbol(i).
func File(routines []*Routine) string {
	var text strings.Builder
	text.WriteString(typesHeader + cpuHeader + commonHeader)
	if slices.ContainsFunc(routines, (*Routine).Recurses) {
		text.WriteString(callsHeader)
	}
	for i, routine := range routines {
		// Compilers heed restrict only on parameters, so with it there are two functions.
		name := Symbol(i)
		if parameters, passed, prologue := routine.opening(); routine.Recurses() {
			fmt.Fprintf(&text, "\n#undef PROCEDURE\n#define PROCEDURE(number) %s_##number\n%s", name, routine.procedures)
			fmt.Fprintf(&text, "static i64 PROCEDURE(body)(CALL_PARAMETERS) {\n%s}\n", routine.body)
			fmt.Fprintf(&text, "i64 %s(PARAMETERS) { return on_stack(arguments, frame, frame->depth, PROCEDURE(body), frame->top); }\n", name)
		} else if parameters == "" {
			fmt.Fprintf(&text, "\ni64 %s(PARAMETERS) {\n%s%s}\n", name, prologue, routine.body)
		} else {
			fmt.Fprintf(&text, "\nstatic __attribute__((noinline)) i64 restricted_%s(PARAMETERS%s) {\n%s%s}\n", name, parameters, prologue, routine.body)
			fmt.Fprintf(&text, "i64 %s(PARAMETERS) { return restricted_%[1]s(ARGUMENTS%s); }\n", name, passed)
		}
	}
	return text.String()
}

// Symbol names a routine in its File.
func Symbol(i int) string { return fmt.Sprint("routine", i) }

// DeviceSymbol names the kernel in a DeviceFile.
const DeviceSymbol = "stride_kernel"

// DeviceOptions are what a launch may need of a kernel beyond the usual.
type DeviceOptions struct {
	// Guarded fails at an access through a pointer that has the Unreachable bit.
	Guarded bool
	// Turns says that there are fewer blocks or threads than the launch has work for.
	Turns bool
	// Wide is for Views that span 2^32 elements or more.
	Wide bool
	// Large keeps to so few registers that a block of any size can start.
	Large bool
	// Lanes and Threads fix a block's shape, unless they are 0.
	Lanes, Threads int
}

// DeviceFile is a kernel as CUDA or HIP C++.
func (r *Routine) DeviceFile(options DeviceOptions) string {
	return DeviceHeader(options) + r.DeviceKernel(DeviceSymbol, options)
}

// DeviceHeader comes before any number of DeviceKernels that have the same options.
func DeviceHeader(options DeviceOptions) string {
	guard, position := "", u32
	if options.Wide {
		position = u64
	}
	if options.Guarded {
		guard = "if (RARELY((i64)(address) < 0)) { OPERAND(0, address); return site; }"
	}
	return fmt.Sprintf(`#define GUARD(address, site) %s
#define ONE_TURN %t
#define Position %v
#define FIXED_LANES %d
#define FIXED_THREADS %d
#define PRINTED_WORDS %d
#define FAILURES %d
`, guard, !options.Turns, position, options.Lanes, options.Threads, PrintedWords, len(DeviceReport{}.Failures)) + typesHeader + gpuHeader + commonHeader
}

// DeviceKernel defines a kernel. Its one parameter is a DeviceLaunch, and then its arguments or their address.
func (r *Routine) DeviceKernel(name string, options DeviceOptions) string {
	bounds, words, arguments := "", max(1, r.Words), "parameters.words"
	if options.Large {
		bounds = "__launch_bounds__(1024) "
	} else if options.Threads > 0 && !r.hasTeams {
		bounds = "AMPLE_REGISTERS "
	}
	if r.ArgumentsAside() {
		words, arguments = 1, "(const u64 *)GLOBAL(parameters.words[0])"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\nnamespace in_%s {", name)
	if r.Needs.SharedBytes > 0 {
		fmt.Fprintf(&text, "\n__shared__ u64 shared_cells[%d];", wordsFor(r.Needs.SharedBytes))
	}
	parameters, passed, prologue := r.opening()
	fmt.Fprintf(&text, "\nINLINE i64 routine(PARAMETERS%s) {\n%s%s}\n", parameters, prologue, r.body)
	fmt.Fprintf(&text, `
struct Parameters { Launch launch; u64 words[%d]; };
extern "C" __global__ void %s%s(const IN_PLACE Parameters parameters) {
	const u64 *arguments = %s;
	volatile u64 operands[%d]; // in memory, or they would take registers from the kernel
	u64 iteration = NOT_SAID;
	if (i64 site = routine(ARGUMENTS%s)) fail(parameters.launch, site, iteration, operands, %[5]d);
}
}
`, words, bounds, name, arguments, max(1, r.operands), passed)
	return text.String()
}

// opening declares the shape words and switches under the routine's facts. Restricted pointers are further parameters.
func (r *Routine) opening() (parameters, passed, prologue string) {
	restricted := len(r.facts) > 0 && r.facts[len(r.facts)-1] != 0
	for i, shape := range r.shapeWords {
		argument := fmt.Sprintf("arguments[%d]", shape.view.word+shape.word)
		switch {
		case shape.word == intrinsic.ViewData && restricted:
			parameters, passed = parameters+", ptr __restrict__ "+shape.name, passed+", GLOBAL("+argument+")"
		case shape.word == intrinsic.ViewData:
			prologue += fmt.Sprintf("\tconst ptr %s = GLOBAL(%s);\n", shape.name, argument)
		case r.facts[i] != 0:
			prologue += fmt.Sprintf("\tconst i64 %s = %d;\n", shape.name, r.facts[i])
		default:
			prologue += fmt.Sprintf("\tconst i64 %s = %s;\n", shape.name, argument)
		}
	}
	for i, s := range r.switches {
		state := fmt.Sprintf("((u8 *)arguments)[%d]", s.at)
		if fact := r.facts[len(r.shapeWords)+i]; fact != 0 {
			state = fmt.Sprint(fact - off)
		}
		prologue += fmt.Sprintf("\tconst bool %s = %s;\n", s.name, state)
	}
	return parameters, passed, prologue
}
