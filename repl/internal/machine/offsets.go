package machine

import (
	"reflect"
	"unsafe"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/assume"
)

// This file is all that machine code is told of the machine's own structures.

// The offsets of the fields that it reads or writes.
const (
	ThreadArgs      = unsafe.Offsetof(thread{}.args)
	ThreadResults   = unsafe.Offsetof(thread{}.results)
	ThreadCaptured  = unsafe.Offsetof(thread{}.captured)
	ThreadDepth     = unsafe.Offsetof(thread{}.depth)
	ThreadRegisters = unsafe.Offsetof(thread{}.registers)
	ThreadDeferred  = unsafe.Offsetof(thread{}.deferred)

	DeferredNext  = unsafe.Offsetof(deferred{}.next)
	DeferredSite  = unsafe.Offsetof(deferred{}.site)
	DeferredDepth = unsafe.Offsetof(deferred{}.depth)

	SlotFunction    = unsafe.Offsetof(Slot{}.current)
	FunctionDirect  = unsafe.Offsetof(Function{}.heat) + unsafe.Offsetof(heat{}.direct)
	FunctionDynamic = unsafe.Offsetof(Function{}.heat) + unsafe.Offsetof(heat{}.dynamic)

	FuncSignature = unsafe.Offsetof(funcValue{}.signature)
	FuncSlot      = unsafe.Offsetof(funcValue{}.slot)
	FuncContext   = unsafe.Offsetof(funcValue{}.context)

	CursorKeys = unsafe.Offsetof(mapCursor{}.plain)

	BoxType  = unsafe.Offsetof(Box{}.t)
	BoxValue = unsafe.Offsetof(Box{}.value)

	TypeTable        = unsafe.Offsetof(Type{}.table)
	DispatchSize     = unsafe.Sizeof(dispatch{})
	DispatchSlot     = unsafe.Offsetof(dispatch{}.slot)
	DispatchOffset   = unsafe.Offsetof(dispatch{}.offset)
	SiteAdapter      = unsafe.Offsetof(InvokeSite{}.adapter)
	SiteCompiled     = unsafe.Offsetof(InvokeSite{}.compiled)
	CompiledWord     = unsafe.Offsetof(compiledMethod{}.word)
	CompiledFunction = unsafe.Offsetof(compiledMethod{}.function)
)

// The layouts of the structures that it makes.
var (
	FuncLayout = LayoutOf(reflect.TypeFor[funcValue]())
	BoxLayout  = LayoutOf(reflect.TypeFor[Box]())
)

// Word is the layout's type as the runtime takes it, and as an interface holds it.
func (l *Layout) Word() unsafe.Pointer { return l.word }

// WordFor is the first word of the interface t when it holds a value of the given type. It is nil if that
// takes an adapter.
func (t *Type) WordFor(held *Type) unsafe.Pointer {
	if t.Runtime == anyType && !held.Native {
		return BoxLayout.word
	} else if !held.Native || !held.Runtime.Implements(t.Runtime) {
		return nil
	}
	var words assume.Interface
	t.View(unsafe.Pointer(&words)).Set(reflect.Zero(held.Runtime))
	return words.Type
}

// IsDirect reports whether an interface holds such a value itself, and not its address.
func (l *Layout) IsDirect() bool { return l.direct }

// HasPointers reports whether the collector must scan such a value.
func (l *Layout) HasPointers() bool { return l.pointers }

// The functions that a failed check calls, with the two values that it compared.
var (
	FailIndex   = assume.Func(checkIndex)
	FailNil     = assume.Func(func(int, int) { panic(errNilPointer) })
	FailDivisor = assume.Func(func(int, int) { panic(errDivisor) })
	FailShift   = assume.Func(func(int, int) { panic(errShift) })
)

// UpdateGuard is the address of a 64-bit word. While it is zero, Update does no more for a map of type t than the
// runtime does. It is nil if Update always does more.
func (t *Type) UpdateGuard() unsafe.Pointer {
	if mirror.MayHoldIdentity(t.Mirror().Key()) {
		return nil
	}
	return unsafe.Pointer(&t.machine.orders.trees)
}
