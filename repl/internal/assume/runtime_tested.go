//go:build ((linux && (amd64 || arm64)) || (windows && amd64)) && !go1.27

package assume

import "unsafe"

var routines = Routines{
	BarrierFlag: &writeBarrier, Barrier: gcWriteBarrier2,
	Allocate: mallocgc, MakeSlice: makeslice, Grow: growslice,
	Move: memmove, Clear: memclrNoHeapPointers, MoveTyped: typedslicecopy,
	Find: mapaccess2, FindWord: mapaccess2Fast64, FindString: mapaccess2Faststr,
	Assign: mapassign, AssignWord: mapassignFast64, AssignString: mapassignFaststr,
}

func init() { Runtime = &routines }

// The runtime marks each of these as a name that it keeps for the sake of outside packages.

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier uint32

//go:linkname gcWriteBarrier2 runtime.gcWriteBarrier2
func gcWriteBarrier2()

//go:linkname mallocgc runtime.mallocgc
func mallocgc(size uintptr, t unsafe.Pointer, zero bool) unsafe.Pointer

//go:linkname makeslice runtime.makeslice
func makeslice(elem unsafe.Pointer, length, capacity int) unsafe.Pointer

//go:linkname growslice reflect.growslice
func growslice(elem unsafe.Pointer, full Slice, more int) Slice

//go:linkname memmove runtime.memmove
func memmove(dst, src unsafe.Pointer, size uintptr)

//go:linkname memclrNoHeapPointers runtime.memclrNoHeapPointers
func memclrNoHeapPointers(p unsafe.Pointer, size uintptr)

//go:linkname typedslicecopy runtime.typedslicecopy
func typedslicecopy(elem, dst unsafe.Pointer, room int, src unsafe.Pointer, n int) int

//go:linkname mapaccess2 runtime.mapaccess2
func mapaccess2(t, m, key unsafe.Pointer) (unsafe.Pointer, bool)

//go:linkname mapassign runtime.mapassign
func mapassign(t, m, key unsafe.Pointer) unsafe.Pointer

//go:linkname mapaccess2Fast64 runtime.mapaccess2_fast64
func mapaccess2Fast64(t, m unsafe.Pointer, key uint64) (unsafe.Pointer, bool)

//go:linkname mapassignFast64 runtime.mapassign_fast64
func mapassignFast64(t, m unsafe.Pointer, key uint64) unsafe.Pointer

//go:linkname mapaccess2Faststr runtime.mapaccess2_faststr
func mapaccess2Faststr(t, m unsafe.Pointer, key string) (unsafe.Pointer, bool)

//go:linkname mapassignFaststr runtime.mapassign_faststr
func mapassignFaststr(t, m unsafe.Pointer, key string) unsafe.Pointer
