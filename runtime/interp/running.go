package interp

import "go/token"

// Running is the place that is being run, and then the calls that led there.
func (m *Machine) Running() []token.Pos { return m.trace() }
