package mirror

import (
	"cmp"
	"reflect"
	"slices"
)

// An Entry is a map's key and its element.
type Entry struct{ Key, Elem Value }

// Entries lists a map in the order that fmt prints it.
func (v Value) Entries() []Entry {
	key, elem := v.Type.Key(), v.Type.Elem()
	entries := make([]Entry, 0, v.Data.Len())
	for it := v.Data.MapRange(); it.Next(); {
		entries = append(entries, Entry{part(key, it.Key()), part(elem, it.Value())})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return Compare(a.Key, b.Key) })
	return entries
}

// Compare orders two comparable values of one type. Where fmt goes by addresses, it
// uses what repeats from run to run: the names of dynamic types, and the order in
// which pointers and channels were enrolled.
func Compare(a, b Value) int {
	x, y := a.Data, b.Data
	switch {
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		return cmp.Compare(x.Uint(), y.Uint())
	case x.CanFloat():
		return cmp.Compare(x.Float(), y.Float())
	case x.CanComplex():
		p, q := x.Complex(), y.Complex()
		return cmp.Or(cmp.Compare(real(p), real(q)), cmp.Compare(imag(p), imag(q)))
	}
	switch x.Kind() {
	case reflect.String:
		return cmp.Compare(x.String(), y.String())
	case reflect.Bool:
		return compareBools(x.Bool(), y.Bool())
	case reflect.Struct:
		return compareParts(a, b, x.NumField(), Value.Field)
	case reflect.Array:
		return compareParts(a, b, x.Len(), Value.Index)
	case reflect.Interface:
		a, b = a.Elem(), b.Elem()
		if !a.IsValid() || !b.IsValid() {
			return compareBools(a.IsValid(), b.IsValid())
		}
		if a.Type != b.Type {
			return cmp.Compare(a.Type.String(), b.Type.String())
		}
		return Compare(a, b)
	}
	return cmp.Compare(rank(x.UnsafePointer()), rank(y.UnsafePointer()))
}

func compareParts(a, b Value, n int, part func(Value, int) Value) int {
	for i := range n {
		if order := Compare(part(a, i), part(b, i)); order != 0 {
			return order
		}
	}
	return 0
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
