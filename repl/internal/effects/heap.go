package effects

import (
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
)

// maxVisits bounds the search of shared memory, which passes over all that cannot hold code.
const maxVisits = 20_000

// A heap is the code that shared memory holds.
type heap struct {
	funcs    []sharedFunc
	boxed    []types.Type   // the script's types that are in interfaces
	compiled []reflect.Type // the others

	seen  map[visit]bool
	coded typeutil.Map // whether a type can hold code
}

type sharedFunc struct {
	signature *types.Signature
	body      *ssa.Function // nil for compiled Go
}

type visit struct {
	p unsafe.Pointer
	t *machine.Type
}

// holdsCode reports whether a value of type t can lead to a function or an interface.
func (h *heap) holdsCode(t types.Type) bool {
	if known, ok := h.coded.At(t).(bool); ok {
		return known
	}
	var entered typeutil.Map
	var leads func(t types.Type) bool
	leads = func(t types.Type) bool {
		if entered.Set(t, true) != nil {
			return false
		}
		switch u := t.Underlying().(type) {
		case *types.Signature, *types.Interface:
			return true
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool {
				return leads(field.Type())
			})
		case *types.Pointer, *types.Slice, *types.Array, *types.Map: // a map's keys count as foreign
			return leads(elem(u))
		}
		return false
	}
	h.coded.Set(t, leads(t))
	return h.coded.At(t).(bool)
}

// search notes the code that the value of type t at p leads to.
func (a *analysis) search(p unsafe.Pointer, t types.Type) {
	if p == nil || !a.holdsCode(t) || isNamed(t, "math/rand/v2.Rand") {
		return
	}
	described := a.Type(t)
	if a.seen[visit{p, described}] {
		return
	}
	a.seen[visit{p, described}] = true
	require(len(a.seen) < maxVisits)
	elements := func(first unsafe.Pointer, n int) {
		for i := range int64(n) {
			a.search(unsafe.Add(first, i*sizes.Sizeof(elem(t))), elem(t))
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		elements(*(*unsafe.Pointer)(p), 1)
	case *types.Slice:
		elements((*assume.Slice)(p).Data, (*assume.Slice)(p).Cap)
	case *types.Array:
		elements(p, int(u.Len()))
	case *types.Struct:
		list, offsets := fields(u)
		for i, field := range list {
			a.search(unsafe.Add(p, offsets[i]), field.Type())
		}
	case *types.Map:
		for _, v := range described.View(p).Seq2() {
			copied := reflect.New(v.Type())
			copied.Elem().Set(v)
			elements(copied.UnsafePointer(), 1)
		}
	case *types.Signature:
		if fn := described.View(p); !fn.IsNil() {
			if body := a.searchFunc(fn); body != nil || !isHarmless(fn, t) {
				a.funcs, a.changed = append(a.funcs, sharedFunc{u, body}), true
			}
		}
	case *types.Interface:
		switch held := described.Load(p).(type) {
		case nil:
		case machine.Box:
			a.searchBox(held)
		default:
			if !slices.Contains(a.compiled, reflect.TypeOf(held)) {
				a.compiled, a.changed = append(a.compiled, reflect.TypeOf(held)), true
			}
		}
	}
}

// isHarmless reports whether a compiled function value is one of package math's, or a fit's table of values.
func isHarmless(fn reflect.Value, t types.Type) bool {
	name := runtime.FuncForPC(fn.Pointer()).Name()
	return strings.HasPrefix(name, "math.") || isNamed(t, fitValues) && strings.HasPrefix(name, "cogpad/models/")
}

func (a *analysis) searchBox(box machine.Box) types.Type {
	described, contents := box.Contents()
	t := a.Declared(described)
	if !slices.Contains(a.boxed, t) {
		a.boxed, a.changed = append(a.boxed, t), true
	}
	a.search(contents, t)
	return t
}

// searchFunc returns the body of a function value, or nil if it is not the script's.
func (a *analysis) searchFunc(fn reflect.Value) *ssa.Function {
	slot, context := machine.Behind(fn)
	if slot == nil {
		return nil
	}
	body := a.Held(slot)
	if body.Signature.Recv() != nil {
		if slot.Peek().ByReference {
			a.search(context, body.Params[0].Type())
		} else {
			a.search(unsafe.Pointer(&context), body.Params[0].Type())
		}
	}
	var captured []*types.Var
	for _, free := range body.FreeVars {
		captured = append(captured, types.NewParam(0, nil, "", free.Type()))
	}
	for i, offset := range sizes.Offsetsof(captured) {
		a.search(unsafe.Add(context, offset), captured[i].Type())
	}
	return body
}
