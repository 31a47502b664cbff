package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

// isMadeArray reports whether v is the array by which the builder spells a make of constant capacity.
func isMadeArray(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	return ok && alloc.Comment == "makeslice" && len(*alloc.Referrers()) == 1 &&
		(*alloc.Referrers())[0].Pos() == alloc.Pos()
}

// staysInFrame holds for a local variable, and for the array of elements that append is about to copy.
func staysInFrame(v *ssa.Alloc) bool {
	return !v.Heap || v.Comment == "varargs" && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		slice, ok := user.(*ssa.Slice)
		if !ok || len(*slice.Referrers()) != 1 {
			return false
		}
		call, ok := (*slice.Referrers())[0].(*ssa.Call)
		if !ok {
			return false
		}
		builtin, ok := call.Call.Value.(*ssa.Builtin)
		return ok && builtin.Name() == "append"
	})
}

func (w *lowering) allocate(v *ssa.Alloc) {
	if isMadeArray(v) {
		return
	}
	if home, ok := w.home(v); ok {
		w.host(machine.Local(w.define(v).Loc, machine.Operand{Loc: home, Type: w.describe(pointee(v))}))
	} else {
		w.host(machine.Allocate(w.define(v).Loc, w.describe(pointee(v))))
	}
}

// home is where pointer points, if that is known before the function runs.
func (w *lowering) home(pointer ssa.Value) (machine.Loc, bool) {
	switch v := pointer.(type) {
	case *ssa.Global:
		return machine.Loc{Fixed: w.cell(v)}, true
	case *ssa.Alloc:
		if _, placed := w.homes[v]; !placed && staysInFrame(v) {
			w.homes[v] = w.temporary(pointee(v)).Loc
		}
		home, ok := w.homes[v]
		return home, ok
	case *ssa.FieldAddr:
		if whole, ok := w.home(v.X); ok {
			return whole.Add(w.fieldOffset(v)), true
		}
	case *ssa.IndexAddr:
		if index, ok := v.Index.(*ssa.Const); ok && index.Value != nil {
			i, exact := constant.Int64Val(constant.ToInt(index.Value))
			if whole, ok := w.home(v.X); ok && exact && 0 <= i && i < int64(arrayLen(v.X)) {
				return whole.Add(uintptr(i) * w.erase(pointee(v)).Size()), true
			}
		}
	}
	return machine.Loc{}, false
}

func (w *lowering) fieldOffset(v *ssa.FieldAddr) uintptr {
	return w.erase(pointee(v.X)).Field(v.Field).Offset
}

// accesses reports whether user only loads or stores through pointer.
func accesses(user ssa.Instruction, pointer ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.UnOp:
		return user.Op == token.MUL
	case *ssa.Store:
		return user.Val != pointer
	}
	return false
}

// protectCompiled refuses to let instr change a compiled package's variable, which all sessions share.
func (w *lowering) protectCompiled(instr ssa.Instruction) {
	switch instr.(type) {
	case *ssa.UnOp, *ssa.FieldAddr, *ssa.IndexAddr:
		return
	}
	for _, operand := range instr.Operands(nil) {
		if global := globalOf(*operand); global != nil && w.front.IsCompiled(global.Pkg.Pkg) {
			refuse("%s.%s belongs to a compiled package, so a script cannot change it or take its address; "+
				"copy it to a variable of your own", global.Pkg.Pkg.Name(), global.Name())
		}
	}
}

// globalOf returns the package-level variable that pointer points into, or nil.
func globalOf(pointer ssa.Value) *ssa.Global {
	switch v := pointer.(type) {
	case *ssa.Global:
		return v
	case *ssa.FieldAddr:
		return globalOf(v.X)
	case *ssa.IndexAddr:
		return globalOf(v.X)
	}
	return nil
}

// isFolded reports whether the load or store right after an address, its only user, computes it.
func (w *lowering) isFolded(pointer ssa.Value) bool {
	switch v := pointer.(type) {
	case *ssa.FieldAddr:
	case *ssa.IndexAddr:
		if _, ofSlice := v.X.Type().Underlying().(*types.Slice); !ofSlice {
			return false
		}
	default:
		return false
	}
	users, instr := *pointer.Referrers(), pointer.(ssa.Instruction)
	return len(users) == 1 && accesses(users[0], pointer) && !isBlankField(pointer) && w.follows(users[0], instr)
}

// isNeeded reports whether an address must be computed for its own sake.
func (w *lowering) isNeeded(pointer ssa.Value) bool {
	if _, known := w.home(pointer); !known {
		return !w.isFolded(pointer)
	}
	return slices.ContainsFunc(*pointer.Referrers(), func(user ssa.Instruction) bool {
		return !accesses(user, pointer)
	})
}

func (w *lowering) fieldAddress(v *ssa.FieldAddr) {
	if w.isNeeded(v) {
		w.host(machine.FieldAddress(w.define(v).Loc, w.operand(v.X).Loc, w.fieldOffset(v)))
	}
}

func (w *lowering) elementAddress(v *ssa.IndexAddr) {
	if w.isNeeded(v) {
		w.host(machine.ElementAddress(w.define(v).Loc, w.operand(v.X), w.integer(v.Index), w.describe(pointee(v)),
			arrayLen(v.X)))
	}
}

// base splits an address into a pointer and an offset from it.
func (w *lowering) base(pointer ssa.Value) (machine.Loc, uintptr) {
	if field, ok := pointer.(*ssa.FieldAddr); ok && w.isFolded(field) {
		return w.operand(field.X).Loc, w.fieldOffset(field)
	}
	return w.operand(pointer).Loc, 0
}

func (w *lowering) load(v *ssa.UnOp) {
	dst := w.define(v)
	if home, ok := w.home(v.X); ok {
		w.move(dst.Loc, machine.Operand{Loc: home, Type: dst.Type})
	} else if element, ok := v.X.(*ssa.IndexAddr); ok && w.isFolded(element) {
		w.host(machine.LoadElement(dst, w.operand(element.X).Loc, w.integer(element.Index)))
	} else {
		pointer, offset := w.base(v.X)
		w.host(machine.Load(dst, pointer, offset))
	}
}

func isBlankField(pointer ssa.Value) bool {
	field, ok := pointer.(*ssa.FieldAddr)
	return ok && pointee(field.X).Underlying().(*types.Struct).Field(field.Field).Name() == "_"
}

func (w *lowering) store(v *ssa.Store) {
	if isBlankField(v.Addr) { // it stays zero, so that == ignores it
		return
	}
	src := w.operand(v.Val)
	if home, ok := w.home(v.Addr); ok {
		w.move(home, src)
	} else if element, ok := v.Addr.(*ssa.IndexAddr); ok && w.isFolded(element) {
		w.host(machine.StoreElement(w.operand(element.X).Loc, w.integer(element.Index), src))
	} else {
		pointer, offset := w.base(v.Addr)
		w.host(machine.Store(pointer, offset, src))
	}
}
