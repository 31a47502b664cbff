package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
)

func (w *lowering) signature(v ssa.Value) *machine.Signature {
	return w.typeOf(v).Signature()
}

func (w *lowering) call(v *ssa.Call) {
	if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
		var dst machine.Operand
		if results := w.results(v); len(results) > 0 {
			dst = results[0]
		}
		w.builtin(builtin.Name(), dst, v.Call.Args)
		return
	}
	if fn := v.Call.StaticCallee(); fn != nil && fn.Signature.Recv() != nil && !fits(v, fn.Signature) {
		refuse("the method %s was declared again with another signature, which %s does not expect; "+
			"declare it again too", fn.Name(), displayName(w.fn))
	}
	call := w.site(&v.Call)
	call.Results = w.results(v)
	w.host(call.Op())
}

// fits reports whether a call suits a method. Generic code that is instantiated
// late finds the method of that name as it is then.
func fits(v *ssa.Call, method *types.Signature) bool {
	var result types.Type = method.Results()
	if method.Results().Len() == 1 {
		result = method.Results().At(0).Type()
	}
	return types.Identical(v.Type(), result) &&
		slices.EqualFunc(v.Call.Args[1:], tupleTypes(method.Params()), func(arg ssa.Value, param types.Type) bool {
			return types.AssignableTo(arg.Type(), param)
		})
}

func (w *lowering) site(c *ssa.CallCommon) machine.Call {
	call := machine.Call{Args: w.operands(c.Args)}
	if c.IsInvoke() {
		receiver := w.operand(c.Value)
		call.Callee = machine.Invoke{Interface: receiver.Type, Method: w.methodID(c.Method)}
		call.Args = append([]machine.Operand{receiver}, call.Args...)
	} else if fn, ok := c.Value.(*ssa.Function); ok {
		call.Callee = w.callee(fn)
	} else {
		call.Func, call.Signature = w.operand(c.Value).Loc, w.signature(c.Value)
	}
	return call
}

// postponed is the call of a go or defer statement.
func (w *lowering) postponed(c *ssa.CallCommon) machine.Call {
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		return w.postponedBuiltin(builtin.Name(), c)
	}
	call := w.site(c)
	for _, t := range tupleTypes(c.Signature().Results()) {
		call.Results = append(call.Results, machine.Operand{Type: w.describe(t)})
	}
	return call
}

// postponedBuiltin wraps a built-in in a function of its own.
func (w *lowering) postponedBuiltin(name string, c *ssa.CallCommon) machine.Call {
	call := machine.Call{Args: w.operands(c.Args)}
	inner := &lowering{Linker: w.Linker, fn: new(ssa.Function), pos: w.pos}
	inner.plan()
	var params []machine.Operand
	for _, arg := range c.Args {
		params = append(params, inner.temporary(arg.Type()))
	}
	inner.host(machine.Enter(params))
	inner.apply(name, inner.temporary(types.Universe.Lookup("any").Type()), params)
	call.Callee = &machine.Function{
		Hidden: true, Machine: w.library.Machine,
		Registers: machine.LayoutOf(machine.StructOf(inner.registers)), Body: machine.Sequence(inner.pending),
	}
	if name == "recover" {
		call.Callee = machine.DeferredRecover{}
	}
	return call
}

func (w *lowering) builtin(name string, dst machine.Operand, args []ssa.Value) {
	if name == "len" || name == "cap" {
		t := args[0].Type().Underlying()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem().Underlying()
		}
		if array, ok := t.(*types.Array); ok {
			w.host(machine.Copy(dst.Loc, machine.Operand{Loc: fixed(int(array.Len())), Type: dst.Type}))
			return
		}
	}
	w.apply(name, dst, w.operands(args))
}

func (w *lowering) apply(name string, dst machine.Operand, args []machine.Operand) {
	switch name {
	case "len":
		w.host(machine.Len(dst.Loc, args[0]))
	case "cap":
		w.host(machine.Cap(dst.Loc, args[0]))
	case "append":
		w.host(machine.Append(dst, args[0], args[1]))
	case "copy":
		count := dst.Loc
		if dst.Type.Runtime != intType {
			count = w.register(intType)
		}
		w.host(machine.CopySlice(count, args[0], args[1]))
	case "clear":
		w.host(machine.Clear(args[0]))
	case "close":
		w.host(machine.Close(args[0]))
	case "delete":
		w.host(machine.Delete(args[0], args[1].Loc))
	case "min", "max":
		best := args[0]
		for _, arg := range args {
			w.host(machine.Extreme(dst.Loc, name == "max", best, arg))
			best = dst
		}
	case "real":
		w.host(machine.Copy(dst.Loc, machine.Operand{Loc: args[0].Loc, Type: dst.Type}))
	case "imag":
		w.host(machine.Copy(dst.Loc, machine.Operand{Loc: args[0].Add(dst.Type.Runtime.Size()), Type: dst.Type}))
	case "complex":
		w.host(machine.Copy(dst.Loc, args[0]))
		w.host(machine.Copy(dst.Add(args[0].Type.Runtime.Size()), args[1]))
	case "panic":
		w.host(machine.Raise(args[0]))
	case "recover":
		w.host(machine.Recover(dst.Loc))
	case "print", "println":
		w.host(machine.Print(w.library.Function("builtin", name).Interface().(func(...any)), args))
	case "ssa:wrapnilchk":
		w.host(machine.CheckReceiver(dst.Loc, args[0], args[2].Loc))
	case "ssa:deferstack":
		w.host(machine.DeferStack(dst.Loc, w.isEntry()))
	default:
		refuse("cogpad has no built-in function %s", name)
	}
}

// functionValue takes a function as a value, with the body that it has then.
func (w *lowering) functionValue(fn *ssa.Function) machine.Operand {
	t := w.typeOf(fn)
	var value unsafe.Pointer
	switch callee := w.callee(fn).(type) {
	case *machine.Native:
		value = assume.FuncPointer(callee.Value())
	case *machine.Slot:
		if w.IsReplaceable(fn) {
			dst := w.register(pointerType)
			w.host(machine.TakeFunction(dst, w.signature(fn), callee))
			return machine.Operand{Loc: dst, Type: t}
		}
		value = w.signature(fn).Func(callee)
	}
	return machine.Operand{Loc: fixed(value), Type: t}
}

func (w *lowering) closure(v *ssa.MakeClosure) {
	fn, dst, values := v.Fn.(*ssa.Function), w.define(v).Loc, w.operands(v.Bindings)
	if obj, ok := fn.Object().(*types.Func); ok && strings.HasPrefix(fn.Synthetic, "bound") &&
		w.front.IsReplaceable(obj) {
		w.host(machine.TakeMethod(dst, w.signature(v), w.method(obj).(*machine.Slot), values[0]))
		return
	}
	captured := make([]reflect.Type, len(values))
	for i, free := range fn.FreeVars {
		captured[i] = w.typeOf(free).Runtime
	}
	w.host(machine.MakeClosure(dst, w.signature(v), w.slot(fn), machine.LayoutOf(machine.StructOf(captured)), values))
}
