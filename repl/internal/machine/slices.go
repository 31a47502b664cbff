package machine

import (
	"math/bits"
	"reflect"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// MakeSlice is make for a slice.
func MakeSlice(dst Operand, length, capacity Loc) Op {
	size := uint64(dst.Type.Runtime.Elem().Size())
	tooLarge := func(n int) bool {
		high, bytes := bits.Mul64(uint64(n), size)
		return n < 0 || high != 0 || bytes > assume.MaxAllocation
	}
	return func(f *Frame) {
		n, c := *at[int](length, f), *at[int](capacity, f)
		if tooLarge(n) {
			panic(runtimeError("runtime error: makeslice: len out of range"))
		}
		if tooLarge(c) || c < n {
			panic(runtimeError("runtime error: makeslice: cap out of range"))
		}
		*at[assume.Slice](dst.Loc, f) = assume.Slice{
			Data: reflect.MakeSlice(dst.Type.Runtime, n, c).UnsafePointer(), Len: n, Cap: c,
		}
	}
}

// Bounds are the indices of a slice expression; nil ones were left out.
type Bounds struct{ Low, High, Max *Loc }

func boundOr(l *Loc, f *Frame, absent int) int {
	if l == nil {
		return absent
	}
	return *at[int](*l, f)
}

// Slice slices a string, a slice or a pointer to an array of arrayLen elements.
func Slice(dst, x Operand, b Bounds, arrayLen int) Op {
	if x.Type.Runtime.Kind() == reflect.String {
		return func(f *Frame) {
			s := *at[string](x.Loc, f)
			*at[string](dst.Loc, f) = s[boundOr(b.Low, f, 0):boundOr(b.High, f, len(s))]
		}
	}
	size, isSlice := int(dst.Type.Runtime.Elem().Size()), x.Type.Runtime.Kind() == reflect.Slice
	return func(f *Frame) {
		var s assume.Slice
		if isSlice {
			s = *at[assume.Slice](x.Loc, f)
		} else {
			s = assume.Slice{Data: nonNil(*at[unsafe.Pointer](x.Loc, f)), Len: arrayLen, Cap: arrayLen}
		}
		low, high, limit := boundOr(b.Low, f, 0), boundOr(b.High, f, s.Len), boundOr(b.Max, f, s.Cap)
		// Slicing a stand-in of the same length has the runtime word any error.
		if standIn := make([]struct{}, s.Cap); b.Max != nil {
			_ = standIn[low:high:limit]
		} else {
			_ = standIn[low:high]
		}
		if limit > low { // an empty slice must not point past its array
			s.Data = unsafe.Add(s.Data, low*size)
		}
		*at[assume.Slice](dst.Loc, f) = assume.Slice{Data: s.Data, Len: high - low, Cap: limit - low}
	}
}

// SliceToArray converts a slice to a pointer to an array of n elements.
func SliceToArray(dst, x Loc, n int) Op {
	return func(f *Frame) {
		s := *at[assume.Slice](x, f)
		if s.Len < n {
			panic(runtimeErrorf("runtime error: "+
				"cannot convert slice with length %d to array or pointer to array with length %d", s.Len, n))
		}
		*at[unsafe.Pointer](dst, f) = s.Data
	}
}

// elements reads a slice, or a string as a slice of bytes.
func elements(x Operand) func(*Frame) assume.Slice {
	if x.Type.Runtime.Kind() == reflect.String {
		return func(f *Frame) assume.Slice {
			s := *at[string](x.Loc, f)
			return assume.Slice{Data: unsafe.Pointer(unsafe.StringData(s)), Len: len(s), Cap: len(s)}
		}
	}
	return func(f *Frame) assume.Slice { return *at[assume.Slice](x.Loc, f) }
}

// mover copies n elements between the arrays of slices of type t, which may overlap.
func mover(t *Type) func(dst, src unsafe.Pointer, n int) {
	elem := LayoutOf(t.Runtime.Elem())
	if !elem.pointers {
		size := int(elem.size)
		return func(dst, src unsafe.Pointer, n int) {
			copy(unsafe.Slice((*byte)(dst), n*size), unsafe.Slice((*byte)(src), n*size))
		}
	}
	return func(dst, src unsafe.Pointer, n int) {
		if n == 1 {
			elem.copy(dst, src)
			return
		}
		reflect.Copy(t.View(unsafe.Pointer(&assume.Slice{Data: dst, Len: n, Cap: n})),
			t.View(unsafe.Pointer(&assume.Slice{Data: src, Len: n, Cap: n})))
	}
}

// Append is append(x, more...).
func Append(dst, x, more Operand) Op {
	read, move, size := elements(more), mover(dst.Type), int(dst.Type.Runtime.Elem().Size())
	return func(f *Frame) {
		extra, s := read(f), at[assume.Slice](dst.Loc, f)
		*s = *at[assume.Slice](x.Loc, f)
		if extra.Len == 0 {
			return
		}
		if s.Cap-s.Len < extra.Len {
			if s.Len+extra.Len < 0 {
				panic(runtimeError("runtime error: growslice: len out of range"))
			}
			dst.Type.View(unsafe.Pointer(s)).Grow(extra.Len)
		}
		move(unsafe.Add(s.Data, s.Len*size), extra.Data, extra.Len)
		s.Len += extra.Len
	}
}

// CopySlice is the built-in copy.
func CopySlice(count Loc, to, from Operand) Op {
	read, move := elements(from), mover(to.Type)
	return func(f *Frame) {
		dst, src := *at[assume.Slice](to.Loc, f), read(f)
		n := min(dst.Len, src.Len)
		if n > 0 {
			move(dst.Data, src.Data, n)
		}
		*at[int](count, f) = n
	}
}

// Len is the built-in len, for a string, slice, map or channel.
func Len(dst Loc, x Operand) Op {
	if kind := x.Type.Runtime.Kind(); kind == reflect.Slice || kind == reflect.String {
		return func(f *Frame) { *at[int](dst, f) = len(*at[string](x.Loc, f)) } // both start alike
	}
	return func(f *Frame) { *at[int](dst, f) = x.Type.View(x.at(f)).Len() }
}

// Cap is the built-in cap, for a slice or channel.
func Cap(dst Loc, x Operand) Op {
	return func(f *Frame) { *at[int](dst, f) = x.Type.View(x.at(f)).Cap() }
}

// Clear is the built-in clear.
func Clear(x Operand) Op {
	isMap := x.Type.Runtime.Kind() == reflect.Map
	return func(f *Frame) {
		x.Type.View(x.at(f)).Clear()
		if order := x.Type.machine.orders.of(x.at(f)); isMap && order != nil {
			order.forget()
		}
	}
}
