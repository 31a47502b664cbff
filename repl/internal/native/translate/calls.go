package translate

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native"
	"cogpad/repl/internal/native/ir"
)

// The limits on inlining, in instructions of SSA.
const (
	smallFunction   = 80
	closureFunction = 600 // for a closure, or a function that is given one, which may then need no memory
	maxInlined      = 3000
	maxLevel        = machine.DepthMargin / 2
)

// A closure is a function value whose function is known.
type closure struct {
	slot     *machine.Slot
	captured []value
}

func (a *activation) call(v *ssa.Call) bool {
	if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
		return a.builtin(v, builtin.Name())
	}
	params, results := a.shapesOf(v.Call.Args), a.resultShapes(v)
	if !canPass(append([]*shape{intShape}, params...)) || !canPass(results) {
		return false
	}
	fn, static := v.Call.Value.(*ssa.Function)
	switch {
	case v.Call.IsInvoke():
		a.invoke(v, params, results)
	case !static:
		a.callValue(v, params, results)
	default:
		switch callee := a.Callee(fn).(type) {
		case *machine.Slot:
			a.callScript(v, callee, results)
		case *machine.Native:
			return a.callLibrary(v, callee.Value(), params, results)
		}
	}
	return true
}

func (a *activation) callLibrary(v *ssa.Call, fn reflect.Value, params, results []*shape) bool {
	args, name := a.all(v.Call.Args), v.Call.StaticCallee().Object().(*types.Func).FullName()
	if result := a.intrinsic(name, args); result != nil {
		a.define(v, value{result})
		return true
	}
	c := conventionOf(fn.Type(), params, results)
	if c != nil {
		a.define(v, a.callCompiled(a.Pointer(assume.FuncPointer(fn)), c, args, params, results)...)
	}
	return c != nil
}

func (a *activation) callScript(v *ssa.Call, slot *machine.Slot, results []*shape) {
	args := a.all(v.Call.Args)
	if known := (closure{slot: slot}); a.canInline(known, args) {
		a.define(v, a.inline(known, args)...)
		return
	}
	if v.Call.Signature().Recv() != nil {
		args = append(args[1:], args[0])
	}
	a.usually(v, func(done *junction, errand *ir.Block) {
		done.reach(a.callSlot(a.Pointer(unsafe.Pointer(slot)), machine.FunctionDirect, args, results, errand)...)
	})
}

// present loads a pointer, and goes elsewhere if it is nil.
func (t *translator) present(p *ir.Value, offset uintptr, otherwise *ir.Block) *ir.Value {
	loaded := t.Load(ir.Pointer, p, offset)
	t.Require(loaded, ir.NotEqual, t.Int(0), otherwise)
	return loaded
}

// callSlot calls one of the ways into the function that a slot holds. It goes to the errand if that is not compiled,
// or if the calls are nested nearly as deep as they may be.
func (a *activation) callSlot(slot *ir.Value, way uintptr, args []value, results []*shape, errand *ir.Block) []value {
	code := a.present(a.present(slot, machine.SlotFunction, errand), way, errand)
	below, full := int64(a.level+1), a.ColdBlock()
	a.Require(a.depth, ir.LessEqual, a.Int(machine.MaxDepth-machine.DepthMargin-below), errand)
	end := a.Binary(ir.Add, a.Emit(ir.FrameEnd, ir.Int64), a.Load(ir.Int64, code, unsafe.Offsetof(native.Code{}.Room)))
	a.Require(end, ir.BelowEqual, a.Load(ir.Int64, a.thread(), unsafe.Offsetof(native.Thread{}.Limit)), full)
	a.Rejoin(full, func() { callHelper(a.translator, (*native.Thread).Grow, value{a.thread(), end}) })
	return a.callCode(code, append([]value{{a.Plus(a.depth, below)}}, args...), results)
}

func (a *activation) callValue(v *ssa.Call, params, results []*shape) {
	fn, args := a.word(v.Call.Value), a.all(v.Call.Args)
	if known, ok := a.closures[fn]; ok && a.canInline(known, args) {
		a.define(v, a.inline(known, args)...)
		return
	}
	a.usually(v, func(done *junction, errand *ir.Block) {
		compiled, c := errand, conventionOf(a.shape(v.Call.Value).Runtime, params, results)
		if c != nil {
			compiled = a.NewBlock()
		}
		a.Require(fn, ir.NotEqual, a.Int(0), errand)
		a.Require(a.Load(ir.Int64, fn, 0), ir.Equal, a.Int(int64(native.ClosureCode())), compiled)
		slot, context := a.Load(ir.Pointer, fn, machine.FuncSlot), a.Load(ir.Pointer, fn, machine.FuncContext)
		done.reach(a.callSlot(slot, machine.FunctionDynamic, append(slices.Clip(args), value{context}),
			results, errand)...)
		if c != nil {
			a.Block = compiled
			done.reach(a.callCompiled(fn, c, args, params, results)...)
		}
	})
}

func sizeOf(fn *ssa.Function) (size int) {
	for _, block := range fn.Blocks {
		size += len(block.Instrs)
	}
	return size
}

func (a *activation) canInline(callee closure, args []value) bool {
	fn := a.Body(callee.slot)
	if fn == nil || fn.Lowered.Framed || a.level >= maxLevel {
		return false
	}
	for outer := a; outer != nil; outer = outer.caller {
		if outer.SSA == fn.SSA && callee.captured == nil {
			return false
		}
	}
	limit := smallFunction
	if callee.captured != nil || slices.ContainsFunc(slices.Concat(args...), func(part *ir.Value) bool {
		return a.closures[part].slot != nil
	}) {
		limit = closureFunction
	}
	return sizeOf(fn.SSA) <= min(limit, maxInlined-a.inlined)
}

// inline puts the callee's body in place of a call, and returns its results.
func (a *activation) inline(callee closure, args []value) []value {
	fn := a.Body(callee.slot)
	a.inlined += sizeOf(fn.SSA)
	a.Depend(callee.slot)
	inner := a.activate(fn, a)
	inner.exit = a.junction(a.shapes.ofTuple(fn.SSA.Signature.Results())...)
	inner.body(args, callee.captured)
	a.Site = inner.from
	results := inner.exit.enter()
	if len(inner.returned) == 1 { // a closure that it returns stays known
		return inner.returned[0]
	}
	return results
}

func (a *activation) functionValue(fn *ssa.Function) *ir.Value {
	slot, ok := a.Callee(fn).(*machine.Slot)
	if !ok {
		return a.Pointer(assume.FuncPointer(a.Callee(fn).(*machine.Native).Value()))
	}
	var made *ir.Value
	switch signature := a.Type(fn.Type()).Signature(); {
	case !a.IsReplaceable(fn):
		made = a.Pointer(signature.Func(slot))
	case a.Body(slot) != nil:
		a.Depend(slot)
		made = a.Pointer(signature.Take(slot))
	default:
		args := value{a.Pointer(unsafe.Pointer(signature)), a.Pointer(unsafe.Pointer(slot))}
		return callHelper(a.translator, (*machine.Signature).Take, args, ir.Pointer)[0]
	}
	a.closures[made] = closure{slot: slot}
	return made
}

// captures is the layout of a closure's captured variables, and the shape of each.
func (t *translator) captures(fn *ssa.Function) (*machine.Layout, []*shape) {
	var fields []reflect.Type
	var shapes []*shape
	for _, free := range fn.FreeVars {
		s := t.shapes.of(free.Type())
		fields, shapes = append(fields, s.Runtime), append(shapes, s)
	}
	return machine.LayoutOf(machine.StructOf(fields)), shapes
}

func (a *activation) makeClosure(v *ssa.MakeClosure) bool {
	fn, signature := v.Fn.(*ssa.Function), a.Type(v.Type()).Signature()
	layout, fields := a.captures(fn)
	// A method is taken with the body that it has now, and a copy of its receiver.
	if strings.HasPrefix(fn.Synthetic, "bound") {
		return false
	}
	known := closure{a.Callee(fn).(*machine.Slot), a.all(v.Bindings)}
	if signature.Receiver() == nil {
		a.define(v, a.errand(v)...)
	} else {
		captured, made := a.object(layout, false), a.object(machine.FuncLayout, false)
		for i, field := range fields {
			a.store(field, captured, layout.Runtime.Field(i).Offset, known.captured[i])
		}
		a.Store(ir.Int64, made, unsafe.Offsetof(native.Closure{}.Code), a.Int(int64(native.ClosureCode())))
		a.Store(ir.Pointer, made, unsafe.Offsetof(native.Closure{}.Receiver),
			a.Pointer(unsafe.Pointer(signature.Receiver())))
		a.Store(ir.Pointer, made, machine.FuncSignature, a.Pointer(unsafe.Pointer(signature)))
		a.Store(ir.Pointer, made, machine.FuncSlot, a.Pointer(unsafe.Pointer(known.slot)))
		a.Store(ir.Pointer, made, machine.FuncContext, captured)
		a.define(v, value{made})
	}
	a.closures[a.word(v)] = known
	return true
}
