package machine

import (
	"reflect"
	"unsafe"

	"cogpad/internal/sharing"
	"cogpad/repl/internal/assume"
)

func init() { sharing.SetJudge(judge) }

// judge passes the question to the machine that made the value.
func judge(code any, method string, owned []int) bool {
	if box, ok := Canonical(code).(Box); ok && method != "" {
		return box.t.machine.Judge(box, method, owned)
	}
	if fn := reflect.ValueOf(code); fn.Kind() == reflect.Func && !fn.IsNil() && method == "" {
		if v := scriptFunc(assume.FuncPointer(fn)); v != nil {
			return v.signature.machine.Judge(code, "", owned)
		}
	}
	return false
}

// Contents returns the type of the value in a box, and its address. It must not be written.
func (b Box) Contents() (*Type, unsafe.Pointer) { return b.t, b.t.contents(new(b.value)) }

// Behind returns the slot of a script's function value and the last argument of its Dynamic code, or else nil.
func Behind(fn reflect.Value) (*Slot, unsafe.Pointer) {
	if v := scriptFunc(assume.FuncPointer(fn)); v != nil && v.slot != noSlot {
		return v.slot, v.context
	}
	return nil, nil
}
