package machine

import (
	"reflect"
	"strings"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// A Native is a compiled function.
type Native struct {
	fn        reflect.Value
	signature *Signature
}

// NewNative prepares fn for calls from scripts.
func NewNative(fn reflect.Value) *Native { return &Native{fn, newSignature(fn.Type(), nil)} }

// Value is the function itself.
func (n *Native) Value() reflect.Value { return n.fn }

// Call implements Callee.
func (n *Native) Call(_ *Frame, args, results []unsafe.Pointer) {
	in := make([]reflect.Value, 0, 6)
	for i, layout := range n.signature.in {
		in = append(in, layout.View(args[i]))
	}
	var out []reflect.Value
	if n.signature.Runtime.IsVariadic() {
		out = n.fn.CallSlice(in)
	} else {
		out = n.fn.Call(in)
	}
	for i, layout := range n.signature.out {
		layout.View(results[i]).Set(out[i])
	}
}

// shape spells a signature by the way its values are passed.
func shape(t reflect.Type) string {
	letters := map[reflect.Kind]string{
		reflect.Float64: "f", reflect.Int: "i", reflect.Uint64: "u", reflect.Bool: "b",
		reflect.Pointer: "p", reflect.String: "s", reflect.Slice: "l",
	}
	var text strings.Builder
	write := func(t reflect.Type) {
		if letter, ok := letters[t.Kind()]; ok {
			text.WriteString(letter)
		} else {
			text.WriteString("?")
		}
	}
	for in := range t.Ins() {
		write(in)
	}
	text.WriteString(">")
	for out := range t.Outs() {
		write(out)
	}
	return text.String()
}

// inline calls the functions of inner loops (math, rand, matrices) without
// reflection. It returns nil for other shapes.
func (n *Native) inline(args, results []Operand) Op {
	type pointer = unsafe.Pointer
	fn := assume.FuncPointer(n.fn)
	switch shape(n.signature.Runtime) {
	case ">f":
		return call0[float64](fn, results[0].Loc)
	case "f>f":
		return call1[float64, float64](fn, args, results[0].Loc)
	case "f>b":
		return call1[float64, bool](fn, args, results[0].Loc)
	case "i>i":
		return call1[int, int](fn, args, results[0].Loc)
	case "i>s":
		return call1[int, string](fn, args, results[0].Loc)
	case "p>f":
		return call1[pointer, float64](fn, args, results[0].Loc)
	case "p>i":
		return call1[pointer, int](fn, args, results[0].Loc)
	case "p>u":
		return call1[pointer, uint64](fn, args, results[0].Loc)
	case "l>f":
		return call1[[]byte, float64](fn, args, results[0].Loc)
	case "ff>f":
		return call2[float64, float64, float64](fn, args, results[0].Loc)
	case "ll>f":
		return call2[[]byte, []byte, float64](fn, args, results[0].Loc)
	case "ss>b":
		return call2[string, string, bool](fn, args, results[0].Loc)
	case "pi>i":
		return call2[pointer, int, int](fn, args, results[0].Loc)
	case "pi>f":
		return call2[pointer, int, float64](fn, args, results[0].Loc)
	case "pii>f":
		get := *(*func(pointer, int, int) float64)(pointer(&fn))
		m, i, j, dst := args[0].Loc, args[1].Loc, args[2].Loc, results[0].Loc
		return func(f *Frame) { *at[float64](dst, f) = get(*at[pointer](m, f), *at[int](i, f), *at[int](j, f)) }
	case "piif>":
		set := *(*func(pointer, int, int, float64))(pointer(&fn))
		m, i, j, v := args[0].Loc, args[1].Loc, args[2].Loc, args[3].Loc
		return func(f *Frame) { set(*at[pointer](m, f), *at[int](i, f), *at[int](j, f), *at[float64](v, f)) }
	}
	return nil
}

func call0[R any](fn unsafe.Pointer, dst Loc) Op {
	typed := *(*func() R)(unsafe.Pointer(&fn))
	return func(f *Frame) { *at[R](dst, f) = typed() }
}

func call1[A, R any](fn unsafe.Pointer, args []Operand, dst Loc) Op {
	return unary(dst, args[0].Loc, *(*func(A) R)(unsafe.Pointer(&fn)))
}

func call2[A, B, R any](fn unsafe.Pointer, args []Operand, dst Loc) Op {
	return binary(dst, args[0].Loc, args[1].Loc, *(*func(A, B) R)(unsafe.Pointer(&fn)))
}

func unary[A, R any](dst, a Loc, fn func(A) R) Op {
	return func(f *Frame) { *at[R](dst, f) = fn(*at[A](a, f)) }
}

func binary[A, B, R any](dst, a, b Loc, fn func(A, B) R) Op {
	return func(f *Frame) { *at[R](dst, f) = fn(*at[A](a, f), *at[B](b, f)) }
}
