package format

import (
	"errors"
	"fmt"
	"reflect"
)

// Targets turns the operands of a scan into ones through which the real fmt fills the same memory.
func (p *Printer) Targets(operands []any) []any {
	targets := make([]any, len(operands))
	for i, operand := range operands {
		targets[i] = operand
		if t, _ := p.machine.Open(operand); t != nil {
			targets[i] = p.target(p.open(operand))
		}
	}
	return targets
}

func (p *Printer) target(v value) any {
	switch {
	case v.has("Scan"):
		var scan func(fmt.ScanState, rune) error
		p.bind(v, "Scan", &scan)
		return scanner(scan)
	case v.kind != reflect.Pointer:
		return failing("type not a pointer: " + v.name)
	case v.address() == nil:
	case v.elem.isBasic():
		return value{v.elem, v.address()}.basic().Addr().Interface()
	case v.elem.kind == reflect.Slice && v.elem.elem.kind == reflect.Uint8:
		return (*[]byte)(v.address())
	}
	return failing("can't scan type: " + v.name)
}

type scanner func(fmt.ScanState, rune) error

func (scan scanner) Scan(state fmt.ScanState, verb rune) error { return scan(state, verb) }

func failing(message string) scanner {
	return func(fmt.ScanState, rune) error { return errors.New(message) }
}
