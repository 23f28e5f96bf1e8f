package interp

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/check"
	"stride/runtime/library/format"
)

// method finds a method that t is known to have.
func (t *Type) method(pkg *types.Package, name string) *function {
	id := types.Id(pkg, name)
	if t.methods[id] == nil {
		if t.methods == nil {
			t.methods = map[string]*function{}
		}
		t.methods[id] = t.machine.function(t.machine.program.LookupMethod(t.Go, pkg, name))
	}
	return t.methods[id]
}

func (l *lowering) makeInterface(instr *ssa.MakeInterface) {
	dst, src, t := l.reg(instr), l.reg(instr.X), l.typeOf(instr.X)
	if constant := l.registers[src].constant; constant != nil {
		value := t.pack(constant)
		l.host(func(f *frame) { *reg[any](f, dst) = value })
		return
	}
	l.host(func(f *frame) { *reg[any](f, dst) = t.pack(f.regs[src]) })
}

// invoker calls a method of the interface value that is its first operand.
func (m *Machine) invoker(method *types.Func) target {
	methods := map[*Type]*function{}
	return func(_ *frame, operands []unsafe.Pointer, result unsafe.Pointer) {
		receiver := *(*any)(operands[0])
		if receiver == nil {
			check.Nil()
		}
		t := m.dynamicType(receiver)
		if t == nil {
			m.callableOf(reflect.ValueOf(receiver).MethodByName(method.Name()))(nil, operands[1:], result)
			return
		}
		callee := methods[t]
		if callee == nil {
			callee = t.method(method.Pkg(), method.Name())
			methods[t] = callee
		}
		defer func(holder unsafe.Pointer) { operands[0] = holder }(operands[0]) // the frame has this list for its next call
		operands[0] = t.contents((*any)(operands[0]))
		callee.call(nil, operands, result)
	}
}

func (l *lowering) typeAssert(instr *ssa.TypeAssert) {
	m, wanted, static, commaOK := l.m, l.m.typeOf(instr.AssertedType), instr.X.Type(), instr.CommaOk
	dst, src, setOK := l.reg(instr), l.reg(instr.X), l.okSetter(instr, commaOK)
	toInterface := types.IsInterface(wanted.Go)
	l.host(func(f *frame) {
		value := *reg[any](f, src)
		ok := true
		switch {
		case toInterface && value != nil && m.missingMethod(value, wanted) == "":
			*reg[any](f, dst) = value
		case !toInterface && wanted.holds(value):
			wanted.move(f.regs[dst], wanted.contents(reg[any](f, src)))
		case commaOK:
			ok = false
			wanted.clear(f.regs[dst])
		case value == nil && bindsMethod(instr):
			check.Nil()
		case toInterface && value == nil:
			failAssertion("interface is nil, not %s", format.TypeName(wanted.Go))
		case toInterface:
			failAssertion("%s is not %s: missing method %s", dynamicName(value), format.TypeName(wanted.Go), m.missingMethod(value, wanted))
		case dynamicName(value) == format.TypeName(wanted.Go):
			failAssertion("%s is %s, not %[2]s (types from different scopes)", format.TypeName(static), dynamicName(value))
		default:
			failAssertion("%s is %s, not %s", format.TypeName(static), dynamicName(value), format.TypeName(wanted.Go))
		}
		setOK(f, ok)
	})
}

// bindsMethod reports whether instr is go/ssa's check of x for nil in the method value x.f.
func bindsMethod(instr *ssa.TypeAssert) bool {
	instrs := instr.Block().Instrs
	closure, ok := instrs[slices.Index(instrs, ssa.Instruction(instr))+1].(*ssa.MakeClosure)
	return ok && closure.Pos() == instr.Pos()
}

func failAssertion(message string, args ...any) {
	panic(check.Error{Message: "interface conversion: " + fmt.Sprintf(message, args...)})
}

// An assertion asks whether a dynamic type, a *Type or else a reflect.Type, has the methods of an interface.
type assertion struct {
	dynamic any
	wanted  *Type
}

// missingMethod names a method of the interface type wanted that value lacks, if there is one.
func (m *Machine) missingMethod(value any, wanted *Type) string {
	key := assertion{reflect.TypeOf(value), wanted}
	if box, ok := value.(Box); ok {
		key.dynamic = box.Type
	}
	name, known := m.missing[key]
	if !known {
		name = firstMissing(value, wanted.Go.Underlying().(*types.Interface))
		m.missing[key] = name
	}
	return name
}

func firstMissing(value any, wanted *types.Interface) string {
	if box, ok := value.(Box); ok {
		if method, _ := types.MissingMethod(box.Type.Go, wanted, true); method != nil {
			return method.Name()
		}
		return ""
	}
	for method := range wanted.Methods() {
		native := reflect.ValueOf(value).MethodByName(method.Name())
		if !native.IsValid() || native.Type().String() != format.TypeName(method.Type()) {
			return method.Name()
		}
	}
	return ""
}

// signatureOf spells the type of an exported method, or is empty if t has none of that name.
func (t *Type) signatureOf(name string) string {
	if t.signatures[name] == "" {
		object, _, _ := types.LookupFieldOrMethod(t.Go, false, nil, name)
		method, ok := object.(*types.Func)
		if !ok {
			return ""
		}
		if t.signatures == nil {
			t.signatures = map[string]string{}
		}
		t.signatures[name] = format.TypeName(method.Type())
	}
	return t.signatures[name]
}

func dynamicName(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case Box:
		return format.TypeName(value.Type.Go)
	}
	return reflect.TypeOf(value).String()
}
