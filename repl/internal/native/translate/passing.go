package translate

import (
	"reflect"
	"slices"
	"unsafe"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/native"
	"cogpad/repl/internal/native/ir"
)

// Generated code passes each part of its arguments and results in the next register of its class, as long as there
// are any, and after that in the thread. A large result is in the callee's memory, so the caller copies it at once.

// overflowing returns, for each part, its offset in the thread, or 0 if it has a register. It reports whether all fit.
func overflowing(kinds []ir.Kind) (offsets []uintptr, fit bool) {
	target := native.Processor()
	registers := map[bool]int{false: target.IntArgs, true: target.FloatArgs}
	var numbers, pointers uintptr
	offsets = make([]uintptr, len(kinds))
	for i, kind := range kinds {
		const first, size = unsafe.Offsetof(native.Thread{}.Overflow), unsafe.Sizeof(native.Slot{})
		switch registers[kind.IsFloat()]--; {
		case registers[kind.IsFloat()] >= 0:
		case kind == ir.Pointer:
			offsets[i], pointers = first+pointers*size+unsafe.Offsetof(native.Slot{}.Pointer), pointers+1
		default:
			offsets[i], numbers = first+numbers*size, numbers+1
		}
	}
	return offsets, max(numbers, pointers) < native.MaxOverflow // the last is for a context that the callee ignores
}

func kindsOf(shapes []*shape) (kinds []ir.Kind) {
	for _, s := range shapes {
		kinds = append(kinds, s.kinds()...)
	}
	return kinds
}

func canPass(shapes []*shape) bool {
	_, fit := overflowing(kindsOf(shapes))
	return fit
}

// pass stores the parts that overflow, and returns the others.
func (t *translator) pass(values []value) (inRegisters []*ir.Value) {
	parts := slices.Concat(values...)
	kinds := make([]ir.Kind, len(parts))
	for i, part := range parts {
		if !part.Kind.IsNarrow() {
			kinds[i] = part.Kind
		}
	}
	offsets, _ := overflowing(kinds)
	for i, part := range parts {
		if offsets[i] == 0 {
			inRegisters = append(inRegisters, part)
		} else {
			t.Store(kinds[i], t.thread(), offsets[i], part)
		}
	}
	return inRegisters
}

// accept undoes pass, given a function that emits the parts which are in registers.
func (t *translator) accept(shapes []*shape, arrive func([]ir.Kind) []*ir.Value) []value {
	kinds := kindsOf(shapes)
	offsets, _ := overflowing(kinds)
	var registerKinds []ir.Kind
	for i, kind := range kinds {
		if offsets[i] == 0 {
			registerKinds = append(registerKinds, kind)
		}
	}
	arrived, parts := arrive(registerKinds), make(value, len(kinds))
	for i, kind := range kinds {
		if offsets[i] == 0 {
			parts[i], arrived = arrived[0], arrived[1:]
		} else {
			parts[i] = t.Load(kind, t.thread(), offsets[i])
		}
	}
	values := make([]value, len(shapes))
	for i, s := range shapes {
		n := len(s.kinds())
		values[i], parts = parts[:n:n], parts[n:]
	}
	return values
}

func (t *translator) leave(results []value) { t.Emit(ir.Return, ir.Int64, t.pass(results)...) }

// callCode calls the native.Code at the given address, for which the stack has room.
func (t *translator) callCode(code *ir.Value, args []value, results []*shape) []value {
	address := t.Load(ir.Int64, code, unsafe.Offsetof(native.Code{}.Address))
	values := t.accept(results, func(kinds []ir.Kind) []*ir.Value {
		_, parts := t.Call(ir.CallNative, address, t.pass(args), kinds...)
		return parts
	})
	for i, s := range results {
		if s.large {
			values[i] = t.load(s, values[i][0], 0)
		}
	}
	return values
}

// conventionOf returns nil unless generated code can call a compiled function of that type with values of these shapes.
func conventionOf(fn reflect.Type, args, results []*shape) *assume.Convention {
	agree := func(passed []assume.Passed, s *shape) bool {
		return slices.EqualFunc(passed, s.parts, func(p assume.Passed, part assume.Part) bool {
			return p.Part == part && !(p.InRegister && p.IsFloat() && int(p.At) >= native.Processor().FloatArgs)
		})
	}
	c := assume.ConventionOf(fn)
	if c == nil || !slices.EqualFunc(c.In, args, agree) || !slices.EqualFunc(c.Out, results, agree) {
		return nil
	}
	return c
}

// callCompiled calls a function value of Go's.
func (t *translator) callCompiled(fn *ir.Value, c *assume.Convention, args []value, params, results []*shape) []value {
	const relay = unsafe.Offsetof(native.Thread{}.Relay)
	const stack = relay + unsafe.Offsetof(native.Relay{}.Stack)
	var inRegisters []*ir.Value
	for i, arg := range args {
		if params[i].large {
			arg = t.loadParts(params[i], arg[0], 0)
		}
		for k, part := range c.In[i] {
			if kind := native.KindOf(part.Kind); part.InRegister {
				inRegisters = append(inRegisters, arg[k])
			} else if kind == ir.Pointer {
				t.Store(ir.Int64, t.thread(), stack+part.At, arg[k])
			} else {
				t.Store(kind, t.thread(), stack+part.At, arg[k])
			}
		}
	}
	if c.Stack > 0 {
		t.Store(ir.Int64, t.thread(), relay+unsafe.Offsetof(native.Relay{}.Target), fn)
		fn = t.Offset(t.thread(), int64(relay))
	}
	var kinds []ir.Kind
	for _, part := range slices.Concat(c.Out...) {
		if part.InRegister {
			kinds = append(kinds, native.KindOf(part.Kind))
		}
	}
	_, arrived := t.Call(ir.CallGo, fn, inRegisters, kinds...)
	values := make([]value, len(results))
	for i, parts := range c.Out {
		for _, part := range parts {
			if kind := native.KindOf(part.Kind); part.InRegister {
				values[i], arrived = append(values[i], t.wrapped(kind, arrived[0])), arrived[1:]
			} else {
				values[i] = append(values[i], t.Load(kind, t.thread(), stack+part.At))
			}
		}
	}
	for i, s := range results { // only now, since making a temporary may call Go
		if s.large {
			p := t.temporary(s)
			t.storeParts(s, p, 0, values[i])
			values[i] = value{p}
		}
	}
	return values
}

// callHelper calls a Go function whose arguments and results are all in registers.
func callHelper[F any](t *translator, f F, args value, results ...ir.Kind) value {
	_, parts := native.CallGo(t.Builder, f, args, results...)
	for i, kind := range results {
		parts[i] = t.wrapped(kind, parts[i])
	}
	return parts
}
