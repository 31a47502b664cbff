package lower

import (
	"go/constant"
	"go/types"
	"reflect"
	"strconv"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

// storage says where in the frame's registers a function's values live.
type storage struct {
	places    map[ssa.Value]machine.Loc
	homes     map[*ssa.Alloc]machine.Loc // of the variables themselves, not their addresses
	tuples    map[ssa.Value][]machine.Operand
	sharing   map[ssa.Value]*ssa.Phi
	names     map[machine.Loc]string
	order     map[ssa.Instruction]int // within its block
	registers []reflect.Type
	size      uintptr
}

var (
	pointerType = reflect.TypeFor[unsafe.Pointer]()
	boolType    = reflect.TypeFor[bool]()
	intType     = reflect.TypeFor[int]()
)

func newStorage() storage {
	return storage{
		places: map[ssa.Value]machine.Loc{}, homes: map[*ssa.Alloc]machine.Loc{},
		tuples:  map[ssa.Value][]machine.Operand{},
		sharing: map[ssa.Value]*ssa.Phi{}, names: map[machine.Loc]string{}, order: map[ssa.Instruction]int{},
	}
}

func (w *lowering) plan() {
	w.number()
	w.sharePlaces()
}

func (w *lowering) number() {
	w.storage = newStorage()
	for _, block := range w.fn.Blocks {
		for i, instr := range block.Instrs {
			w.order[instr] = i
		}
	}
}

func (w *lowering) register(t reflect.Type) machine.Loc {
	align := uintptr(t.FieldAlign())
	offset := (w.size + align - 1) / align * align
	w.registers, w.size = append(w.registers, t), offset+t.Size()
	return machine.Loc{Offset: offset}
}

func (w *lowering) typeOf(v ssa.Value) *machine.Type {
	if _, isIterator := v.(*ssa.Range); isIterator {
		return w.describe(types.Typ[types.UnsafePointer])
	}
	return w.describe(v.Type())
}

// define finds a value its place. A block may be lowered before the one that
// defines a value which it uses.
func (w *lowering) define(v ssa.Value) machine.Operand {
	if phi := w.sharing[v]; phi != nil {
		v = phi
	}
	t := w.typeOf(v)
	place, ok := w.places[v]
	if !ok {
		if place, ok = w.inPlace(v); !ok {
			place = w.register(t.Runtime)
		}
		w.places[v] = place
	}
	return machine.Operand{Loc: place, Type: t}
}

func (w *lowering) move(dst machine.Loc, src machine.Operand) {
	if dst != src.Loc {
		w.host(machine.Copy(dst, src))
	}
}

// results are the places for what an instruction yields: none, one or a tuple.
func (w *lowering) results(v ssa.Value) []machine.Operand {
	tuple, ok := v.Type().(*types.Tuple)
	if !ok {
		return []machine.Operand{w.define(v)}
	}
	if w.tuples[v] == nil {
		for _, t := range resultTypes(v, tuple) {
			w.tuples[v] = append(w.tuples[v], w.temporary(t))
		}
	}
	return w.tuples[v]
}

func (w *lowering) temporary(t types.Type) machine.Operand {
	described := w.describe(t)
	return machine.Operand{Loc: w.register(described.Runtime), Type: described}
}

func fixed[T any](value T) machine.Loc { return machine.Loc{Fixed: unsafe.Pointer(&value)} }

// operand is where the host reads v.
func (w *lowering) operand(v ssa.Value) machine.Operand {
	switch v := v.(type) {
	case *ssa.Const:
		return machine.Operand{Loc: machine.Loc{Fixed: w.constant(v)}, Type: w.typeOf(v)}
	case *ssa.Global:
		return machine.Operand{Loc: fixed(w.cell(v)), Type: w.typeOf(v)}
	case *ssa.Function:
		return w.functionValue(v)
	}
	return w.define(v)
}

func (w *lowering) operands(values []ssa.Value) []machine.Operand {
	all := make([]machine.Operand, len(values))
	for i, v := range values {
		all[i] = w.operand(v)
	}
	return all
}

// integer is v as an int, for an index or a size.
func (w *lowering) integer(v ssa.Value) machine.Loc {
	x := w.operand(v)
	if x.Type.Runtime.Kind() == reflect.Int {
		return x.Loc
	}
	converted := w.temporary(types.Typ[types.Int])
	w.host(machine.Convert(converted, x))
	return converted.Loc
}

// constant returns new memory that holds c.
func (l *Linker) constant(c *ssa.Const) unsafe.Pointer {
	t := l.describe(c.Type())
	memory := t.New()
	setConstant(t.View(memory), c)
	return memory
}

func setConstant(dst reflect.Value, c *ssa.Const) {
	float := func(value constant.Value, narrow bool) float64 {
		if narrow {
			f, _ := constant.Float32Val(value)
			return float64(f) + 0 // a constant is never negative zero
		}
		f, _ := constant.Float64Val(value)
		return f + 0
	}
	switch {
	case c.Value == nil:
	case dst.CanInt():
		dst.SetInt(c.Int64())
	case dst.CanUint():
		dst.SetUint(c.Uint64())
	case dst.CanFloat():
		dst.SetFloat(float(c.Value, dst.Kind() == reflect.Float32))
	case dst.CanComplex():
		narrow := dst.Kind() == reflect.Complex64
		dst.SetComplex(complex(float(constant.Real(c.Value), narrow), float(constant.Imag(c.Value), narrow)))
	case dst.Kind() == reflect.Bool:
		dst.SetBool(constant.BoolVal(c.Value))
	case c.Value.Kind() == constant.String:
		dst.SetString(constant.StringVal(c.Value))
	default:
		dst.SetString(string(rune(c.Int64())))
	}
}

// name is how yaegi refers to a number or a bool. A constant is a variable
// to it too, because it folds constants with the wrong type.
func (w *lowering) name(v ssa.Value) string {
	x := w.operand(v)
	if w.names[x.Loc] == "" {
		w.names[x.Loc] = "v" + strconv.Itoa(len(w.flat.Variables))
		w.flat.Variables = append(w.flat.Variables, x)
	}
	return w.names[x.Loc]
}

func (w *lowering) literal(c *ssa.Const) string {
	x := w.operand(c)
	switch value := x.Type.View(x.Fixed); {
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	case value.CanUint():
		return strconv.FormatUint(value.Uint(), 10)
	default:
		return strconv.FormatFloat(value.Float(), 'x', -1, 64)
	}
}
