package machine

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// Machine code calls a method of a script's type through a table that the type has, in which each method has a number.
// Tables are filled as methods are called, and emptied when the prompt declares one.

// A dispatch is a row of such a table. The method's Dynamic code takes the interface's data word plus the offset.
type dispatch struct {
	slot   *Slot // nil if the call is an errand
	offset uintptr
}

type dispatchTables struct {
	mu      sync.Mutex
	numbers map[*MethodID]int
	filled  []*Type
}

func (d *dispatchTables) empty() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, t := range d.filled {
		t.table.Store(nil)
	}
	d.filled = nil
}

// dispatchOf finds the row for a method of t. It is good for any data word but nil.
func dispatchOf(t *Type, method Callee) dispatch {
	var offset uintptr
	inPlace := true // the receiver is what the data word stands for, and not something that it points to
	switch m := method.(type) {
	case ByValue:
		method, inPlace = m.Method, false
	case Promoted:
		for i, step := range m.Path {
			if step.Indirect != (i == 0 && t.direct) {
				return dispatch{}
			}
			offset += step.Offset
		}
		method, inPlace = m.Method, m.ByAddress
	}
	if slot, ok := method.(*Slot); ok && (inPlace || slot.Function().ByReference) {
		return dispatch{slot, offset}
	}
	return dispatch{}
}

// An InvokeSite is a place where machine code calls a method through an interface.
type InvokeSite struct {
	Number   int // of the method in the tables
	invoke   Invoke
	adapter  atomic.Pointer[byte] // the first word of the interface when it holds an adapter, which holds a Box
	compiled atomic.Pointer[compiledMethod]
}

// A compiledMethod is the function to call, with the data word, when the first word of the interface is word.
type compiledMethod struct{ word, function unsafe.Pointer }

// NewInvokeSite returns a site that knows nothing yet.
func NewInvokeSite(invoke Invoke) *InvokeSite {
	d := &invoke.Interface.machine.tables
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, ok := d.numbers[invoke.Method]; !ok {
		if d.numbers == nil {
			d.numbers = map[*MethodID]int{}
		}
		d.numbers[invoke.Method] = len(d.numbers)
	}
	s := &InvokeSite{Number: d.numbers[invoke.Method], invoke: invoke}
	s.adapter.Store(new(byte))
	s.compiled.Store(&compiledMethod{word: unsafe.Pointer(s)})
	return s
}

// Learn is shown a receiver for which the site had no short path, and makes one if it can.
func (s *InvokeSite) Learn(iface assume.Interface) {
	if iface.Type == nil {
		return
	}
	held := s.invoke.Interface.View(unsafe.Pointer(&iface)).Interface()
	m := s.invoke.Interface.machine
	generation := m.generation.Load()
	t, _ := m.dynamic(Canonical(held))
	method := t.method(s.invoke.Method)
	if compiled, ok := method.(*Native); ok && t.Native && t.direct {
		s.compiled.Store(&compiledMethod{iface.Type, assume.FuncPointer(compiled.fn)})
	}
	way := dispatchOf(t, method)
	if way.slot == nil {
		return
	}
	if _, ok := held.(adapted); ok && reflect.TypeOf(held).Size() == unsafe.Sizeof(iface) {
		s.adapter.Store((*byte)(iface.Type))
	}
	m.tables.mu.Lock()
	defer m.tables.mu.Unlock()
	var rows []dispatch
	if old := t.table.Load(); old != nil {
		rows = *old
	}
	if m.generation.Load() != generation || s.Number < len(rows) && rows[s.Number] == way {
		return
	}
	if rows == nil {
		m.tables.filled = append(m.tables.filled, t)
	}
	fuller := make([]dispatch, max(len(rows), s.Number+1))
	copy(fuller, rows)
	fuller[s.Number] = way
	t.table.Store(&fuller)
}
