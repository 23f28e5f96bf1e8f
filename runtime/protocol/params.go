package protocol

import (
	"errors"
	"strings"
)

// Params are the run-time parameters of a program, by name, as they were typed.
type Params map[string]string

// Set adds a setting of the form name=value. It replaces an earlier one of that name.
func (p Params) Set(setting string) error {
	name, value, found := strings.Cut(setting, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return errors.New("want a name and a value, such as n=4096")
	}
	p[name] = strings.TrimSpace(value)
	return nil
}
