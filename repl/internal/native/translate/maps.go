package translate

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native"
	"cogpad/repl/internal/native/ir"
)

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}

func holdsInterface(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsInterface(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
			return holdsInterface(f.Type)
		})
	}
	return t.Kind() == reflect.Interface
}

// mapElem is the shape of a map's elements, or nil if the runtime cannot be asked for them directly.
func (a *activation) mapElem(m, key ssa.Value) *shape {
	elem := a.shapes.of(m.Type().Underlying().(*types.Map).Elem())
	if elem.size > assume.MaxInlineElement || holdsInterface(a.shape(key).Runtime) {
		return nil
	}
	return elem
}

// access calls whichever of the runtime's three functions suits the key.
func access[W, S, O any](a *activation, m, key ssa.Value, word W, text S, other O, results ...ir.Kind) value {
	args := value{a.Pointer(a.shape(m).Word()), a.word(m)}
	switch s, k := a.shape(key), a.value(key); {
	case is(key.Type(), types.IsInteger) && !s.kind().IsNarrow():
		return callHelper(a.translator, word, append(args, k...), results...)
	case is(key.Type(), types.IsString):
		return callHelper(a.translator, text, append(args, k...), results...)
	default:
		call, parts := native.CallGo(a.Builder, other, append(args, a.inMemory(s, k)), results...)
		call.Borrows = true
		for i, kind := range results {
			parts[i] = a.wrapped(kind, parts[i])
		}
		return parts
	}
}

func (a *activation) lookup(v *ssa.Lookup) bool {
	elem, r := a.mapElem(v.X, v.Index), assume.Runtime
	if elem == nil {
		return false
	}
	found := access(a, v.X, v.Index, r.FindWord, r.FindString, r.Find, ir.Pointer, ir.Uint8)
	a.define(v, a.load(elem, found[0], 0), found[1:])
	return true
}

func (a *activation) update(v *ssa.MapUpdate) bool {
	elem, guard, r := a.mapElem(v.Map, v.Key), a.Type(v.Map.Type()).UpdateGuard(), assume.Runtime
	if elem == nil || guard == nil {
		return false
	}
	errand := a.ColdBlock()
	a.Require(a.Load(ir.Int64, a.Pointer(guard), 0), ir.Equal, a.Int(0), errand)
	a.store(elem, access(a, v.Map, v.Key, r.AssignWord, r.AssignString, r.Assign, ir.Pointer)[0], 0, a.value(v.Value))
	a.Rejoin(errand, func() { a.errand(v) })
	return true
}

func (a *activation) nextEntry(v *ssa.Next) bool {
	m := v.Iter.(*ssa.Range).X.Type()
	if !a.Type(m).HasPlainKeys() {
		return false
	}
	key, elem := a.shapes.of(m.Underlying().(*types.Map).Key()), a.shapes.of(m.Underlying().(*types.Map).Elem())
	done, errand, end := a.junction(intShape, key, elem), a.ColdBlock(), a.NewBlock()
	a.present(a.word(v.Iter), machine.CursorKeys, errand)
	entry := callHelper(a.translator, machine.Advance, a.value(v.Iter), ir.Pointer, ir.Pointer)
	a.Require(entry[0], ir.NotEqual, a.Int(0), end)
	done.reach(value{a.Int(1)}, a.load(key, entry[0], 0), a.load(elem, entry[1], 0))
	a.Block = end
	done.reach(value{a.Int(0)}, a.zero(key), a.zero(elem))
	a.Block = errand
	done.reach(a.errand(v)...)
	a.define(v, done.enter()...)
	return true
}
