package machine

import (
	"reflect"
	"slices"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// A range over a map whose keys are ints or strings can do without reflection. And since a model tends to range over
// the same keys again and again, the latest that were sorted are kept, and used again if they are still the map's.

// maxKeptKeys bounds what a type of map keeps.
const maxKeptKeys = 1 << 14

// plainKeys are a map's keys, in order. They never change.
type plainKeys struct {
	first unsafe.Pointer
	count int
	size  uintptr
}

func (k *plainKeys) at(i int) unsafe.Pointer { return unsafe.Add(k.first, uintptr(i)*k.size) }

// HasPlainKeys reports whether a range over a map of type t can be advanced by Advance.
func (t *Type) HasPlainKeys() bool {
	kind := t.Runtime.Key().Kind()
	return t.machine.off == nil && (kind == reflect.Int || kind == reflect.String)
}

func (t *Type) keysInOrder(m reflect.Value) *plainKeys {
	keys := t.keys.Load()
	same := keys != nil && keys.count == m.Len()
	for i := 0; same && i < keys.count; i++ {
		_, same = assume.Runtime.Find(t.word, m.UnsafePointer(), keys.at(i))
	}
	if same {
		return keys
	}
	if t.Runtime.Key().Kind() == reflect.Int {
		keys = sortKeys[int](m)
	} else {
		keys = sortKeys[string](m)
	}
	if keys.count <= maxKeptKeys {
		t.keys.Store(keys)
	}
	return keys
}

func sortKeys[K int | string](m reflect.Value) *plainKeys {
	keys, key := make([]K, 0, m.Len()), reflect.New(m.Type().Key())
	for entries := m.MapRange(); entries.Next(); {
		key.Elem().SetIterKey(entries)
		keys = append(keys, *(*K)(key.UnsafePointer()))
	}
	slices.Sort(keys)
	return &plainKeys{unsafe.Pointer(unsafe.SliceData(keys)), len(keys), key.Elem().Type().Size()}
}

// Advance takes a cursor that has plain keys to the next that is still in the map. It returns the addresses of the
// key and its element, or nil at the end.
func Advance(cursor unsafe.Pointer) (key, elem unsafe.Pointer) {
	c := (*mapCursor)(cursor)
	for m := c.m.Data.UnsafePointer(); c.passed < c.plain.count; {
		key = c.plain.at(c.passed)
		c.passed++
		if elem, found := assume.Runtime.Find(c.word, m, key); found {
			return key, elem
		}
	}
	if c.order != nil {
		c.order.forget()
	}
	return nil, nil
}
