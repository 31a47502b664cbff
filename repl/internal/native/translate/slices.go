package translate

import (
	"go/types"
	"slices"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/native/ir"
)

func (a *activation) collection(instr ssa.Instruction) bool {
	switch v := instr.(type) {
	case *ssa.Slice:
		return a.slice(v)
	case *ssa.MakeSlice:
		a.makeSlice(v)
	case *ssa.Lookup:
		if !is(v.X.Type(), types.IsString) {
			return a.lookup(v)
		}
		a.index(v, v.X, v.Index)
	case *ssa.MapUpdate:
		return a.update(v)
	case *ssa.Range:
		if !is(v.X.Type(), types.IsString) {
			return false
		}
		a.define(v, value{a.object(intShape.Layout, true)}) // how far it has come
	case *ssa.Next:
		if !v.IsString {
			return a.nextEntry(v)
		}
		a.nextRune(v)
	default:
		return false
	}
	return true
}

// elem is the shape of the elements of a slice, or of a string's bytes.
func (a *activation) elem(v ssa.Value) *shape {
	if slice, ok := v.Type().Underlying().(*types.Slice); ok {
		return a.shapes.of(slice.Elem())
	}
	return a.shapes.of(types.Typ[types.Byte])
}

func (a *activation) slice(v *ssa.Slice) bool {
	const small = 1 << 10
	if alloc, ok := v.X.(*ssa.Alloc); ok && alloc.Comment == "makeslice" && a.shapes.of(pointee(alloc)).size > small {
		return false // the interpreter may make it without the array, which is then never allocated
	}
	x := a.elements(v.X)
	if v.Low != nil || v.High != nil {
		wrong := a.failing(v)
		bound := func(index ssa.Value, absent, most *ir.Value) *ir.Value {
			if index == nil {
				return absent
			}
			a.Require(a.word(index), ir.BelowEqual, most, wrong)
			return a.word(index)
		}
		limit := bound(v.Max, x[2], x[2])
		high := bound(v.High, x[1], limit)
		x = value{x[0], high, limit}
		if low := bound(v.Low, nil, high); low != nil { // an empty slice must not point past its array
			data := a.Element(x[0], a.Select(low, ir.Below, limit, low, a.Int(0)), a.elem(v).size)
			x = value{data, a.Binary(ir.Sub, high, low), a.Binary(ir.Sub, limit, low)}
		}
	}
	a.define(v, x[:len(a.shape(v).parts)])
	return true
}

func (a *activation) makeSlice(v *ssa.MakeSlice) {
	elem, length, capacity := a.elem(v), a.word(v.Len), a.word(v.Cap)
	a.usually(v, func(done *junction, errand *ir.Block) {
		a.Require(capacity, ir.BelowEqual, a.Int(assume.MaxAllocation/max(1, elem.size)), errand)
		a.Require(length, ir.BelowEqual, capacity, errand)
		args := value{a.Pointer(elem.Word()), length, capacity}
		done.reach(value{callHelper(a.translator, assume.Runtime.MakeSlice, args, ir.Pointer)[0], length, capacity})
	})
}

func (a *activation) append(v *ssa.Call) bool {
	const few = 4
	elem, x, more := a.elem(v), a.value(v.Call.Args[0]), a.value(v.Call.Args[1])
	if elem.size == 0 {
		return false
	}
	count := more[1]
	var values []value
	for i := int64(0); count.Op == ir.Const && count.Int <= few && i < count.Int; i++ {
		values = append(values, a.load(elem, more[0], uintptr(i*elem.size)))
	}
	length, roomy, full := a.Binary(ir.Add, x[1], count), a.junction(a.shape(v)), a.ColdBlock()
	a.Require(length, ir.BelowEqual, x[2], full)
	roomy.reach(x)
	a.Block = full
	args := slices.Concat(value{a.Pointer(elem.Word())}, x, value{count})
	roomy.reach(callHelper(a.translator, assume.Runtime.Grow, args, ir.Pointer, ir.Int64, ir.Int64))
	grown := roomy.enter()[0]
	for i, added := range values {
		a.store(elem, a.Element(grown[0], x[1], elem.size), uintptr(int64(i)*elem.size), added)
	}
	if values == nil { // with nothing to add, the end may be past the array
		a.move(elem, a.Element(grown[0], a.Select(count, ir.NotEqual, a.Int(0), x[1], a.Int(0)), elem.size),
			more[0], count)
	}
	a.define(v, value{grown[0], length, grown[2]})
	return true
}

func (a *activation) copy(v *ssa.Call) {
	dst, src := a.value(v.Call.Args[0]), a.value(v.Call.Args[1])
	n := a.Select(dst[1], ir.Less, src[1], dst[1], src[1])
	a.move(a.elem(v.Call.Args[0]), dst[0], src[0], n)
	a.define(v, value{n})
}

func (a *activation) nextRune(v *ssa.Next) {
	state, text := a.word(v.Iter), a.value(v.Iter.(*ssa.Range).X)
	done, end, wide := a.junction(intShape, intShape), a.NewBlock(), a.NewBlock()
	index := a.Load(ir.Int64, state, 0)
	a.Require(index, ir.Less, text[1], end)
	rest := value{a.Element(text[0], index, 1), a.Binary(ir.Sub, text[1], index)}
	first := a.Load(ir.Uint8, rest[0], 0)
	a.Require(first, ir.Below, a.Int(utf8.RuneSelf), wide)
	done.reach(value{first}, value{a.Int(1)})
	a.Block, wide.Cold = wide, true
	decoded := callHelper(a.translator, utf8.DecodeRuneInString, rest, ir.Int32, ir.Int64)
	done.reach(decoded[:1], decoded[1:])
	a.Block = end
	done.reach(value{a.Int(0)}, value{a.Int(0)})
	results := done.enter()
	char, size := results[0], results[1][0]
	a.Store(ir.Int64, state, 0, a.Binary(ir.Add, index, size))
	a.define(v, value{a.Compare(size, ir.NotEqual, a.Int(0))}, value{index}, char)
}

func (a *activation) builtin(v *ssa.Call, name string) bool {
	if len(v.Call.Args) == 0 {
		return false
	}
	t := v.Call.Args[0].Type()
	_, isSlice := t.Underlying().(*types.Slice)
	switch x := a.value(v.Call.Args[0]); {
	case name == "len" && (isSlice || is(t, types.IsString)):
		a.define(v, x[1:2])
	case name == "cap" && isSlice:
		a.define(v, x[2:])
	case name == "len" && isMap(t):
		a.define(v, callHelper(a.translator, assume.MapLen, x, ir.Int64))
	case name == "append":
		return a.append(v)
	case name == "copy":
		a.copy(v)
	case name == "clear" && isSlice && !a.elem(v.Call.Args[0]).HasPointers():
		callHelper(a.translator, assume.Runtime.Clear,
			value{x[0], a.Binary(ir.Mul, x[1], a.Int(a.elem(v.Call.Args[0]).size))})
	case (name == "min" || name == "max") && !is(t, types.IsString):
		a.extreme(v, name == "max")
	case name == "real":
		a.define(v, x[:1])
	case name == "imag":
		a.define(v, x[1:])
	case name == "complex":
		a.define(v, value{x[0], a.word(v.Call.Args[1])})
	case name == "ssa:wrapnilchk":
		a.Require(x[0], ir.NotEqual, a.Int(0), a.failing(v))
		a.define(v, x)
	default:
		return false
	}
	return true
}
