package assume

import "unsafe"

// What follows is relied on by generated machine code alone.
//
//   - A goroutine's record is in a fixed register, and the scheduler makes the goroutine yield by raising the stack's
//     limit there. It does so within about 20 ms of any stretch of running.
//   - The runtime stops a goroutine only in Go code, and never in assembly or in code that it does not know. So
//     between two calls of Go a register may hold the only copy of a pointer, and the write barrier's flag is steady.
//   - The collector moves stacks, but nothing in the heap, and an argument of a function value is never on a stack.

// StackGuard is the offset of the stack's limit in a goroutine's record.
const StackGuard = 16

// Routines are parts of the runtime. A type is given as TypeWord gives it.
type Routines struct {
	BarrierFlag *uint32 // is not zero while every pointer that is written, or overwritten, must be reported
	Barrier     func()  // returns room for two such reports in a register, changes no other, and never yields

	Allocate  func(size uintptr, t unsafe.Pointer, zero bool) unsafe.Pointer
	MakeSlice func(elem unsafe.Pointer, length, capacity int) unsafe.Pointer
	Grow      func(elem unsafe.Pointer, full Slice, more int) Slice // as reflect.Value.Grow does
	Move      func(dst, src unsafe.Pointer, size uintptr)           // of memory with no pointers
	Clear     func(p unsafe.Pointer, size uintptr)                  // likewise
	MoveTyped func(elem, dst unsafe.Pointer, room int, src unsafe.Pointer, n int) int

	// These return the address of a map's element. The last four are for elements of up to MaxInlineElement bytes.
	Find         func(t, m, key unsafe.Pointer) (unsafe.Pointer, bool) // it points to zeros if the key is absent
	Assign       func(t, m, key unsafe.Pointer) unsafe.Pointer
	FindWord     func(t, m unsafe.Pointer, key uint64) (unsafe.Pointer, bool)
	AssignWord   func(t, m unsafe.Pointer, key uint64) unsafe.Pointer
	FindString   func(t, m unsafe.Pointer, key string) (unsafe.Pointer, bool)
	AssignString func(t, m unsafe.Pointer, key string) unsafe.Pointer
}

// MaxInlineElement is the size of the largest element that a map keeps beside its key.
const MaxInlineElement = 128

// Runtime is nil under a version of Go, or on a system, where none of this has been tested.
var Runtime *Routines

// MapLen gives the length of a map of any type.
func MapLen(m map[int]int) int { return len(m) }

// Func returns the one word that is the function value f.
func Func[F any](f F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&f)) }
