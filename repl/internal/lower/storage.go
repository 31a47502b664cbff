package lower

import (
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

// storage says where a function's values live: numbers that yaegi computes with
// in its variables, and everything else in the frame's registers.
type storage struct {
	places    map[ssa.Value]machine.Loc
	tuples    map[ssa.Value][]machine.Operand
	inYaegi   map[ssa.Value]bool
	local     map[ssa.Value]bool
	registers []reflect.Type
	size      uintptr
	spare     map[reflect.Kind][]machine.Loc  // each variable slows every call, so they are reused
	lastUse   map[ssa.Instruction][]ssa.Value // of values that never leave their block
}

var (
	pointerType = reflect.TypeFor[unsafe.Pointer]()
	boolType    = reflect.TypeFor[bool]()
	intType     = reflect.TypeFor[int]()
)

func (w *lowering) plan() {
	w.storage = storage{
		places: map[ssa.Value]machine.Loc{}, tuples: map[ssa.Value][]machine.Operand{}, inYaegi: map[ssa.Value]bool{},
		local: map[ssa.Value]bool{}, spare: map[reflect.Kind][]machine.Loc{}, lastUse: map[ssa.Instruction][]ssa.Value{},
	}
	for _, block := range w.fn.Blocks {
		for _, instr := range block.Instrs {
			if branch, ok := instr.(*ssa.If); ok && !isFused(branch.Cond) {
				w.inYaegi[branch.Cond] = true
			} else if value, ok := instr.(ssa.Value); ok && isArithmetic(value) {
				w.inYaegi[value] = w.inYaegi[value] || !isFused(value)
				for _, operand := range instr.Operands(nil) {
					w.inYaegi[*operand] = true
				}
			}
		}
	}
	for _, block := range w.fn.Blocks {
		order := map[ssa.Instruction]int{}
		for i, instr := range block.Instrs {
			order[instr] = i
		}
		for _, instr := range block.Instrs {
			if value, ok := instr.(ssa.Value); ok && w.inYaegi[value] {
				if last := lastLocalUse(instr, order); last != nil {
					w.local[value], w.lastUse[last] = true, append(w.lastUse[last], value)
				}
			}
		}
	}
}

// lastLocalUse returns nil for a value that outlives its block.
func lastLocalUse(definition ssa.Instruction, order map[ssa.Instruction]int) ssa.Instruction {
	last := definition
	for _, user := range append(slices.Clip(*definition.(ssa.Value).Referrers()), definition) {
		position, local := order[user]
		if _, isPhi := user.(*ssa.Phi); isPhi || !local {
			return nil
		}
		if position > order[last] {
			last = user
		}
	}
	return last
}

func (w *lowering) release(instr ssa.Instruction) {
	for _, value := range w.lastUse[instr] {
		if place, ok := w.places[value]; ok {
			kind := w.flat.Variables[place.Area-machine.FirstVariable]
			w.spare[kind] = append(w.spare[kind], place)
		}
	}
}

func (w *lowering) register(t reflect.Type) machine.Loc {
	align := uintptr(t.FieldAlign())
	offset := (w.size + align - 1) / align * align
	w.registers, w.size = append(w.registers, t), offset+t.Size()
	return machine.Loc{Area: machine.Registers, Offset: offset}
}

func (w *lowering) variable(kind reflect.Kind, reuse bool) machine.Loc {
	switch kind {
	case reflect.Bool:
		kind = reflect.Uint8
	case reflect.Uintptr:
		kind = reflect.Uint
	}
	if spare := w.spare[kind]; reuse && len(spare) > 0 {
		w.spare[kind] = spare[:len(spare)-1]
		return spare[len(spare)-1]
	}
	w.flat.Variables = append(w.flat.Variables, kind)
	return machine.Loc{Area: machine.FirstVariable + len(w.flat.Variables) - 1}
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
	t := w.typeOf(v)
	place, ok := w.places[v]
	if !ok {
		if w.inYaegi[v] {
			place = w.variable(t.Runtime.Kind(), w.local[v])
		} else {
			place = w.register(t.Runtime)
		}
		w.places[v] = place
	}
	return machine.Operand{Loc: place, Type: t}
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
		t := w.typeOf(v)
		memory := t.New()
		setConstant(t.View(memory), v)
		return machine.Operand{Loc: machine.Loc{Fixed: memory}, Type: t}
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

// name is how yaegi refers to a number or a bool, which it holds as 0 or 1.
func (w *lowering) name(v ssa.Value) string {
	x := w.operand(v)
	if x.Fixed == nil {
		return variableName(x.Loc)
	}
	switch value := x.Type.View(x.Fixed); {
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	case value.CanUint():
		return strconv.FormatUint(value.Uint(), 10)
	case value.CanFloat():
		return strconv.FormatFloat(value.Float(), 'x', -1, 64)
	case value.Bool():
		return "1"
	}
	return "0"
}

func variableName(place machine.Loc) string {
	return "v" + strconv.Itoa(place.Area-machine.FirstVariable)
}
