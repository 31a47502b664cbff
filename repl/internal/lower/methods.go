package lower

import (
	"go/types"
	"reflect"
	"slices"

	"cogpad/repl/internal/machine"
)

// method finds a concrete method, whose receiver is exactly as it was declared.
func (l *Linker) method(obj *types.Func) machine.Callee {
	receiver := obj.Signature().Recv().Type()
	if l.front.IsCompiled(obj.Pkg()) {
		return l.native(obj, func() reflect.Value { return l.library.Method(l.erase(receiver), obj.Name()) })
	}
	if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	var args []types.Type
	if named, ok := types.Unalias(receiver).(*types.Named); ok {
		args = slices.Collect(named.TypeArgs().Types())
	}
	return l.declared(obj.Origin(), args)
}

// A resolver answers the machine's questions about one type.
type resolver struct {
	linker *Linker
	t      types.Type
}

func (r resolver) Pointer() (pointer *machine.Type) {
	r.linker.late(func() { pointer = r.linker.describe(types.NewPointer(r.t)) })
	return pointer
}

func (r resolver) Method(id *machine.MethodID) (callee machine.Callee, signature *machine.Type) {
	l := r.linker
	l.late(func() {
		for _, found := range l.front.Methods(r.t, id.Package, id.Name) {
			described := l.describe(withoutReceiver(found.Func.Signature()))
			if id.Signature == nil || id.Signature == described {
				callee, signature = l.promoted(r.t, found.Path, found.Func), described
				return
			}
		}
	})
	return callee, signature
}

// promoted reaches a method's receiver from a value of type t, through embedded fields.
func (l *Linker) promoted(t types.Type, path []int, method *types.Func) machine.Callee {
	var p machine.Promoted
	for _, i := range path {
		pointer, indirect := t.Underlying().(*types.Pointer)
		if indirect {
			t = pointer.Elem()
		}
		p.Path = append(p.Path, machine.Step{Indirect: indirect, Offset: l.erase(t).Field(i).Offset})
		t = t.Underlying().(*types.Struct).Field(i).Type()
	}
	if types.IsInterface(t) {
		p.Method = machine.Invoke{Interface: l.describe(t), Method: l.methodID(method)}
		return p
	}
	_, have := t.Underlying().(*types.Pointer)
	_, want := method.Signature().Recv().Type().Underlying().(*types.Pointer)
	if have && !want {
		if len(path) == 0 {
			return machine.ByValue{Pointer: l.describe(t), Name: method.Name(), Method: l.method(method)}
		}
		p.Path = append(p.Path, machine.Step{Indirect: true})
	}
	p.ByAddress, p.Method = want && !have, l.method(method)
	if len(p.Path) == 0 {
		return p.Method
	}
	return p
}
