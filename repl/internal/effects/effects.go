// Package effects shows, where it can, that calls of a script's function write nothing that they share.
//
// It follows pointers through the function and all that it can call, without regard to the order of statements. Memory
// is of three kinds. A call's own is what it allocates or is given for itself. Shared memory is what the function's
// variables, receiver and the session's variables lead to; since nothing may write it, the functions and types in it
// can be read now, and calls of them followed. Foreign memory is any other, of which nothing is known. A write must be
// to the call's own memory, and a call must be of something that can be followed. Whatever is in doubt counts as a
// write.
package effects

import (
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

// A Linker says what the interpreter has made of a session's SSA.
type Linker interface {
	Type(types.Type) *machine.Type
	// Declared undoes Type for a script's type.
	Declared(*machine.Type) types.Type
	Global(*ssa.Global) unsafe.Pointer
	IsCompiled(*types.Package) bool
	// Current is the body that a call of fn would run now, or nil if that is compiled Go.
	Current(fn *ssa.Function) *ssa.Function
	// Held is the function in a slot.
	Held(*machine.Slot) *ssa.Function
	// Method finds a method of t: the embedded fields that lead to it, and its body unless it is compiled Go.
	Method(t types.Type, method *types.Func) (found *types.Func, path []int, body *ssa.Function)
}

// An object is all the memory that one instruction allocates, or one of the three below.
type object struct {
	id       int
	function *ssa.Function // of a function value
	boxed    types.Type    // of the value in an interface
}

var shared, foreign, given = &object{id: 0}, &object{id: 1}, &object{id: 2}

func (o *object) isOwn() bool { return o != shared && o != foreign }

// A pointer leads to an offset in an object. All the elements of an array, slice or map count as the first.
type pointer struct {
	*object
	offset int64
}

// A holder is a word that can hold pointers: in an object, an SSA value, or a function's results.
type holder struct {
	in     any // *object, ssa.Value or results
	offset int64
}

type results struct{ *ssa.Function }

// doubt is the panic that ends an analysis.
type doubt struct{}

func require(certain bool) {
	if !certain {
		panic(doubt{})
	}
}

type analysis struct {
	Linker
	heap
	holds     map[holder][]pointer
	objects   map[any]*object
	functions []*ssa.Function // those that can be called
	words     map[types.Type][]word
	changed   bool
}

// WritesNothing judges a function value, or with a method's name, the value in a machine.Box. See package sharing.
func WritesNothing(linker Linker, code any, method string, owned []int) (certain bool) {
	defer func() { _ = recover() }() // a doubt, or the linker's refusal of code that would fail if it were called
	a := &analysis{
		Linker: linker, holds: map[holder][]pointer{}, objects: map[any]*object{}, words: map[types.Type][]word{},
		heap: heap{seen: map[visit]bool{}},
	}
	var fn *ssa.Function
	if box, ok := code.(machine.Box); ok {
		t := a.searchBox(box)
		_, _, fn = a.Method(t, types.NewFunc(0, nil, method, nil))
	} else {
		fn = a.searchFunc(reflect.ValueOf(code))
	}
	require(fn != nil)
	for i, param := range a.enterShared(fn) {
		for _, w := range a.wordsOf(param.Type()) {
			from := foreign
			if slices.Contains(owned, i) || isNamed(w.t, generator) {
				from = given
			}
			a.add(holder{param, w.offset}, pointer{object: from})
		}
	}
	for a.changed = true; a.changed; {
		a.changed = false
		for i := 0; i < len(a.functions); i++ {
			for _, block := range a.functions[i].Blocks {
				for _, instr := range block.Instrs {
					a.instruction(instr)
				}
			}
		}
	}
	return true
}

func isNamed(t types.Type, name string) bool { return types.TypeString(types.Unalias(t), nil) == name }

func (a *analysis) reach(fn *ssa.Function) {
	const most = 2000
	if !slices.Contains(a.functions, fn) {
		require(fn.Blocks != nil && len(a.functions) < most)
		a.functions, a.changed = append(a.functions, fn), true
	}
}

// enterShared reaches a function whose receiver or captured variables are shared, and returns its other parameters.
func (a *analysis) enterShared(fn *ssa.Function) []*ssa.Parameter {
	a.reach(fn)
	for _, free := range fn.FreeVars {
		a.fill(holder{in: free}, free.Type(), shared)
	}
	if fn.Signature.Recv() == nil {
		return fn.Params
	}
	a.fill(holder{in: fn.Params[0]}, fn.Params[0].Type(), shared)
	return fn.Params[1:]
}

// object is the one that a key stands for.
func (a *analysis) object(key any) *object {
	if a.objects[key] == nil {
		a.objects[key] = &object{id: given.id + 1 + len(a.objects)}
	}
	return a.objects[key]
}

func (a *analysis) add(h holder, pointers ...pointer) {
	const farthest = 1 << 20 // an offset that keeps growing would never settle
	for _, p := range pointers {
		if p.id <= given.id {
			p.offset = 0
		}
		if !slices.Contains(a.holds[h], p) {
			require(p.offset < farthest)
			a.holds[h], a.changed = append(a.holds[h], p), true
		}
	}
}

var sizes = types.SizesFor("gc", runtime.GOARCH)

// A word is a part of a type that leads to memory or code. Strings do not count, since nothing writes them.
type word struct {
	offset int64
	t      types.Type
}

// fields returns the types and offsets of the parts of a struct or a tuple.
func fields(t types.Type) ([]*types.Var, []int64) {
	var list []*types.Var
	if tuple, ok := t.(*types.Tuple); ok {
		list = slices.Collect(tuple.Variables())
	} else {
		list = slices.Collect(t.Underlying().(*types.Struct).Fields())
	}
	return list, sizes.Offsetsof(list)
}

func (a *analysis) wordsOf(t types.Type) []word {
	words, known := a.words[t]
	if known {
		return words
	}
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Tuple:
		list, offsets := fields(u)
		for i, field := range list {
			for _, w := range a.wordsOf(field.Type()) {
				words = append(words, word{offsets[i] + w.offset, w.t})
			}
		}
	case *types.Array:
		words = a.wordsOf(u.Elem())
	case *types.Basic:
	default:
		words = []word{{0, t}}
	}
	a.words[t] = words
	return words
}

func (h holder) plus(offset int64) holder { return holder{h.in, h.offset + offset} }

// fill has each word of a value lead to one object.
func (a *analysis) fill(dst holder, t types.Type, to *object) {
	for _, w := range a.wordsOf(t) {
		a.add(dst.plus(w.offset), pointer{object: to})
	}
}

func (a *analysis) copy(dst, src holder, t types.Type) {
	for _, w := range a.wordsOf(t) {
		a.add(dst.plus(w.offset), a.holds[src.plus(w.offset)]...)
	}
}

func (a *analysis) load(dst holder, from []pointer, offset int64, t types.Type) {
	for _, p := range from {
		switch p.object {
		case shared, foreign:
			a.fill(dst, t, p.object)
		case given:
			a.fill(dst, t, foreign)
		default:
			a.copy(dst, holder{p.object, p.offset + offset}, t)
		}
	}
}

func (a *analysis) store(to []pointer, offset int64, src holder, t types.Type) {
	requireOwn(to)
	for _, p := range to {
		if p.object != given { // all that is loaded from there is foreign
			a.copy(holder{p.object, p.offset + offset}, src, t)
		}
	}
}

func requireOwn(pointers []pointer) {
	require(!slices.ContainsFunc(pointers, func(p pointer) bool { return !p.isOwn() }))
}
