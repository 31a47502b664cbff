package effects

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"cogpad/internal/mirror"
)

// value returns the holder of an operand.
func (a *analysis) value(v ssa.Value) holder {
	h := holder{in: v}
	switch v := v.(type) {
	case *ssa.Global:
		a.search(a.Global(v), v.Type().(*types.Pointer).Elem())
		a.add(h, pointer{object: shared})
	case *ssa.Function:
		a.allocate(v).function = v
	}
	return h
}

func (a *analysis) targets(v ssa.Value) []pointer { return a.holds[a.value(v)] }

// allocate has v lead to an object of its own.
func (a *analysis) allocate(v ssa.Value) *object {
	o := a.object(v)
	a.add(holder{in: v}, pointer{object: o})
	return o
}

func elem(t types.Type) types.Type {
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return types.Typ[types.Byte]
}

func offsetOf(t types.Type, field int) int64 {
	_, offsets := fields(t)
	return offsets[field]
}

func (a *analysis) instruction(instr ssa.Instruction) {
	result, _ := instr.(ssa.Value)
	dst := holder{in: result}
	switch v := instr.(type) {
	case *ssa.BinOp, *ssa.If, *ssa.Jump, *ssa.RunDefers, *ssa.DebugRef, *ssa.Range, *ssa.Next, *ssa.Panic:
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.Convert:
		a.allocate(result)
	case *ssa.Phi:
		for _, edge := range v.Edges {
			a.copy(dst, a.value(edge), v.Type())
		}
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.SliceToArrayPointer, *ssa.Slice, *ssa.IndexAddr, *ssa.Index:
		a.copy(dst, a.value(*instr.Operands(nil)[0]), result.Type())
	case *ssa.Field:
		a.copy(dst, a.value(v.X).plus(offsetOf(v.X.Type(), v.Field)), v.Type())
	case *ssa.FieldAddr:
		for _, p := range a.targets(v.X) {
			a.add(dst, pointer{p.object, p.offset + offsetOf(elem(v.X.Type()), v.Field)})
		}
	case *ssa.Extract:
		a.extract(v)
	case *ssa.UnOp:
		if require(v.Op != token.ARROW); v.Op == token.MUL {
			a.load(dst, a.targets(v.X), 0, v.Type())
		}
	case *ssa.Store:
		a.store(a.targets(v.Addr), 0, a.value(v.Val), v.Val.Type())
	case *ssa.Lookup:
		a.load(dst, a.targets(v.X), 0, elem(v.X.Type()))
	case *ssa.MapUpdate: // a pointer's place in the order of all maps' keys is fixed when it first becomes one
		require(!mirror.MayHoldIdentity(a.Type(v.Key.Type()).Mirror()))
		a.store(a.targets(v.Map), 0, a.value(v.Value), v.Value.Type())
	case *ssa.MakeInterface:
		box := a.allocate(v)
		box.boxed = v.X.Type()
		a.copy(holder{in: box}, a.value(v.X), box.boxed)
	case *ssa.TypeAssert:
		a.assert(v)
	case *ssa.MakeClosure:
		fn := v.Fn.(*ssa.Function)
		a.allocate(v).function = fn
		for i, binding := range v.Bindings {
			a.copy(holder{in: fn.FreeVars[i]}, a.value(binding), binding.Type())
		}
	case *ssa.Return:
		for i, returned := range v.Results {
			at := offsetOf(v.Parent().Signature.Results(), i)
			a.copy(holder{results{v.Parent()}, at}, a.value(returned), returned.Type())
		}
	case *ssa.Call:
		a.call(dst, v)
	case *ssa.Defer:
		a.call(holder{in: v}, v)
	default: // goroutines and channels
		require(false)
	}
}

func (a *analysis) extract(v *ssa.Extract) {
	dst := holder{in: v}
	next, ok := v.Tuple.(*ssa.Next)
	if !ok {
		a.copy(dst, a.value(v.Tuple).plus(offsetOf(v.Tuple.Type(), v.Index)), v.Type())
		return
	}
	over := next.Iter.(*ssa.Range).X
	if v.Index == 2 && types.Identical(v.Type(), elem(over.Type())) {
		a.load(dst, a.targets(over), 0, v.Type())
	} else {
		a.fill(dst, v.Type(), foreign)
	}
}

func (a *analysis) assert(v *ssa.TypeAssert) {
	dst, t := holder{in: v}, v.AssertedType
	for _, p := range a.targets(v.X) {
		switch {
		case types.IsInterface(t):
			a.add(dst, p)
		case p.boxed == nil && a.Type(t).Native: // search does not look inside a compiled value in an interface
			a.fill(dst, t, foreign)
		case p.boxed == nil || types.Identical(p.boxed, t):
			a.load(dst, []pointer{p}, 0, t)
		}
	}
}

func (a *analysis) builtin(dst holder, call ssa.CallInstruction, name string) {
	args := call.Common().Args
	copyElements := func(to []pointer, from ssa.Value) {
		t, between := elem(from.Type()), holder{in: a.object(dst)}
		a.load(between, a.targets(from), 0, t)
		a.store(to, 0, between, t)
	}
	switch name {
	case "len", "cap", "min", "max", "real", "imag", "complex", "panic", "ssa:deferstack":
	case "append": // it writes to the array of its first argument, if that has room
		grown := a.targets(args[0])
		if isClipped(args[0]) {
			grown = nil
		}
		a.allocate(call.Value())
		a.add(dst, grown...)
		copyElements(a.holds[dst], args[0])
		copyElements(a.holds[dst], args[1])
	case "copy":
		copyElements(a.targets(args[0]), args[1])
	case "clear", "delete":
		requireOwn(a.targets(args[0]))
	case "recover":
		a.add(dst, pointer{object: foreign})
	case "ssa:wrapnilchk":
		a.add(dst, a.targets(args[0])...)
	default:
		require(false)
	}
}

// isClipped reports whether v is s[:0:0], as slices.Clone has it. Appending to that never touches the elements of s.
func isClipped(v ssa.Value) bool {
	slice, ok := v.(*ssa.Slice)
	if !ok {
		return false
	}
	limit, ok := slice.Max.(*ssa.Const)
	return ok && limit.Int64() == 0
}
