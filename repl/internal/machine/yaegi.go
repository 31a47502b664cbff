package machine

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"cogpad/repl/internal/assume"
)

// A Flat is a function in the subset of Go that yaegi runs.
type Flat struct {
	Variables []Operand // v0, v1, …, each a plain number, or a bool held as 0 or 1
	Ops       []Op      // called by the statements that CallOp returns
	// Statements are arithmetic, comparisons, labels and jumps. The function
	// returns at the label End, which follows them.
	Statements string
}

// CallOp returns the statement that runs op i. It goes through yaegi's hook on
// conversions, which costs a tenth of a reflective call: rt.Op3(frame) converts
// the frame to a type that stands for op 3.
func CallOp(i int) string { return "rt.Op" + strconv.Itoa(i) + "(frame)" }

type frameHandle struct{ Frame *Frame }

// markerType is convertible from a frameHandle, and differs for each name.
func markerType(name string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{
		Name: "Frame", Type: reflect.TypeFor[*Frame](), Tag: reflect.StructTag(name),
	}})
}

func variableKind(v Operand) reflect.Kind {
	switch kind := v.Type.Runtime.Kind(); kind {
	case reflect.Bool:
		return reflect.Uint8
	case reflect.Uintptr:
		return reflect.Uint
	default:
		return kind
	}
}

// source returns the text that yaegi is given.
func (flat Flat) source() string {
	var text strings.Builder
	// Running a declaration would move its variable out of the frame's registers.
	text.WriteString("package flat\nimport \"rt\"\nfunc Run(frame rt.Frame) {\ngoto Start\n")
	for i, v := range flat.Variables {
		fmt.Fprintf(&text, "var v%d %s\n", i, variableKind(v))
	}
	// A bare return as the target of several jumps makes yaegi hang.
	text.WriteString("Start:\n" + flat.Statements + "End:\ngoto Return\nReturn:\nreturn\n}\n")
	return text.String()
}

// Body returns the op that runs the function, which yaegi compiles on first use.
func (flat Flat) Body() Op {
	if len(flat.Ops) == 1 && flat.Statements == CallOp(0)+"\n" {
		return flat.Ops[0] // it has no arithmetic and no branch
	}
	compiled := sync.OnceValues(flat.compile)
	return func(f *Frame) {
		if f.start == nil {
			code, err := compiled()
			if err != nil {
				Fail("cogpad cannot run %s: %v", f.fn.Name, err)
			}
			f.start, f.engine = code.Start, flat.newFrame(code, f)
		}
		m, engine := f.fn.Machine, f.engine
		for next := f.start; next != nil; next = next(engine) {
			m.Poll()
		}
	}
}

// newFrame returns a frame for yaegi whose variables are the memory of f's.
func (flat Flat) newFrame(code *assume.Steps, f *Frame) unsafe.Pointer {
	data := make([]reflect.Value, len(code.Slots))
	data[0] = reflect.ValueOf(&frameHandle{f}).Elem()
	for i, v := range flat.Variables {
		if code.Slots[1+i].Kind() != variableKind(v) {
			Fail("cogpad was built with a version of yaegi that it does not know")
		}
		data[1+i] = reflect.NewAt(code.Slots[1+i], v.at(f)).Elem()
	}
	for i := 1 + len(flat.Variables); i < len(data); i++ {
		if code.Slots[i].Kind() != reflect.Struct { // an op leaves no result
			data[i] = reflect.New(code.Slots[i]).Elem()
		}
	}
	return code.NewFrame(data)
}

// compile hands the function to an interpreter of its own, so that functions
// share no state and are collected when nothing refers to them.
func (flat Flat) compile() (*assume.Steps, error) {
	symbols := map[string]reflect.Value{"Frame": reflect.ValueOf((*frameHandle)(nil))}
	hooks := map[reflect.Type]func(src, dest reflect.Value){}
	for i, op := range flat.Ops {
		name := "Op" + strconv.Itoa(i)
		marker := markerType(name)
		symbols[name] = reflect.Zero(reflect.PointerTo(marker))
		hooks[marker] = func(handle, _ reflect.Value) { op(*(**Frame)(unsafe.Pointer(handle.UnsafeAddr()))) }
	}
	engine := interp.New(interp.Options{Stdout: io.Discard, Stderr: io.Discard, Args: []string{}})
	err := errors.Join(engine.Use(interp.Exports{"rt/rt": symbols}), engine.Use(assume.ConversionHooks(hooks)))
	if err != nil {
		return nil, err
	}
	program, err := engine.Compile(flat.source())
	if err != nil {
		return nil, err
	}
	if _, err := engine.Execute(program); err != nil {
		return nil, err
	}
	return assume.StepsOf(program), nil
}
