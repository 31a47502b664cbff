package machine

import (
	"reflect"
	"unicode/utf8"
	"unsafe"

	"cogpad/internal/mirror"
)

// MakeMap is make for a map. The size hint changes nothing that a script can see.
func MakeMap(dst Operand) Op {
	return func(f *Frame) { *at[unsafe.Pointer](dst.Loc, f) = reflect.MakeMap(dst.Type.Runtime).UnsafePointer() }
}

// mapAccess reads and writes the maps of one type.
type mapAccess interface {
	get(m, key, elem unsafe.Pointer) bool
	set(m, key, elem unsafe.Pointer)
}

func accessTo(t *Type) mapAccess {
	for _, common := range []mapAccess{
		typedMap[string, int]{}, typedMap[string, float64]{}, typedMap[string, bool]{}, typedMap[string, string]{},
		typedMap[int, int]{}, typedMap[int, float64]{}, typedMap[int, bool]{}, typedMap[float64, float64]{},
	} {
		if reflect.TypeOf(common).ConvertibleTo(t.Runtime) {
			return common
		}
	}
	return reflectedMap{t.Layout, LayoutOf(t.Runtime.Key()), LayoutOf(t.Runtime.Elem())}
}

type typedMap[K comparable, V any] map[K]V

func (typedMap[K, V]) get(m, key, elem unsafe.Pointer) (found bool) {
	*(*V)(elem), found = (*(*map[K]V)(m))[*(*K)(key)]
	return found
}

func (typedMap[K, V]) set(m, key, elem unsafe.Pointer) { (*(*map[K]V)(m))[*(*K)(key)] = *(*V)(elem) }

type reflectedMap struct{ whole, key, elem *Layout }

func (r reflectedMap) keyAt(p unsafe.Pointer) reflect.Value {
	if r.key.Runtime == anyType {
		if box, ok := (*(*any)(p)).(Box); ok && !box.t.Comparable {
			panic(runtimeError("runtime error: hash of unhashable type " + box.t.Name))
		}
	}
	return r.key.View(p)
}

func (r reflectedMap) get(m, key, elem unsafe.Pointer) bool {
	found := r.whole.View(m).MapIndex(r.keyAt(key))
	if found.IsValid() {
		r.elem.View(elem).Set(found)
	} else {
		r.elem.View(elem).SetZero()
	}
	return found.IsValid()
}

func (r reflectedMap) set(m, key, elem unsafe.Pointer) {
	r.whole.View(m).SetMapIndex(r.keyAt(key), r.elem.View(elem))
}

// Lookup is dst, ok = m[key].
func Lookup(dst, ok Loc, m Operand, key Loc) Op {
	access := accessTo(m.Type)
	return func(f *Frame) { *at[bool](ok, f) = access.get(m.at(f), key.at(f), dst.at(f)) }
}

// Update is m[key] = elem.
func Update(m Operand, key, elem Loc) Op {
	access := accessTo(m.Type)
	keys, orders := m.Type.Mirror().Key(), &m.Type.machine.orders
	layout, identities := LayoutOf(keys.Runtime), mirror.MayHoldIdentity(keys)
	return func(f *Frame) {
		access.set(m.at(f), key.at(f), elem.at(f))
		if identities {
			mirror.Value{Type: keys, Data: layout.View(key.at(f))}.Enrol()
		}
		if order := orders.of(m.at(f)); order != nil {
			order.note(mirror.Value{Type: keys, Data: layout.View(layout.clone(key.at(f)))}, true)
		}
	}
}

// Delete is the built-in delete.
func Delete(m Operand, key Loc) Op {
	r := reflectedMap{whole: m.Type.Layout, key: LayoutOf(m.Type.Runtime.Key())}
	keys, orders := m.Type.Mirror().Key(), &m.Type.machine.orders
	return func(f *Frame) {
		r.whole.View(m.at(f)).SetMapIndex(r.keyAt(key.at(f)), reflect.Value{})
		if order := orders.of(m.at(f)); order != nil {
			order.note(mirror.Value{Type: keys, Data: LayoutOf(keys.Runtime).View(key.at(f))}, false)
		}
	}
}

// An iteration is the state of a range over a string.
type iteration struct {
	text string
	next int
}

// Range starts an iteration. A map's keys come in the order that fmt prints them.
func Range(dst Loc, x Operand) Op {
	if x.Type.Runtime.Kind() == reflect.String {
		return unary(dst, x.Loc, func(s string) *iteration { return &iteration{text: s} })
	}
	return func(f *Frame) {
		m := mirror.Value{Type: x.Type.Mirror(), Data: reflect.ValueOf(x.Type.pack(x.at(f)))}
		*at[*mapCursor](dst, f) = x.Type.machine.orders.cursor(x.Type, m)
	}
}

// NextRune advances an iteration over a string.
func NextRune(state, ok, index, char Loc) Op {
	return func(f *Frame) {
		it := *at[*iteration](state, f)
		r, size := utf8.DecodeRuneInString(it.text[it.next:])
		*at[bool](ok, f), *at[int](index, f), *at[rune](char, f) = size > 0, it.next, r
		it.next += size
	}
}

// NextEntry advances an iteration over a map of type t, passing over deleted keys.
func NextEntry(state, ok, key, elem Loc, t *Type) Op {
	keys, elems := LayoutOf(t.Runtime.Key()), LayoutOf(t.Runtime.Elem())
	return func(f *Frame) {
		cursor := *at[*mapCursor](state, f)
		if cursor.plain != nil {
			k, e := Advance(unsafe.Pointer(cursor))
			if *at[bool](ok, f) = k != nil; k != nil {
				keys.copy(key.at(f), k)
				elems.copy(elem.at(f), e)
			}
			return
		}
		for entry, more := cursor.next(); more; entry, more = cursor.next() {
			LayoutOf(entry.Key.Data.Type()).View(key.at(f)).Set(entry.Key.Data)
			k := keys.View(key.at(f))
			if now := cursor.m.Data.MapIndex(k); now.IsValid() {
				elems.View(elem.at(f)).Set(now)
			} else if isNaN(k) { // a NaN can be neither found nor deleted
				LayoutOf(entry.Elem.Data.Type()).View(elem.at(f)).Set(entry.Elem.Data)
			} else {
				cursor.missed()
				continue
			}
			*at[bool](ok, f) = true
			return
		}
		*at[bool](ok, f) = false
	}
}
