package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"stride/runtime/protocol"
	"stride/sandbox"
)

// addLimitFlags lets flags change limits, whose present values are the defaults.
func addLimitFlags(command *cobra.Command, limits *sandbox.Limits) {
	flags := command.Flags()
	flags.Var((*timeValue)(&limits.Time), "timeout", "limit on running time, such as 500ms or 2m")
	flags.Var((*sizeValue)(&limits.Memory), "memory", "limit on memory, such as 512MiB")
	flags.Var((*sizeValue)(&limits.Output), "max-output", "limit on output")
}

// addSandboxFlags lets flags choose the sandbox, starting from config.
func addSandboxFlags(command *cobra.Command, config *sandbox.Config) {
	*config = config.WithDefaults()
	flags := command.Flags()
	flags.Var(choiceValue[sandbox.Kind]{&config.Kind, sandbox.Kinds()}, "sandbox", "what isolates programs; containers need a Docker engine, at $DOCKER_HOST if that is set")
	flags.StringVar(&config.Images.CPU, "cpu-image", config.Images.CPU, "`IMAGE` of the containers for threads, serial and sim")
	flags.StringVar(&config.Images.CUDA, "cuda-image", config.Images.CUDA, "`IMAGE` of the containers for cuda")
	flags.StringVar(&config.Images.HIP, "hip-image", config.Images.HIP, "`IMAGE` of the containers for hip")
	flags.UintVar(&config.ContainerCores, "container-cores", config.ContainerCores, "`N` cores for each container (default: all)")
	flags.Var((*sizeValue)(&config.TotalMemory), "total-memory", "limit on what all programs hold together (default: three quarters of the machine's)")
	flags.Var((*sizeValue)(&config.DeviceMemory), "device-memory", "limit on a program's Views in GPU memory")
}

// timeValue is a flag that holds a positive duration.
type timeValue time.Duration

func (v *timeValue) Type() string   { return "duration" }
func (v *timeValue) String() string { return time.Duration(*v).String() }

func (v *timeValue) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return errors.New("want a positive time with its unit, such as 30s")
	}
	*v = timeValue(duration)
	return nil
}

// sizeValue is a flag that holds a positive number of bytes.
type sizeValue int64

func (v *sizeValue) Type() string { return "size" }

func (v *sizeValue) String() string {
	if *v == 0 {
		return "" // so that the help shows no default
	}
	return humanize.IBytes(uint64(*v))
}

func (v *sizeValue) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	// The parser would read 1,5GiB as 15 GiB.
	if err != nil || bytes == 0 || bytes > math.MaxInt64/2 || strings.Contains(text, ",") {
		return errors.New("want a positive size, such as 512MiB or 1.5GiB")
	}
	*v = sizeValue(bytes)
	return nil
}

// paramsValue is a flag that collects run-time parameters.
type paramsValue struct{ protocol.Params }

func (paramsValue) Type() string   { return "name=value" }
func (paramsValue) String() string { return "" }

// choiceValue is a flag that holds one of a few words.
type choiceValue[T ~string] struct {
	value   *T
	choices []T
}

func (v choiceValue[T]) Type() string   { return join(v.choices, "|") }
func (v choiceValue[T]) String() string { return string(*v.value) }

func (v choiceValue[T]) Set(text string) error {
	*v.value = T(text)
	return checkChoice(*v.value, v.choices)
}

// choicesValue is a flag that collects any of a few words, with commas between.
type choicesValue[T ~string] struct {
	values  *[]T
	choices []T
}

func (v choicesValue[T]) Type() string   { return join(v.choices, ",") }
func (v choicesValue[T]) String() string { return join(*v.values, ",") }

func (v choicesValue[T]) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		value := T(strings.TrimSpace(word))
		if err := checkChoice(value, v.choices); err != nil {
			return err
		}
		*v.values = append(*v.values, value)
	}
	return nil
}

func checkChoice[T ~string](value T, choices []T) error {
	if !slices.Contains(choices, value) {
		return fmt.Errorf("want %s", join(choices, " or "))
	}
	return nil
}

func join[T ~string](words []T, separator string) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, separator)
}
