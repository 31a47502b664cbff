// Package lower turns SSA into functions that the machine runs.
package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"cogpad/repl/internal/check"
	"cogpad/repl/internal/library"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native/translate"
)

// A Linker gives one session's types, variables and functions their run-time
// form. Functions are lowered as they are first needed, perhaps by a goroutine
// of an earlier entry, so its lock also guards the front end.
type Linker struct {
	sync.Mutex
	front   *check.Program
	library *library.Library

	erased, described typeutil.Map
	open              []types.Type // being erased
	methodIDs         map[machine.MethodID]*machine.MethodID
	cells             map[*ssa.Global]unsafe.Pointer
	slots             map[*ssa.Function]*machine.Slot
	definitions       map[*check.Definition]*definition
	natives           map[*types.Func]*machine.Native
	compiling
}

// A definition is a function or method that the prompt can replace.
type definition struct {
	body      *types.Func
	instances []instance
}

type instance struct {
	args []types.Type
	slot *machine.Slot
}

// New returns a linker.
func New(front *check.Program, lib *library.Library) *Linker {
	l := &Linker{
		front: front, library: lib,
		methodIDs:   map[machine.MethodID]*machine.MethodID{},
		cells:       map[*ssa.Global]unsafe.Pointer{},
		slots:       map[*ssa.Function]*machine.Slot{},
		definitions: map[*check.Definition]*definition{},
		natives:     map[*types.Func]*machine.Native{},
		compiling: compiling{
			sources:    map[*machine.Function]*translate.Function{},
			resolvers:  map[*machine.Slot]func() *machine.Function{},
			dependents: map[*machine.Slot]map[*machine.Function]bool{},
		},
	}
	lib.Machine.Outliving, lib.Machine.Judge = l.outlive, l.judge
	return l
}

// refusal is the panic of code that cannot be run faithfully.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

// problem turns a panic during lowering into an error at pos.
func problem(recovered any, pos token.Pos) *check.Problem {
	switch r := recovered.(type) {
	case *check.Problem:
		return r
	case refusal:
		return &check.Problem{Pos: pos, Message: string(r)}
	}
	return &check.Problem{Pos: pos, Message: fmt.Sprint("cogpad cannot run this code: ", recovered)}
}

// Lower prepares a function now, so that a refusal comes before anything runs.
// The caller holds the lock.
func (l *Linker) Lower(fn *ssa.Function) (_ *machine.Function, refused *check.Problem) {
	defer func() {
		if r := recover(); r != nil {
			refused = problem(r, fn.Pos())
		}
	}()
	return l.function(fn), nil
}

func (l *Linker) function(fn *ssa.Function) *machine.Function {
	slot := l.slot(fn)
	if slot.Peek() == nil {
		slot.Set(lowerFunction(l, fn))
	}
	return slot.Peek()
}

// late runs f for a running script, whose entry fails if f refuses.
func (l *Linker) late(f func()) {
	l.Lock()
	defer l.Unlock()
	defer func() {
		if r := recover(); r != nil {
			machine.Fail("%s", problem(r, token.NoPos).Message)
		}
	}()
	f()
}

// slot holds exactly fn.
func (l *Linker) slot(fn *ssa.Function) *machine.Slot {
	if l.slots[fn] == nil {
		l.slots[fn] = l.newSlot(func() *ssa.Function { return fn })
	}
	return l.slots[fn]
}

// newSlot returns a slot that lowers a function when it is called empty.
func (l *Linker) newSlot(find func() *ssa.Function) *machine.Slot {
	slot := new(machine.Slot)
	resolve := func() *machine.Function {
		slot.Set(l.function(find()))
		return slot.Peek()
	}
	l.resolvers[slot], slot.Resolve = resolve, func() (lowered *machine.Function) {
		l.late(func() { lowered = resolve() })
		return lowered
	}
	return slot
}

func (l *Linker) definition(d *check.Definition) *definition {
	if l.definitions[d] == nil {
		l.definitions[d] = &definition{body: d.First}
	}
	return l.definitions[d]
}

// Replace gives a definition another body, and returns the one that it had.
func (l *Linker) Replace(d *check.Definition, body *types.Func) (old *types.Func) {
	l.Lock()
	defer l.Unlock()
	def := l.definition(d)
	old, def.body = def.body, body
	for _, in := range def.instances {
		in.slot.Set(nil)
		l.discard(in.slot)
	}
	return old
}

// declared holds whichever body a function of the script has when it is called.
func (l *Linker) declared(obj *types.Func, args []types.Type) *machine.Slot {
	def := l.definition(l.front.Definition(obj))
	for _, in := range def.instances {
		if slices.EqualFunc(in.args, args, types.Identical) {
			return in.slot
		}
	}
	slot := l.newSlot(func() *ssa.Function { return l.front.Instance(def.body, args) })
	if l.front.IsReplaceable(obj) {
		l.dependents[slot] = map[*machine.Function]bool{}
	}
	def.instances = append(def.instances, instance{args, slot})
	return slot
}

// callee finds what a static call calls.
func (l *Linker) callee(fn *ssa.Function) machine.Callee {
	obj, _ := fn.Object().(*types.Func)
	switch {
	case obj == nil || isWrapper(fn):
		return l.slot(fn)
	case obj.Signature().Recv() != nil && (l.front.IsCompiled(obj.Pkg()) || l.front.IsReplaceable(obj)):
		return l.method(obj)
	case l.front.IsReplaceable(obj):
		return l.declared(obj, fn.TypeArgs())
	case fn.Blocks == nil:
		return l.native(obj, func() reflect.Value { return l.library.Function(obj.Pkg().Path(), obj.Name()) })
	}
	return l.slot(fn)
}

func (l *Linker) native(obj *types.Func, find func() reflect.Value) *machine.Native {
	if l.natives[obj] == nil {
		fn := find()
		if !fn.IsValid() {
			refuse("%s is not available to scripts", obj.FullName())
		}
		l.natives[obj] = machine.NewNative(fn)
	}
	return l.natives[obj]
}

// cell is the address of a package's or the prompt's variable.
func (l *Linker) cell(global *ssa.Global) unsafe.Pointer {
	if l.cells[global] != nil {
		return l.cells[global]
	}
	if pkg := global.Pkg.Pkg; l.front.IsCompiled(pkg) {
		l.cells[global] = l.library.Variable(pkg.Path(), global.Name()).UnsafePointer()
	} else {
		l.cells[global] = l.describe(global.Type().(*types.Pointer).Elem()).New()
	}
	return l.cells[global]
}

// Value returns what a session variable holds. The caller holds the lock.
func (l *Linker) Value(v *types.Var) any {
	return l.describe(v.Type()).Load(l.cell(l.front.Global(v)))
}
