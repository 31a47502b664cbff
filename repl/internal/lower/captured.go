package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/check"
	"cogpad/repl/internal/machine"
)

// Captured names a script's function value, and lists what it holds: the addresses of the variables that it has
// captured, or its receiver. The name is the same in any session that had the same entry. The caller holds the lock.
func (l *Linker) Captured(value reflect.Value) (name string, captured []any, ok bool) {
	slot, context := machine.Behind(value)
	if slot == nil {
		return "", nil, false
	}
	defer func() { ok = recover() == nil }() // a function that is refused fails only when it is called
	fn := l.held(slot).SSA
	if fn.Signature.Recv() != nil && context != nil {
		receiver, at := l.describe(fn.Signature.Recv().Type()), context
		if receiver.IsDirect() {
			at = unsafe.Pointer(&context)
		}
		return l.nameOf(fn), []any{receiver.Load(at)}, true
	}
	fields := make([]reflect.Type, len(fn.FreeVars))
	for i, free := range fn.FreeVars {
		fields[i] = l.describe(free.Type()).Runtime
	}
	for field := range machine.StructOf(fields).Fields() {
		t := l.describe(fn.FreeVars[field.Index[0]].Type())
		captured = append(captured, t.Load(unsafe.Add(context, field.Offset)))
	}
	return l.nameOf(fn), captured, true
}

func (l *Linker) nameOf(fn *ssa.Function) string {
	if declared, ok := fn.Object().(*types.Func); ok {
		return check.FuncName(declared)
	}
	place, _ := l.front.Locate(fn.Pos())
	return fmt.Sprint(place.Line, ":", place.Column)
}
