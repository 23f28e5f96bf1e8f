package interp

import (
	"testing"

	"stride/runtime/internal/check"
)

func TestOurOwnSlipsAreToldFromTheProgramsPanics(t *testing.T) {
	var none []int
	var table map[int]int
	for _, test := range []struct {
		name  string
		raise func()
		want  bool
	}{
		{"an index in the interpreter", func() { _ = none[len(table)] }, true},
		{"the program's nil pointer", check.Nil, false},
		{"the program's division", check.DivideByZero, false},
	} {
		func() {
			defer func() {
				if failure := recover(); failure == nil || isOurFault(failure) != test.want {
					t.Errorf("%s: %v is blamed wrongly", test.name, failure)
				}
			}()
			test.raise()
		}()
	}
}
