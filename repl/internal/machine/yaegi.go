package machine

import (
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/traefik/yaegi/interp"
)

// The flat function reaches the host through yaegi's hook on conversions, which
// costs a tenth of a reflective call: rt.Op3(frame) converts the frame to a type
// that stands for op 3, and rt.Bind(v2) tells the frame where yaegi keeps v2.

type (
	frameHandle struct{ Frame *Frame }
	bindMarker  int64
)

// A Flat is a function in the subset of Go that yaegi runs.
type Flat struct {
	Variables []reflect.Kind // v0, v1, …, each a plain number
	Ops       []Op           // called by the statements that CallOp returns
	// Statements are assignments, comparisons, labels and jumps. The function
	// returns at the label End, which follows them.
	Statements string
}

// CallOp returns the statement that runs op i.
func CallOp(i int) string { return "rt.Op" + strconv.Itoa(i) + "(frame)" }

// source returns the text that yaegi is given.
func (flat Flat) source() string {
	var text strings.Builder
	// Jumping over the declarations saves allocating each variable twice.
	text.WriteString("package flat\nimport \"rt\"\nfunc Run(frame rt.Frame) {\ngoto Start\n")
	for i, kind := range flat.Variables {
		fmt.Fprintf(&text, "var v%d %s\n", i, kind)
	}
	text.WriteString("Start:\n")
	if len(flat.Variables) > 0 {
		text.WriteString("rt.Begin(frame)\n")
	}
	for i := range flat.Variables {
		fmt.Fprintf(&text, "rt.Bind(v%d)\n", i)
	}
	text.WriteString(flat.Statements)
	// A bare return as the target of several jumps makes yaegi hang.
	text.WriteString("End:\ngoto Return\nReturn:\nreturn\n}\n")
	return text.String()
}

// binder lets rt.Bind, which is not given the frame, find it. It is locked from
// rt.Begin to the last rt.Bind, between which nothing else runs.
type binder struct {
	sync.Mutex
	frame *Frame
	next  int
}

func (b *binder) begin(f *Frame) {
	b.Lock()
	b.frame, b.next = f, FirstVariable
}

func (b *binder) bind(variable, _ reflect.Value) {
	b.frame.areas[b.next] = unsafe.Pointer(variable.UnsafeAddr())
	if b.next++; b.next == len(b.frame.areas) {
		b.frame = nil
		b.Unlock()
	}
}

// Body returns the op that runs the function, which yaegi compiles on first use.
func (flat Flat) Body() Op {
	if len(flat.Ops) == 1 && flat.Statements == CallOp(0)+"\n" && len(flat.Variables) == 0 {
		return flat.Ops[0] // it has no arithmetic and no branch
	}
	compiled := sync.OnceValues(flat.compile)
	return func(f *Frame) {
		run, err := compiled()
		if err != nil {
			Fail("cogpad cannot run %s: %v", f.fn.Name, err)
		}
		run(frameHandle{f})
	}
}

// compile hands the function to an interpreter of its own, so that functions
// share no state and are collected when nothing refers to them.
func (flat Flat) compile() (func(frameHandle), error) {
	var b binder
	symbols := map[string]reflect.Value{
		"Frame": reflect.ValueOf((*frameHandle)(nil)),
		"Bind":  reflect.ValueOf((*bindMarker)(nil)),
	}
	hooks := map[reflect.Type]func(src, dest reflect.Value){reflect.TypeFor[bindMarker](): b.bind}
	export := func(name string, op Op) {
		marker := markerType(name)
		symbols[name] = reflect.Zero(reflect.PointerTo(marker))
		hooks[marker] = func(handle, _ reflect.Value) { op(*(**Frame)(unsafe.Pointer(handle.UnsafeAddr()))) }
	}
	export("Begin", b.begin)
	for i, op := range flat.Ops {
		export("Op"+strconv.Itoa(i), op)
	}
	engine := interp.New(interp.Options{Stdout: io.Discard, Stderr: io.Discard, Args: []string{}})
	err := engine.Use(interp.Exports{
		"rt/rt": symbols,
		"github.com/traefik/yaegi/yaegi": {
			"convert": reflect.ValueOf(func(_, to reflect.Type) func(src, dest reflect.Value) { return hooks[to] }),
		},
	})
	if err != nil {
		return nil, err
	}
	if _, err := engine.Eval(flat.source()); err != nil {
		return nil, err
	}
	compiled, err := engine.Eval("flat.Run")
	if err != nil {
		return nil, err
	}
	return compiled.Interface().(func(frameHandle)), nil
}

// markerType is convertible from a frameHandle, and differs for each name.
func markerType(name string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "Frame", Type: reflect.TypeFor[*Frame](), Tag: reflect.StructTag(name)}})
}
