// Package weakmap keeps facts about objects without keeping the objects alive.
package weakmap

import (
	"maps"
	"sync"
	"unsafe"
	"weak"
)

// A Map is keyed by objects' identities. The zero value is empty, and it is safe for concurrent use.
type Map[V any] struct {
	mu      sync.RWMutex
	entries map[uintptr]entry[V]
	limit   int // the size at which to drop the entries of collected objects
}

type entry[V any] struct {
	object weak.Pointer[byte] // tells the object from a later one at its address
	value  V
}

// Get returns the value kept for the object at p.
func (m *Map[V]) Get(p unsafe.Pointer) (V, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.find(p)
}

func (m *Map[V]) find(p unsafe.Pointer) (value V, ok bool) {
	if e, found := m.entries[uintptr(p)]; found && e.object.Value() != nil {
		return e.value, true
	}
	return value, false
}

// Ensure returns the value kept for the object at p, which is not nil. If there is none, it keeps what create returns.
func (m *Map[V]) Ensure(p unsafe.Pointer, create func() V) V {
	if value, ok := m.Get(p); ok {
		return value
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if value, ok := m.find(p); ok {
		return value
	}
	if m.entries == nil {
		m.entries = map[uintptr]entry[V]{}
	}
	if len(m.entries) >= m.limit {
		maps.DeleteFunc(m.entries, func(_ uintptr, e entry[V]) bool { return e.object.Value() == nil })
		m.limit = 2*len(m.entries) + 8
	}
	value := create()
	m.entries[uintptr(p)] = entry[V]{weak.Make((*byte)(p)), value}
	return value
}
