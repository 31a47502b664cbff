package translate

import (
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native"
	"cogpad/repl/internal/native/ir"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// A value is its parts, in order. A large one is instead the address of memory that nothing changes while it is needed.
type value []*ir.Value

// The limits on a value that is not large. An array is indexed in memory, so only a short one gains from being apart.
const (
	maxParts    = 40
	maxElements = 4
	maxListed   = 512 // the size in bytes up to which a large value's parts are known
)

// A shape says how the values of a type are held.
type shape struct {
	*machine.Layout
	size  int64
	parts []assume.Part
	large bool
}

var (
	intShape     = newShape(machine.LayoutOf(reflect.TypeFor[int]()))
	pointerShape = newShape(machine.LayoutOf(reflect.TypeFor[unsafe.Pointer]()))
)

func newShape(layout *machine.Layout) *shape {
	s := &shape{Layout: layout, size: int64(layout.Runtime.Size())}
	longest := 0
	if s.size <= maxListed {
		s.parts, longest = assume.Parts(layout.Runtime)
	}
	s.large = s.size > maxListed || len(s.parts) > maxParts || longest > maxElements && s.size > 0
	return s
}

// kinds are those of a value's parts as registers hold them.
func (s *shape) kinds() []ir.Kind {
	if s.large {
		return []ir.Kind{ir.Pointer}
	}
	kinds := make([]ir.Kind, len(s.parts))
	for i, part := range s.parts {
		if kind := native.KindOf(part.Kind); !kind.IsNarrow() {
			kinds[i] = kind
		}
	}
	return kinds
}

// kind is that of a number.
func (s *shape) kind() ir.Kind { return native.KindOf(s.parts[0].Kind) }

type shapes struct {
	linker Linker
	known  map[*machine.Layout]*shape
}

func (all *shapes) of(t types.Type) *shape { return all.ofLayout(all.linker.Type(t).Layout) }

func (all *shapes) ofLayout(layout *machine.Layout) *shape {
	if all.known[layout] == nil {
		all.known[layout] = newShape(layout)
	}
	return all.known[layout]
}

func (all *shapes) ofTuple(tuple *types.Tuple) (list []*shape) {
	for v := range tuple.Variables() {
		list = append(list, all.of(v.Type()))
	}
	return list
}

// ofParams lists what a function's Direct code takes.
func (all *shapes) ofParams(fn *ssa.Function) []*shape {
	list := []*shape{intShape}
	for _, param := range fn.Params {
		list = append(list, all.of(param.Type()))
	}
	if fn.Signature.Recv() != nil {
		return append(append(list[:1:1], list[2:]...), list[1])
	} else if len(fn.FreeVars) > 0 {
		return append(list, pointerShape)
	}
	return list
}

// object provides cleared memory. If it is not local, Optimize may still find that it is.
func (t *translator) object(layout *machine.Layout, local bool) *ir.Value {
	return t.New(ir.Object{
		Type: layout.Word(), Size: int64(layout.Runtime.Size()), Pointers: layout.HasPointers(), Local: local,
	})
}

// temporary provides local memory that the caller fills.
func (t *translator) temporary(s *shape) *ir.Value {
	p := t.object(s.Layout, true)
	p.Object.Filled = true
	return p
}

// inMemory returns the address of a value.
func (t *translator) inMemory(s *shape, v value) *ir.Value {
	if s.large {
		return v[0]
	}
	p := t.temporary(s)
	t.storeParts(s, p, 0, v)
	return p
}

func (t *translator) loadParts(s *shape, p *ir.Value, offset uintptr) value {
	v := make(value, len(s.parts))
	for i, part := range s.parts {
		v[i] = t.Load(native.KindOf(part.Kind), p, offset+part.Offset)
	}
	return v
}

func (t *translator) storeParts(s *shape, p *ir.Value, offset uintptr, v value) {
	for i, part := range s.parts {
		t.Store(native.KindOf(part.Kind), p, offset+part.Offset, v[i])
	}
}

// load reads a value from memory that may change.
func (t *translator) load(s *shape, p *ir.Value, offset uintptr) value {
	if !s.large {
		return t.loadParts(s, p, offset)
	}
	copied := t.temporary(s)
	t.store(s, copied, 0, t.view(s, p, offset))
	return value{copied}
}

// view reads a value from memory that will not change.
func (t *translator) view(s *shape, p *ir.Value, offset uintptr) value {
	if s.large {
		return value{t.Offset(p, int64(offset))}
	}
	return t.loadParts(s, p, offset)
}

func (t *translator) store(s *shape, p *ir.Value, offset uintptr, v value) {
	const fewParts = 12
	switch {
	case !s.large:
		t.storeParts(s, p, offset, v)
	case 0 < len(s.parts) && len(s.parts) <= fewParts:
		t.storeParts(s, p, offset, t.loadParts(s, v[0], 0))
	default:
		t.move(s, t.Offset(p, int64(offset)), v[0], t.Int(1))
	}
}

// move copies n values, which may overlap.
func (t *translator) move(s *shape, dst, src, n *ir.Value) {
	var call *ir.Value
	if s.HasPointers() {
		call, _ = native.CallGo(t.Builder, assume.Runtime.MoveTyped, value{t.Pointer(s.Word()), dst, n, src, n})
	} else {
		call, _ = native.CallGo(t.Builder, assume.Runtime.Move, value{dst, src, t.Binary(ir.Mul, n, t.Int(s.size))})
	}
	call.Borrows = true
}

// constant reads a value from memory that exists already, and will not change.
func (t *translator) constant(s *shape, memory unsafe.Pointer) value {
	if s.large {
		return value{t.Pointer(memory)}
	}
	v := make(value, len(s.parts))
	for i, part := range s.parts {
		kind, p := native.KindOf(part.Kind), unsafe.Add(memory, part.Offset)
		if kind == ir.Pointer {
			v[i] = t.Pointer(*(*unsafe.Pointer)(p))
			continue
		}
		var bits int64
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&bits)), kind.Size()), unsafe.Slice((*byte)(p), kind.Size()))
		v[i] = t.Const(kind, kind.Wrap(bits))
	}
	return v
}

func (t *translator) zero(s *shape) value { return t.constant(s, s.New()) }

// A junction is where several courses meet, each with its own values.
type junction struct {
	t         *translator
	block     *ir.Block
	variables [][]ir.Variable
}

func (t *translator) junction(shapes ...*shape) *junction {
	j := &junction{t: t, block: t.NewBlock(), variables: make([][]ir.Variable, len(shapes))}
	for i, s := range shapes {
		for _, kind := range s.kinds() {
			j.variables[i] = append(j.variables[i], t.Variable(kind))
		}
	}
	return j
}

// reach ends the present block.
func (j *junction) reach(values ...value) {
	for i, variables := range j.variables {
		for k, variable := range variables {
			j.t.Set(variable, values[i][k])
		}
	}
	j.t.Jump(j.block)
}

// enter goes on from the junction.
func (j *junction) enter() []value {
	j.t.Block = j.block
	values := make([]value, len(j.variables))
	for i, variables := range j.variables {
		for _, variable := range variables {
			values[i] = append(values[i], j.t.Get(variable))
		}
	}
	return values
}
