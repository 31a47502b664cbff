package translate

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native/ir"
)

func pointee(v ssa.Value) types.Type { return v.Type().Underlying().(*types.Pointer).Elem() }

func (t *translator) nonNil(p *ir.Value) *ir.Value {
	t.Check(p, ir.NotEqual, t.Int(0), machine.FailNil)
	return p
}

// memory reports whether it has translated the instruction, as do its like.
func (a *activation) memory(instr ssa.Instruction) bool {
	switch v := instr.(type) {
	case *ssa.Alloc:
		a.allocate(v)
	case *ssa.Store:
		a.assign(v)
	case *ssa.FieldAddr:
		offset := a.shapes.of(pointee(v.X)).Runtime.Field(v.Field).Offset
		a.define(v, value{a.Offset(a.nonNil(a.word(v.X)), int64(offset))})
	case *ssa.Field:
		a.define(v, a.part(v, v.X, a.shape(v.X).Runtime.Field(v.Field).Offset))
	case *ssa.IndexAddr:
		a.define(v, value{a.element(a.elements(v.X), a.word(v.Index), a.shapes.of(pointee(v)))})
	case *ssa.Index:
		a.index(v, v.X, v.Index)
	case *ssa.Extract:
		if types.IsInterface(v.Type()) && !a.holdsAlready(v) {
			return false
		}
		a.define(v, a.values[v.Tuple][v.Index])
	case *ssa.ChangeType:
		if types.IsInterface(v.Type()) {
			return false
		}
		a.define(v, a.value(v.X))
	default:
		return false
	}
	return true
}

// holdsAlready reports whether the tuple has the type that is extracted from it. A loop's variable may have another.
func (a *activation) holdsAlready(v *ssa.Extract) bool {
	_, next := v.Tuple.(*ssa.Next)
	return !next && types.Identical(v.Type(), v.Tuple.Type().(*types.Tuple).At(v.Index).Type())
}

func (a *activation) allocate(v *ssa.Alloc) {
	s := a.shapes.of(pointee(v))
	home, shared := a.Results[v]
	switch {
	case shared && !home.Indirect:
		a.store(s, a.registers, home.Offset, a.zero(s))
		a.define(v, value{a.Offset(a.registers, int64(home.Offset))})
	case a.isAlias(v):
	default:
		a.define(v, value{a.object(s.Layout, !v.Heap)})
		if shared {
			a.Store(ir.Pointer, a.registers, home.Offset, a.word(v))
		}
	}
}

// isAlias reports whether a variable can use the memory of the large value that it is given, such as a parameter.
func (a *activation) isAlias(v *ssa.Alloc) bool {
	_, shared := a.Results[v]
	return !v.Heap && !shared && a.shapes.of(pointee(v)).large && isAssignedOnce(v)
}

// isAssignedOnce reports whether a variable is given a value before anything else is done with it, and then only read.
func isAssignedOnce(v *ssa.Alloc) bool {
	var store *ssa.Store
	for _, user := range *v.Referrers() {
		if s, ok := user.(*ssa.Store); ok && store == nil && s.Addr == v && s.Val != v && s.Block() == v.Block() {
			store = s
		} else if !onlyReads(user, v) {
			return false
		}
	}
	first := slices.IndexFunc(v.Block().Instrs, func(instr ssa.Instruction) bool {
		return slices.Contains(*v.Referrers(), instr)
	})
	return store != nil && v.Block().Instrs[first] == store
}

func onlyReads(user ssa.Instruction, pointer ssa.Value) bool {
	isOnlyRead := func(v ssa.Value) bool {
		return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { return !onlyReads(user, v) })
	}
	switch user := user.(type) {
	case *ssa.UnOp:
		return user.Op == token.MUL
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return isOnlyRead(user.(ssa.Value))
	case *ssa.MakeClosure:
		for i, binding := range user.Bindings {
			if binding == pointer && !isOnlyRead(user.Fn.(*ssa.Function).FreeVars[i]) {
				return false
			}
		}
		return true
	}
	return false
}

func (a *activation) assign(v *ssa.Store) {
	s, stored := a.shape(v.Val), a.value(v.Val)
	switch to := v.Addr.(type) {
	case *ssa.FieldAddr:
		if pointee(to.X).Underlying().(*types.Struct).Field(to.Field).Name() == "_" { // it stays zero
			return
		}
	case *ssa.Alloc:
		if a.isAlias(to) {
			a.define(to, stored)
			return
		} else if to.Heap && !s.large && isAssignedOnce(to) {
			a.cells[a.word(to)] = stored
		}
	}
	a.store(s, a.nonNil(a.word(v.Addr)), 0, stored)
}

func (a *activation) dereference(v *ssa.UnOp, p *ir.Value) {
	if held, ok := a.cells[p]; ok {
		a.define(v, held)
	} else if variable, ok := v.X.(*ssa.Alloc); ok && a.isAlias(variable) {
		a.define(v, value{p})
	} else {
		a.define(v, a.load(a.shape(v), a.nonNil(p), 0))
	}
}

// part is the field or element v at an offset in a whole value.
func (a *activation) part(v, whole ssa.Value, offset uintptr) value {
	s, parts := a.shape(v), a.value(whole)
	if a.shape(whole).large {
		return a.view(s, parts[0], offset)
	} else if len(s.parts) == 0 {
		return nil
	}
	first := slices.IndexFunc(a.shape(whole).parts, func(part assume.Part) bool { return part.Offset >= offset })
	return parts[first:][:len(s.parts):len(s.parts)]
}

// elements returns a slice, a string or a pointer to an array as a slice.
func (a *activation) elements(v ssa.Value) value {
	switch x := a.value(v); len(x) {
	case 1:
		n := a.Int(pointee(v).Underlying().(*types.Array).Len())
		return value{a.nonNil(x[0]), n, n}
	case 2:
		return value{x[0], x[1], x[1]}
	default:
		return x
	}
}

func (t *translator) element(slice value, index *ir.Value, elem *shape) *ir.Value {
	t.Check(index, ir.Below, slice[1], machine.FailIndex)
	return t.Element(slice[0], index, elem.size)
}

// index is x[index], for an array or a string.
func (a *activation) index(v, x, index ssa.Value) {
	s, i := a.shape(v), a.word(index)
	array, ok := x.Type().Underlying().(*types.Array)
	switch {
	case !ok:
		a.define(v, a.view(s, a.element(a.value(x), i, s), 0))
	case i.Op == ir.Const && 0 <= i.Int && i.Int < array.Len():
		a.define(v, a.part(v, x, uintptr(i.Int*s.size)))
	default:
		a.define(v, a.view(s, a.element(value{a.inMemory(a.shape(x), a.value(x)), a.Int(array.Len())}, i, s), 0))
	}
}
