package show

import (
	"reflect"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/digest"
)

// feed adds every part of values that could be shown. It keeps its own stack,
// since a linked list can be far deeper than a goroutine's stack allows.
func feed(d *digest.Digest, values []any) {
	f := feeder{Digest: d, seen: map[reference]int{}}
	f.push(len(values), func(i int) mirror.Value { return mirror.Of(values[i]) })
	for len(f.stack) > 0 {
		top := &f.stack[len(f.stack)-1]
		v := top.part(top.next)
		if top.next++; top.next == top.parts {
			f.stack = f.stack[:len(f.stack)-1]
		}
		f.add(concrete(v))
	}
}

type feeder struct {
	*digest.Digest
	stack []pending
	seen  map[reference]int
}

type pending struct {
	next, parts int
	part        func(i int) mirror.Value
}

func (f *feeder) push(parts int, part func(i int) mirror.Value) {
	if f.Int(int64(parts)); parts > 0 {
		f.stack = append(f.stack, pending{0, parts, part})
	}
}

func (f *feeder) add(v mirror.Value) {
	if !v.IsValid() {
		f.Text("nil")
		return
	}
	if f.table(v) {
		return
	}
	if text, ok := ownText(v); ok {
		f.Text(text)
		return
	}
	switch data := v.Data; {
	case data.CanInt():
		f.Int(data.Int())
	case data.CanUint():
		f.Int(int64(data.Uint()))
	case data.CanFloat():
		f.Float(data.Float())
	case data.CanComplex():
		f.Float(real(data.Complex()))
		f.Float(imag(data.Complex()))
	case v.Kind() == reflect.String:
		f.Text(data.String())
	case v.Kind() == reflect.Bool && data.Bool():
		f.Int(1)
	case v.Kind() == reflect.Bool:
		f.Int(0)
	default:
		f.composite(v)
	}
}

func (f *feeder) composite(v mirror.Value) {
	if m, ok := matrixOf(v); ok {
		f.Int(int64(m.rows))
		for i := range m.rows {
			for j := range m.columns {
				f.Float(m.at(i, j))
			}
		}
		return
	}
	if ref, refers := referenceTo(v); refers {
		if order, again := f.seen[ref]; again {
			f.Text("again")
			f.Int(int64(order))
			return
		}
		f.seen[ref] = len(f.seen)
	}
	switch v.Kind() {
	case reflect.Pointer:
		f.push(1, func(int) mirror.Value { return v.Elem() })
	case reflect.Slice, reflect.Array:
		f.push(v.Data.Len(), v.Index)
	case reflect.Struct:
		members := fields(v)
		f.push(len(members), func(i int) mirror.Value { return members[i].value })
	case reflect.Map:
		entries := v.Entries()
		f.push(2*len(entries), func(i int) mirror.Value {
			if i%2 == 0 {
				return entries[i/2].Key
			}
			return entries[i/2].Elem
		})
	}
}
