package translate

import (
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native/ir"
)

// An interface is two words: a type or a table of methods, and data. A script's own interfaces have the memory of an
// empty one. A script's value is in those as a machine.Box, and in compiled ones as an adapter that points to a Box.
const dataWord = unsafe.Offsetof(assume.Interface{}.Data)

func (a *activation) isEmptyInterface(v ssa.Value) bool {
	return a.shape(v).Runtime == reflect.TypeFor[any]()
}

func (a *activation) interfaces(instr ssa.Instruction) bool {
	switch v := instr.(type) {
	case *ssa.MakeInterface:
		held := a.Type(v.X.Type())
		if word := a.Type(v.Type()).WordFor(held); word != nil {
			a.define(v, value{a.Pointer(word), a.box(held, a.value(v.X))})
			return true
		}
	case *ssa.TypeAssert:
		if a.isEmptyInterface(v.X) && !types.IsInterface(v.AssertedType) {
			a.assert(v)
			return true
		}
	}
	return false
}

// box returns the data word of an interface.
func (t *translator) box(of *machine.Type, v value) *ir.Value {
	var fields []reflect.Type // of the one object that holds both the box and the value, or whichever is needed
	if !of.Native {
		fields = append(fields, machine.BoxLayout.Runtime)
	}
	if !of.IsDirect() {
		fields = append(fields, of.Runtime)
	}
	layout := machine.LayoutOf(machine.StructOf(fields))
	box := t.object(layout, false)
	if !of.IsDirect() {
		offset := layout.Runtime.Field(len(fields) - 1).Offset
		t.store(t.shapes.ofLayout(of.Layout), box, offset, v)
		v = value{t.Offset(box, int64(offset))}
	}
	if of.Native {
		return v[0]
	}
	t.Store(ir.Pointer, box, machine.BoxType, t.Pointer(unsafe.Pointer(of)))
	t.Store(ir.Pointer, box, machine.BoxValue, t.Pointer(of.Word()))
	t.Store(ir.Pointer, box, machine.BoxValue+dataWord, v[0])
	return box
}

func (a *activation) assert(v *ssa.TypeAssert) {
	expected, s, x := a.Type(v.AssertedType), a.shapes.of(v.AssertedType), a.value(v.X)
	a.usually(v, func(done *junction, errand *ir.Block) {
		other, data := errand, x[1]
		if v.CommaOk {
			other = a.NewBlock()
		}
		if expected.Native {
			a.Require(x[0], ir.Equal, a.Pointer(expected.Word()), other)
		} else { // what is neither nil nor a box may be an adapter
			a.Require(x[0], ir.NotEqual, a.Int(0), other)
			a.Require(x[0], ir.Equal, a.Pointer(machine.BoxLayout.Word()), errand)
			a.Require(a.Load(ir.Pointer, data, machine.BoxType), ir.Equal, a.Pointer(unsafe.Pointer(expected)), other)
			data = a.Load(ir.Pointer, data, machine.BoxValue+dataWord)
		}
		held := value{data}
		if !expected.IsDirect() {
			held = a.view(s, data, 0)
		}
		if done.reach(held, value{a.Int(1)}); v.CommaOk {
			a.Block = other
			done.reach(a.zero(s), value{a.Int(0)})
		}
	})
}

// invoke calls a method of the value in an interface.
func (a *activation) invoke(v *ssa.Call, params, results []*shape) {
	iface, x, args := a.Type(v.Call.Value.Type()), a.value(v.Call.Value), a.all(v.Call.Args)
	id := a.MethodID(v.Call.Method)
	site := machine.NewInvokeSite(machine.Invoke{Interface: iface, Method: id})
	self := a.Pointer(unsafe.Pointer(site))
	a.usually(v, func(done *junction, errand *ir.Block) {
		unknown, unboxed, box := a.ColdBlock(), a.NewBlock(), x[1]
		if unboxed.Cold = a.isEmptyInterface(v.Call.Value); unboxed.Cold {
			a.Require(x[0], ir.Equal, a.Pointer(machine.BoxLayout.Word()), unboxed)
		} else {
			a.Require(x[0], ir.Equal, a.Load(ir.Pointer, self, machine.SiteAdapter), unboxed)
			box = a.Load(ir.Pointer, box, dataWord)
		}
		table := a.present(a.Load(ir.Pointer, box, machine.BoxType), machine.TypeTable, unknown)
		a.Require(a.Load(ir.Int64, table, unsafe.Offsetof(assume.Slice{}.Len)), ir.Above,
			a.Int(int64(site.Number)), unknown)
		row := a.Offset(a.Load(ir.Pointer, table, 0), int64(site.Number)*int64(machine.DispatchSize))
		slot, data := a.present(row, machine.DispatchSlot, unknown), a.present(box, machine.BoxValue+dataWord, errand)
		receiver := a.Element(data, a.Load(ir.Int64, row, machine.DispatchOffset), 1)
		done.reach(a.callSlot(slot, machine.FunctionDynamic, append(slices.Clip(args), value{receiver}),
			results, errand)...)

		a.Block = unboxed
		signature, params := id.Signature.Runtime, append([]*shape{pointerShape}, params...)
		in := slices.AppendSeq([]reflect.Type{pointerShape.Runtime}, signature.Ins())
		if c := conventionOf(reflect.FuncOf(in, slices.Collect(signature.Outs()), false), params, results); c != nil {
			method := a.Load(ir.Pointer, self, machine.SiteCompiled)
			a.Require(x[0], ir.Equal, a.Load(ir.Pointer, method, machine.CompiledWord), unknown)
			fn := a.Load(ir.Pointer, method, machine.CompiledFunction)
			done.reach(a.callCompiled(fn, c, append([]value{x[1:]}, args...), params, results)...)
		} else {
			a.Jump(unknown)
		}

		a.Block = unknown
		callHelper(a.translator, (*machine.InvokeSite).Learn, value{self, x[0], x[1]})
		a.Jump(errand)
	})
}
