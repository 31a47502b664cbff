package machine

import (
	"reflect"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

// Calling a function through yaegi's own interface allocates each of its variables
// anew. So this file, and no other, reads private fields of yaegi v0.16.1, to run its
// steps on frames that we reuse.

// A step is one of the closures that yaegi compiles a function to. It returns the next.
type step func(frame unsafe.Pointer) step

// steps is a function as yaegi compiled it.
type steps struct {
	start step
	frame reflect.Type   // yaegi's
	slots []reflect.Type // the parameter, the variables in order, then temporaries
}

func private[T any](owner reflect.Value, name string) *T {
	return (*T)(owner.Elem().FieldByName(name).Addr().UnsafePointer())
}

// stepsOf finds the function that ends a program.
func stepsOf(program *interp.Program) *steps {
	lastChild := func(node reflect.Value) reflect.Value {
		children := node.Elem().FieldByName("child")
		return children.Index(children.Len() - 1)
	}
	function := lastChild(reflect.ValueOf(program).Elem().FieldByName("root"))
	first := lastChild(function).Elem().FieldByName("start")
	return &steps{
		start: *private[step](first, "exec"),
		frame: first.Elem().FieldByName("exec").Type().In(0).Elem(),
		slots: *private[[]reflect.Type](function, "types"),
	}
}

// newFrame returns a frame for yaegi whose variables are the memory of f's.
func (s *steps) newFrame(f *Frame, variables []Operand) unsafe.Pointer {
	data := make([]reflect.Value, len(s.slots))
	data[0] = reflect.ValueOf(&frameHandle{f}).Elem()
	for i, v := range variables {
		if s.slots[1+i].Kind() != variableKind(v) {
			Fail("cogpad was built with a version of yaegi that it does not know")
		}
		data[1+i] = reflect.NewAt(s.slots[1+i], v.at(f)).Elem()
	}
	for i := 1 + len(variables); i < len(data); i++ {
		if s.slots[i].Kind() != reflect.Struct { // an op leaves no result
			data[i] = reflect.New(s.slots[i]).Elem()
		}
	}
	frame := reflect.New(s.frame)
	*private[[]reflect.Value](frame, "data") = data
	return frame.UnsafePointer()
}
