package show

import (
	"reflect"

	"cogpad/internal/mirror"
	"cogpad/internal/report"
	"cogpad/stdlib/internal/digest"
)

// feed adds every part of values that could be shown. It keeps its own stack,
// since a linked list can be far deeper than a goroutine's stack allows.
func feed(d *digest.Digest, values []any) {
	f := feeder{Digest: d, seen: map[reference]int{}, plain: map[mirror.Type][]int{}}
	f.push(len(values), func(i int) mirror.Value { return mirror.Of(values[i]) })
	for step := 0; len(f.stack) > 0; step++ {
		stopIfAsked(step)
		top := &f.stack[len(f.stack)-1]
		v := top.part(top.next)
		if top.next++; top.next == top.parts {
			f.stack = f.stack[:len(f.stack)-1]
		}
		f.add(concrete(v))
	}
}

// stopIfAsked ends a long pass over a value once its entry has been interrupted.
func stopIfAsked(step int) {
	const every = 1 << 16
	if step%every == every-1 {
		if err := report.Caller().Err(); err != nil {
			panic(err)
		}
	}
}

type feeder struct {
	*digest.Digest
	stack []pending
	seen  map[reference]int
	// plain holds the types that no method speaks for, and which fields they show.
	// Asking for each of a million rows would take seconds.
	plain map[mirror.Type][]int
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
	shown, plain := f.plain[v.Type]
	if !plain {
		if f.special(v) {
			return
		}
		if v.Kind() == reflect.Struct {
			for _, m := range fields(v) {
				shown = append(shown, m.index)
			}
		}
		if v.Kind() != reflect.Pointer || !v.Data.IsNil() { // nil hides a type's methods
			f.plain[v.Type] = shown
		}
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
	case v.Kind() == reflect.Struct:
		f.push(len(shown), func(i int) mirror.Value { return v.Field(shown[i]) })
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

// special adds v if it is shown by its methods.
func (f *feeder) special(v mirror.Value) bool {
	if f.table(v) {
		return true
	}
	if isListed(v) {
		members := fields(v)
		for _, m := range members {
			f.Text(m.name)
		}
		f.push(len(members), func(i int) mirror.Value { return members[i].value })
		return true
	}
	if text, ok := ownText(v); ok {
		f.Text(text)
		return true
	}
	m, ok := matrixOf(v)
	if ok {
		f.Int(int64(m.rows))
		for i := range m.rows {
			for j := range m.columns {
				f.Float(m.at(i, j))
			}
		}
	}
	return ok
}

func (f *feeder) composite(v mirror.Value) {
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
