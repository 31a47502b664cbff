package assume_test

import (
	"fmt"
	"reflect"
	"runtime"
	"sync/atomic"
	"testing"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// whereStudied runs a test wherever there are routines. Elsewhere nothing relies on them.
func whereStudied(t *testing.T, test func(r *assume.Routines)) {
	if assume.Runtime == nil {
		t.Log("machine code is off here")
		return
	}
	test(assume.Runtime)
}

func TestTheRuntimeAllocatesAndGrowsAsReflectionDoes(t *testing.T) {
	whereStudied(t, func(r *assume.Routines) {
		text := assume.TypeWord(reflect.TypeFor[string]())
		holds(t, *(*string)(r.Allocate(16, text, true)) == "", "mallocgc returns a zero value")
		for length := range 40 {
			header := assume.Slice{Data: r.MakeSlice(text, length, length+1), Len: length, Cap: length + 1}
			ours, theirs := (*[]string)(unsafe.Pointer(&header)), make([]string, length, length+1)
			source := []string{"a"}
			r.MoveTyped(text, header.Data, 1, unsafe.Pointer(&source[0]), 1)
			header = r.Grow(text, header, 3)
			reflect.ValueOf(&theirs).Elem().Grow(3)
			holds(t, len(*ours) == length && cap(*ours) == cap(theirs) &&
				(*ours)[:1][0] == "a", "growslice is reflect's Grow")
		}
		bytes := []byte("abcd")
		r.Move(unsafe.Pointer(&bytes[1]), unsafe.Pointer(&bytes[0]), 3)
		r.Clear(unsafe.Pointer(&bytes[0]), 1)
		holds(t, string(bytes) == "\x00abc", "memmove allows overlap, and memclr clears")
	})
}

func TestTheRuntimeServesMapsThatReflectionMade(t *testing.T) {
	whereStudied(t, func(r *assume.Routines) {
		type large = [assume.MaxInlineElement]byte
		elem := reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeFor[large]()}})
		byWord := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[uint64](), elem))
		byText := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[string](), elem))
		w, s := assume.TypeWord(byWord.Type()), assume.TypeWord(byText.Type())
		for i := range uint64(100) {
			*(*byte)(r.AssignWord(w, byWord.UnsafePointer(), i)) = byte(i)
			*(*byte)(r.AssignString(s, byText.UnsafePointer(), fmt.Sprint(i))) = byte(i)
		}
		*(*byte)(r.Assign(w, byWord.UnsafePointer(), unsafe.Pointer(new(uint64(7))))) = 70
		first := func(p unsafe.Pointer, found bool) string { return fmt.Sprint(*(*byte)(p), found) }
		got := fmt.Sprintln(first(r.FindWord(w, byWord.UnsafePointer(), 7)), first(r.FindWord(w, nil, 7)),
			first(r.FindString(s, byText.UnsafePointer(), "x")),
			first(r.Find(s, byText.UnsafePointer(), unsafe.Pointer(new("99")))))
		holds(t, got == "70 true 0 false 0 false 99 true\n", "all the ways into a map agree: "+got)
		m := byText.UnsafePointer()
		holds(t, assume.MapLen(*(*map[int]int)(unsafe.Pointer(&m))) == 100, "all maps keep their lengths alike")
	})
}

func TestTheBarriersFlagIsUpWhileTheCollectorMarks(t *testing.T) {
	whereStudied(t, func(r *assume.Routines) {
		var raised atomic.Bool
		done := make(chan struct{})
		go func() {
			defer close(done)
			for i := 0; i < 10_000 && !raised.Load(); i++ {
				runtime.GC()
			}
		}()
		for {
			select {
			case <-done:
				holds(t, raised.Load() &&
					atomic.LoadUint32(r.BarrierFlag) == 0, "writeBarrier is set only during a collection")
				return
			default:
				raised.CompareAndSwap(false, atomic.LoadUint32(r.BarrierFlag) != 0)
				runtime.Gosched()
			}
		}
	})
}
