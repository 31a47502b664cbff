package weakmap

import (
	"runtime"
	"testing"
	"unsafe"
)

func TestValuesLastAsLongAsTheirObjects(t *testing.T) {
	var m Map[int]
	kept := unsafe.Pointer(new([64]byte))
	m.Ensure(kept, func() int { return -1 })
	const objects = 2000
	for i := range objects {
		if got := m.Ensure(unsafe.Pointer(new([64]byte)), func() int { return i }); got != i {
			t.Fatalf("object %d has the value of object %d", i, got)
		}
		if i%100 == 0 {
			runtime.GC()
		}
	}
	if got := m.Ensure(kept, func() int { return 0 }); got != -1 {
		t.Errorf("a live object's value is %d, expected -1", got)
	}
	if len(m.entries) > objects/2 {
		t.Errorf("%d entries remain of %d dead objects", len(m.entries), objects)
	}
}
