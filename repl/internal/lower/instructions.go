package lower

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

func pointee(v ssa.Value) types.Type { return v.Type().Underlying().(*types.Pointer).Elem() }

// arrayLen is the length of the array that v points to, or 0 if v is no pointer.
func arrayLen(v ssa.Value) int {
	if _, ok := v.Type().Underlying().(*types.Pointer); !ok {
		return 0
	}
	return int(pointee(v).Underlying().(*types.Array).Len())
}

func (w *lowering) instruction(instr ssa.Instruction) {
	switch v := instr.(type) {
	case *ssa.Phi, *ssa.DebugRef:
	case *ssa.Alloc:
		w.allocate(v)
	case *ssa.Store:
		w.store(v)
	case *ssa.FieldAddr:
		w.fieldAddress(v)
	case *ssa.IndexAddr:
		w.elementAddress(v)
	case *ssa.Field:
		whole, dst := w.operand(v.X), w.define(v)
		w.host(machine.Copy(dst.Loc, machine.Operand{
			Loc: whole.Add(whole.Type.Runtime.Field(v.Field).Offset), Type: dst.Type,
		}))
	case *ssa.BinOp:
		w.binary(v)
	case *ssa.UnOp:
		w.unary(v)
	case *ssa.Call:
		w.call(v)
	case *ssa.Go:
		w.host(machine.Go(w.postponed(&v.Call)))
	case *ssa.Defer:
		w.deferCall(v)
	case *ssa.RunDefers:
		w.host(machine.RunDefers)
	case *ssa.Return:
		w.host(machine.Return(w.operands(v.Results)))
	case *ssa.Panic:
		w.raise(v)
	case *ssa.MakeClosure:
		w.closure(v)
	case *ssa.Extract:
		dst, part := w.define(v), w.results(v.Tuple)[v.Index]
		switch {
		case dst.Type == part.Type || !types.IsInterface(v.Type()):
			w.host(machine.Copy(dst.Loc, part))
		case part.Type.Runtime.Kind() == reflect.Interface:
			w.host(machine.ChangeInterface(dst, part))
		default:
			w.host(machine.MakeInterface(dst, part))
		}
	default:
		for _, lower := range []func(ssa.Instruction) machine.Op{w.conversion, w.collection} {
			if op := lower(instr); op != nil {
				w.host(op)
				return
			}
		}
		refuse("cogpad cannot run %s", instr)
	}
}

func (w *lowering) deferCall(v *ssa.Defer) {
	owner, when := w.defers, w.front.DeferTime(v.Pos())
	if v.DeferStack != nil {
		owner = w.operand(v.DeferStack).Loc
	}
	if when.Return {
		w.host(machine.Defer(owner, w.postponed(&v.Call)))
	}
	if when.SessionEnd {
		w.host(machine.DeferToEnd(w.postponed(&v.Call)))
	}
}

func (w *lowering) raise(v *ssa.Panic) {
	// The builder's own panics, for an iterator that misbehaves, are run-time errors in Go.
	if made, ok := v.X.(*ssa.MakeInterface); ok && !v.Pos().IsValid() {
		if text, ok := made.X.(*ssa.Const); ok && is(text, types.IsString) {
			w.host(machine.RaiseIteratorError(text.Value.ExactString()))
			return
		}
	}
	w.host(machine.Raise(w.operand(v.X)))
}

func (w *lowering) conversion(instr ssa.Instruction) machine.Op {
	switch v := instr.(type) {
	case *ssa.ChangeType:
		dst, x := w.define(v), w.operand(v.X)
		if types.IsInterface(v.Type()) {
			return machine.ChangeInterface(dst, x)
		}
		if _, ok := v.Type().Underlying().(*types.Pointer); ok && types.IsInterface(pointee(v)) &&
			w.erase(pointee(v)) != w.erase(pointee(v.X)) {
			refuse("cogpad cannot convert between pointers to a compiled interface and to one of yours; " +
				"convert the values instead")
		}
		return machine.Copy(dst.Loc, x)
	case *ssa.Convert:
		return machine.Convert(w.define(v), w.operand(v.X))
	case *ssa.SliceToArrayPointer:
		return machine.SliceToArray(w.define(v).Loc, w.operand(v.X).Loc, arrayLen(v))
	case *ssa.ChangeInterface:
		return machine.ChangeInterface(w.define(v), w.operand(v.X))
	case *ssa.MakeInterface:
		dst, x := w.define(v), w.operand(v.X)
		if !x.Type.Native && !w.library.Machine.HasAdapter(dst.Type.Runtime) {
			if pos := firstUse(v); pos.IsValid() {
				w.pos = pos
			}
			refuse("%s", machine.NoAdapter(x.Type.Name, dst.Type.Name))
		}
		return machine.MakeInterface(dst, x)
	case *ssa.TypeAssert:
		if v.CommaOk {
			dst, ok := w.commaOK(v)
			return machine.TryAssert(dst, ok, w.operand(v.X))
		}
		// The builder checks the receiver of a method value by asserting its own type.
		if len(*v.Referrers()) == 0 && types.Identical(v.AssertedType, v.X.Type()) {
			return machine.CheckInterface(w.define(v), w.operand(v.X))
		}
		return machine.Assert(w.define(v), w.operand(v.X))
	}
	return nil
}

func firstUse(v ssa.Value) token.Pos {
	for _, user := range *v.Referrers() {
		return user.Pos()
	}
	return token.NoPos
}

func (w *lowering) collection(instr ssa.Instruction) machine.Op {
	switch v := instr.(type) {
	case *ssa.Index:
		return machine.Element(w.define(v), w.operand(v.X), w.integer(v.Index))
	case *ssa.MakeSlice:
		return machine.MakeSlice(w.define(v), w.integer(v.Len), w.integer(v.Cap))
	case *ssa.Slice:
		if isMadeArray(v.X) {
			return machine.MakeSlice(w.define(v), w.integer(v.High), fixed(arrayLen(v.X)))
		}
		bound := func(index ssa.Value) *machine.Loc {
			if index == nil {
				return nil
			}
			return new(w.integer(index))
		}
		bounds := machine.Bounds{Low: bound(v.Low), High: bound(v.High), Max: bound(v.Max)}
		return machine.Slice(w.define(v), w.operand(v.X), bounds, arrayLen(v.X))
	case *ssa.MakeMap:
		return machine.MakeMap(w.define(v))
	case *ssa.Lookup:
		if is(v.X, types.IsString) {
			return machine.Element(w.define(v), w.operand(v.X), w.integer(v.Index))
		}
		dst, ok := w.commaOK(v)
		return machine.Lookup(dst.Loc, ok, w.operand(v.X), w.operand(v.Index).Loc)
	case *ssa.MapUpdate:
		return machine.Update(w.operand(v.Map), w.operand(v.Key).Loc, w.operand(v.Value).Loc)
	case *ssa.Range:
		return machine.Range(w.define(v).Loc, w.operand(v.X))
	case *ssa.Next:
		return w.next(v)
	case *ssa.MakeChan:
		return machine.MakeChan(w.define(v), w.integer(v.Size))
	case *ssa.Send:
		send := machine.Case{Channel: w.operand(v.Chan), Send: true, Value: w.operand(v.X).Loc}
		return machine.Select(w.register(intType), w.register(boolType), []machine.Case{send}, true)
	case *ssa.Select:
		results := w.results(v)
		received := results[2:]
		cases := make([]machine.Case, len(v.States))
		for i, state := range v.States {
			if cases[i].Channel = w.operand(state.Chan); state.Dir == types.SendOnly {
				cases[i].Send, cases[i].Value = true, w.operand(state.Send).Loc
			} else {
				cases[i].Value, received = received[0].Loc, received[1:]
			}
		}
		return machine.Select(results[0].Loc, results[1].Loc, cases, v.Blocking)
	}
	return nil
}

// next has places for a key and an element even where the loop ignores them.
func (w *lowering) next(v *ssa.Next) machine.Op {
	results, state := w.results(v), w.operand(v.Iter).Loc
	if v.IsString {
		return machine.NextRune(state, results[0].Loc, results[1].Loc, results[2].Loc)
	}
	return machine.NextEntry(state, results[0].Loc, results[1].Loc, results[2].Loc, w.typeOf(v.Iter.(*ssa.Range).X))
}

// resultTypes are the types in a tuple. The builder leaves out those of a Next
// that its loop does not name, and gives others the types of the loop's variables.
func resultTypes(v ssa.Value, tuple *types.Tuple) []types.Type {
	next, ok := v.(*ssa.Next)
	if !ok {
		return tupleTypes(tuple)
	}
	if m, ok := next.Iter.(*ssa.Range).X.Type().Underlying().(*types.Map); ok {
		return []types.Type{types.Typ[types.Bool], m.Key(), m.Elem()}
	}
	return []types.Type{types.Typ[types.Bool], types.Typ[types.Int], types.Typ[types.Rune]}
}
