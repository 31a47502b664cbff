package machine

import (
	"reflect"
	"slices"
	"unsafe"
)

// Where a function's deferred calls are known beforehand and none can recover, its machine code needs no Frame. It
// makes the calls itself as it returns, and keeps a record of each on its thread in case a panic comes first.

// A Deferral is one defer statement in such a function.
type Deferral struct {
	Owner   *Function
	Callee  Callee // a *Slot, if the call is of a closure
	Record  *Layout
	Results []*Layout
}

// deferred is the first field of a record. The second is a struct of captured variables, and the rest are arguments.
type deferred struct {
	next  *deferred
	site  *Deferral
	depth int
}

// RecordOf returns the layout of a record.
func RecordOf(captured reflect.Type, args []reflect.Type) *Layout {
	return LayoutOf(StructOf(append([]reflect.Type{reflect.TypeFor[deferred](), captured}, args...)))
}

func (t *thread) popDeferred() pending {
	record := t.deferred
	t.deferred = record.next
	field := func(i int) unsafe.Pointer {
		return unsafe.Add(unsafe.Pointer(record), record.site.Record.Runtime.Field(i).Offset)
	}
	call := pending{callee: record.site.Callee}
	if slot, ok := call.callee.(*Slot); ok {
		call.callee = &funcValue{slot: slot, context: field(1)}
	}
	for i := 2; i < record.site.Record.Runtime.NumField(); i++ {
		call.args = append(call.args, field(i))
	}
	for _, result := range record.site.Results {
		call.results = append(call.results, result.New())
	}
	return call
}

// RunDeferred makes the latest deferred call of a thread, for code that has no shorter way.
func RunDeferred(running unsafe.Pointer) {
	t := (*thread)(running)
	t.scratch.depth = t.deferred.depth
	t.popDeferred().run(&t.scratch)
}

// unwindCall makes the deferred calls of the call at a depth, and returns the panic that goes on.
func (t *thread) unwindCall(p *Panic, at Site, depth int) *Panic {
	if t.deferred == nil || t.deferred.depth != depth {
		return p
	}
	f := &Frame{fn: t.deferred.site.Owner, pos: at.Pos, nesting: nesting{depth, t.scratch.threads}}
	for t.deferred != nil && t.deferred.depth == depth {
		f.defers = append(f.defers, t.popDeferred())
	}
	slices.Reverse(f.defers)
	return Catch(func() { f.unwind(p) })
}
