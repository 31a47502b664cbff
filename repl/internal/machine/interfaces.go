package machine

import (
	"reflect"
	"unsafe"
)

// MakeInterface puts a value in an interface.
func MakeInterface(dst, x Operand) Op {
	return func(f *Frame) { dst.Type.storeInterface(dst.at(f), x.Type.box(x.at(f))) }
}

// ChangeInterface moves a value from one type of interface to another.
func ChangeInterface(dst, x Operand) Op {
	return func(f *Frame) { dst.Type.storeInterface(dst.at(f), x.Type.loadInterface(x.at(f))) }
}

// TryAssert is dst, ok = x.(T).
func TryAssert(dst Operand, ok Loc, x Operand) Op {
	return func(f *Frame) {
		matched := dst.Type.Assert(dst.at(f), x.Type.loadInterface(x.at(f)))
		if *at[bool](ok, f) = matched; !matched {
			dst.Type.View(dst.at(f)).SetZero()
		}
	}
}

// Assert is dst = x.(T).
func Assert(dst, x Operand) Op {
	return func(f *Frame) {
		if value := x.Type.loadInterface(x.at(f)); !dst.Type.Assert(dst.at(f), value) {
			panic(failedAssertion(x.Type, value, dst.Type))
		}
	}
}

// CheckInterface panics as taking a method from a nil interface does.
func CheckInterface(dst, x Operand) Op {
	return func(f *Frame) {
		value := x.Type.loadInterface(x.at(f))
		if value == nil {
			panic(errNilPointer)
		}
		dst.Type.storeInterface(dst.at(f), value)
	}
}

func failedAssertion(static *Type, value any, want *Type) runtimeError {
	toInterface := want.Runtime.Kind() == reflect.Interface
	if value == nil && toInterface {
		return runtimeErrorf("interface conversion: interface is nil, not %s", want.Name)
	} else if value == nil {
		return runtimeErrorf("interface conversion: %s is nil, not %s", static.Name, want.Name)
	}
	have, _ := static.machine.dynamic(value)
	if toInterface {
		return runtimeErrorf("interface conversion: %s is not %s: missing method %s",
			have.Name, want.Name, have.missingMethod(want))
	}
	message := runtimeErrorf("interface conversion: %s is %s, not %s", static.Name, have.Name, want.Name)
	if have.Name == want.Name {
		message += " (types from different scopes)"
	}
	return message
}

// Load returns the value of type t at p as a script would hold it in an interface.
func (t *Type) Load(p unsafe.Pointer) any {
	if t.Runtime.Kind() == reflect.Interface {
		return t.loadInterface(p)
	}
	return t.box(p)
}

// Print is the built-in print or println.
func Print(write func(...any), args []Operand) Op {
	return func(f *Frame) {
		values := make([]any, len(args))
		for i, arg := range args {
			values[i] = arg.Type.Load(arg.at(f))
		}
		write(values...)
	}
}
