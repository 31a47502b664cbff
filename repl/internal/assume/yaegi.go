package assume

import (
	"reflect"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

// Calling a function through yaegi's own interface allocates each of its variables
// anew. So this file, and no other, reads private fields of yaegi, to run its
// steps on frames that we reuse.

// A Step is one of the closures that yaegi compiles a function to. It returns the next.
type Step func(frame unsafe.Pointer) Step

// Steps is a function as yaegi compiled it.
type Steps struct {
	Start Step
	Slots []reflect.Type // the parameters, the variables in order, then temporaries
	frame reflect.Type   // yaegi's
}

func private[T any](owner reflect.Value, name string) *T {
	return (*T)(owner.Elem().FieldByName(name).Addr().UnsafePointer())
}

// StepsOf finds the function that ends a program, which has been executed.
func StepsOf(program *interp.Program) *Steps {
	lastChild := func(node reflect.Value) reflect.Value {
		children := node.Elem().FieldByName("child")
		return children.Index(children.Len() - 1)
	}
	function := lastChild(reflect.ValueOf(program).Elem().FieldByName("root"))
	first := lastChild(function).Elem().FieldByName("start")
	return &Steps{
		Start: *private[Step](first, "exec"),
		Slots: *private[[]reflect.Type](function, "types"),
		frame: first.Elem().FieldByName("exec").Type().In(0).Elem(),
	}
}

// NewFrame returns a frame for the steps, with a settable value for each of the Slots that they use.
func (s *Steps) NewFrame(data []reflect.Value) unsafe.Pointer {
	frame := reflect.New(s.frame)
	*private[[]reflect.Value](frame, "data") = data
	return frame.UnsafePointer()
}

// ConversionHooks are exports that have yaegi call hooks[T] in place of converting a value to the type T.
func ConversionHooks(hooks map[reflect.Type]func(src, dest reflect.Value)) interp.Exports {
	convert := func(_, to reflect.Type) func(src, dest reflect.Value) { return hooks[to] }
	return interp.Exports{"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(convert)}}
}
