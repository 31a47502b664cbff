// Package translate turns a script's function into the instructions from which machine code is made.
//
// It has instructions of its own only for the usual course of the operations that inner loops are made of. For every
// other operation, and wherever the usual course ends, the code runs the interpreter's op as a machine.Errand. So what
// an operation means in its hard cases, and how it fails, is written once.
package translate

import (
	"errors"
	"go/token"
	"go/types"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native"
	"cogpad/repl/internal/native/ir"
)

// A Linker says what the interpreter has made of a session's SSA.
type Linker interface {
	Type(types.Type) *machine.Type
	Constant(*ssa.Const) unsafe.Pointer
	Global(*ssa.Global) unsafe.Pointer
	MethodID(*types.Func) *machine.MethodID
	Callee(*ssa.Function) machine.Callee
	IsReplaceable(*ssa.Function) bool

	// Body returns the function that a slot holds, or nil if code may not count on that.
	Body(*machine.Slot) *Function
	// Depend says that the code being made is wrong once the slot holds another function.
	Depend(*machine.Slot)
	// Positions are those that the interpreter reports for a panic at each instruction.
	Positions(*ssa.Function) map[ssa.Instruction]token.Pos
	// Errand lowers one instruction by itself.
	Errand(ssa.Instruction) Errand
}

// A Function is one that has been lowered.
type Function struct {
	SSA     *ssa.Function
	Lowered *machine.Function
	// Results are the variables that its Recovered op reads.
	Results map[*ssa.Alloc]Home
}

// A Home is where, in a frame's registers, a variable is, or its address if it is in the heap.
type Home struct {
	Offset   uintptr
	Indirect bool
}

// An Errand is a machine.Errand with the places of its operands and results.
type Errand struct {
	*machine.Errand
	Operands []Operand
	Results  []machine.Operand
}

// An Operand is a value, or one part of a tuple.
type Operand struct {
	machine.Operand
	Value ssa.Value
	Index int
}

var errTooWide = errors.New("its parameters or results have too many fields")

// Compile makes the three ways into a function.
func Compile(fn *Function, linker Linker) (machine.Compiled, error) {
	code := machine.Compiled{Direct: new(native.Code), Entry: new(native.Code)}
	shapes := &shapes{linker: linker, known: map[*machine.Layout]*shape{}}
	params, results := shapes.ofParams(fn.SSA), shapes.ofTuple(fn.SSA.Signature.Results())
	if !canPass(params) || !canPass(results) {
		return machine.Compiled{}, errTooWide
	}
	piece := func(code, around *native.Code, build func(t *translator)) native.Piece {
		t := &translator{
			Builder: ir.NewBuilder(), Linker: linker, shapes: shapes, machine: fn.Lowered.Machine,
			places: make([]native.Place, 1), sites: map[native.Place]ir.Site{},
			closures: map[*ir.Value]closure{}, cells: map[*ir.Value]value{},
		}
		build(t)
		return native.Piece{Code: code, Builder: t.Builder, Places: t.places, Around: around}
	}
	pieces := []native.Piece{
		piece(code.Direct, nil, func(t *translator) { t.direct(fn, params) }),
		piece(code.Entry, code.Direct, func(t *translator) { t.entry(fn, code.Direct, params, results) }),
	}
	if code.Dynamic = code.Direct; fn.Lowered.ByReference {
		code.Dynamic = new(native.Code)
		pieces = append(pieces, piece(code.Dynamic, code.Direct, func(t *translator) {
			t.byReference(code.Direct, params, results)
		}))
	}
	return code, fn.Lowered.Machine.Program.Compile(pieces)
}

// A translator builds one piece of code.
type translator struct {
	*ir.Builder
	Linker
	shapes  *shapes
	machine *machine.Machine

	depth     *ir.Value // of the call of the outermost function
	registers *ir.Value // of its frame, if it has one
	inlined   int       // how many instructions
	places    []native.Place
	sites     map[native.Place]ir.Site
	closures  map[*ir.Value]closure // the function values whose functions are known
	cells     map[*ir.Value]value   // the addresses of variables that never change, with what they hold
}

func (t *translator) site(place native.Place) ir.Site {
	if t.sites[place] == native.NoSite {
		t.sites[place], t.places = ir.Site(len(t.places)), append(t.places, place)
	}
	return t.sites[place]
}

func (t *translator) thread() *ir.Value { return t.Emit(ir.Thread, ir.Int64) }

// begin takes the parameters, and ends the two blocks that package native adds to.
func (t *translator) begin(params []*shape) []value {
	values := t.accept(params, func(kinds []ir.Kind) (parts []*ir.Value) {
		for _, kind := range kinds {
			parts = append(parts, t.Emit(ir.Param, kind))
		}
		return parts
	})
	for range 2 {
		next := t.NewBlock()
		t.Jump(next)
		t.Block = next
	}
	return values
}

// direct is the function itself.
func (t *translator) direct(fn *Function, params []*shape) {
	a := t.activate(fn, nil)
	a.at(fn.SSA.Pos())
	values := t.begin(params)
	t.depth, values = values[0][0], values[1:]
	if fn.Lowered.Framed {
		t.registers = t.Load(ir.Pointer, t.thread(), machine.ThreadRegisters)
	}
	var captured []value
	if last := len(values) - 1; fn.Lowered.Method {
		values = append([]value{values[last]}, values[:last]...)
	} else if len(fn.SSA.FreeVars) > 0 {
		layout, fields := t.captures(fn.SSA)
		for i, field := range fields {
			captured = append(captured, t.load(field, values[last][0], layout.Runtime.Field(i).Offset))
		}
	}
	a.body(values, captured)
}

// entry calls the function for the interpreter, which has the addresses of the arguments and of places for the results.
func (t *translator) entry(fn *Function, direct *native.Code, params, results []*shape) {
	t.begin(nil)
	address := func(list uintptr, i int) *ir.Value {
		return t.Load(ir.Pointer, t.Load(ir.Pointer, t.thread(), list), uintptr(i)*wordSize)
	}
	args := []value{{t.Load(ir.Int64, t.thread(), machine.ThreadDepth)}}
	for i, param := range fn.SSA.Params {
		args = append(args, t.load(t.shapes.of(param.Type()), address(machine.ThreadArgs, i), 0))
	}
	if fn.Lowered.Method {
		args = append(append(args[:1:1], args[2:]...), args[1])
	} else if len(args) < len(params) {
		args = append(args, value{t.Load(ir.Pointer, t.thread(), machine.ThreadCaptured)})
	}
	for i, result := range t.callCode(t.Pointer(unsafe.Pointer(direct)), args, results) {
		t.store(results[i], address(machine.ThreadResults, i), 0, result)
	}
	t.leave(nil)
}

// byReference calls a method, given the address of its receiver.
func (t *translator) byReference(direct *native.Code, params, results []*shape) {
	last := len(params) - 1
	args := t.begin(append(params[:last:last], pointerShape))
	args[last] = t.load(params[last], args[last][0], 0)
	t.leave(t.callCode(t.Pointer(unsafe.Pointer(direct)), args, results))
}
