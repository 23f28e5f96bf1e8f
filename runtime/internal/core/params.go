package core

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"stride/runtime/protocol"
)

// paramsRead has the names that the program has asked for, whether they were set or not.
var paramsRead map[string]bool

// Param gives the text that a run-time parameter was set to.
func Param(name string) (text string, set bool) {
	if config.Params == nil {
		config.Params = paramsIn(os.Args[1:])
	}
	if paramsRead == nil {
		paramsRead = map[string]bool{}
	}
	paramsRead[name] = true
	text, set = config.Params[name]
	return text, set
}

// paramsIn finds each --set on the command line of a program under go run.
func paramsIn(args []string) protocol.Params {
	params := protocol.Params{}
	for i, arg := range args {
		setting, found := strings.CutPrefix(arg, "--set=")
		if arg == "--set" {
			setting, found = strings.Join(args[i+1:min(i+2, len(args))], ""), true
		}
		if !found {
			continue
		}
		if err := params.Set(setting); err != nil {
			Fail("--set %q: %v", setting, err)
		}
	}
	return params
}

// IntParam is a parameter as a whole number, which may be written with an exponent.
func IntParam(name string, otherwise int) int {
	text, set := Param(name)
	if !set {
		return otherwise
	}
	if value, err := strconv.Atoi(text); err == nil {
		return value
	}
	const exact = 1 << 53 // past which a float64 would round what was typed
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case math.Abs(value) >= exact:
		Fail("parameter %q is set to %q, which is too large", name, text)
	case err != nil || value != math.Trunc(value):
		Fail("parameter %q is set to %q, but must be a whole number, such as 4096 or 1e6", name, text)
	}
	return int(value)
}

// FloatParam is a parameter as a finite number.
func FloatParam(name string, otherwise float64) float64 {
	text, set := Param(name)
	if !set {
		return otherwise
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		Fail("parameter %q is set to %q, but must be a finite number, such as 0.5 or 1e-3", name, text)
	}
	return value
}

// UnreadParams has a sentence for each parameter that was set, but that the program has not asked for.
func UnreadParams() (notes []string) {
	asked := "It asked for none; par.IntParam reads one."
	if len(paramsRead) > 0 {
		asked = "It asked for " + strings.Join(slices.Sorted(maps.Keys(paramsRead)), ", ") + "."
	}
	for _, name := range slices.Sorted(maps.Keys(config.Params)) {
		if !paramsRead[name] {
			notes = append(notes, fmt.Sprintf("Setting %q had no effect, since the program never read that parameter. %s", name, asked))
		}
	}
	return notes
}
