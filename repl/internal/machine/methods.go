package machine

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"cogpad/repl/internal/assume"
)

// A lookup is the answer to a search for a method. It holds until the prompt
// declares another method.
type lookup struct {
	generation int64
	callee     Callee
	signature  *Type

	name         string
	way          dispatch
	pointerTypes []reflect.Type // to its parameters, and then its results
}

// MethodsChanged forgets which types have which methods.
func (m *Machine) MethodsChanged() {
	m.generation.Add(1)
	m.tables.empty()
}

func (t *Type) methodNamed(name string) *lookup {
	generation := t.machine.generation.Load()
	var current []*lookup
	if known := t.named.Load(); known != nil && (*known)[0].generation == generation { // the first is the oldest
		current = *known
	}
	for _, found := range current {
		if found.name == name {
			return found
		}
	}
	found := t.search(&MethodID{Name: name})
	if found.name = name; found.callee != nil {
		signature := found.signature.Signature()
		found.way = dispatchOf(t, found.callee)
		for _, layout := range slices.Concat(signature.in, signature.out) {
			found.pointerTypes = append(found.pointerTypes, reflect.PointerTo(layout.Runtime))
		}
	}
	t.named.Store(new(append(slices.Clip(current), found)))
	return found
}

func (t *Type) method(id *MethodID) Callee {
	if known, ok := t.cache.Load(id); ok && known.(*lookup).generation == t.machine.generation.Load() {
		return known.(*lookup).callee
	}
	found := t.search(id)
	t.cache.Store(id, found)
	return found.callee
}

func (t *Type) search(id *MethodID) *lookup {
	found := &lookup{generation: t.machine.generation.Load()}
	if !t.Native {
		found.callee, found.signature = t.Resolver.Method(id)
		return found
	}
	if id.Package != "" {
		return found
	}
	fn := t.machine.library.Method(t.Runtime, id.Name)
	if !fn.IsValid() {
		return found
	}
	signature := fn.Type()
	in := slices.Collect(signature.Ins())[1:]
	signature = reflect.FuncOf(in, slices.Collect(signature.Outs()), signature.IsVariadic())
	// A signature that mentions a compiled generic type is not native, and is known by its name.
	if want := id.Signature; want == nil || want.Native && want.Runtime == signature ||
		!want.Native && want.Name == signature.String() {
		found.callee, found.signature = NewNative(fn), t.machine.NativeType(signature)
	}
	return found
}

type verdict struct {
	generation int64
	missing    string
}

// missingMethod names a method of iface that t lacks, or returns "".
func (t *Type) missingMethod(iface *Type) string {
	generation := t.machine.generation.Load()
	if known, ok := t.cache.Load(iface); ok && known.(*verdict).generation == generation {
		return known.(*verdict).missing
	}
	v := &verdict{generation: generation}
	if !t.Native || !iface.Native || !t.Runtime.Implements(iface.Runtime) {
		for _, id := range iface.interfaceMethods() {
			if t.method(id) == nil {
				v.missing = id.Name
				break
			}
		}
	}
	t.cache.Store(iface, v)
	return v.missing
}

func (t *Type) interfaceMethods() []*MethodID {
	if !t.Native {
		return t.Methods
	}
	var ids []*MethodID
	for method := range t.Runtime.Methods() {
		ids = append(ids, &MethodID{method.Name, method.PkgPath, t.machine.NativeType(method.Type)})
	}
	return ids
}

// A Step leads from a receiver to a field embedded in it.
type Step struct {
	Indirect bool // first follow a pointer
	Offset   uintptr
}

// Promoted calls a method on a part of its receiver.
type Promoted struct {
	Path      []Step
	ByAddress bool // the method takes the part's address
	Method    Callee
}

// Call implements Callee.
func (p Promoted) Call(caller *Frame, args, results []unsafe.Pointer) {
	part := args[0]
	for _, step := range p.Path {
		if step.Indirect {
			part = nonNil(*(*unsafe.Pointer)(part))
		}
		part = unsafe.Add(part, step.Offset)
	}
	args[0] = part
	if p.ByAddress {
		args[0] = unsafe.Pointer(new(part))
	}
	p.Method.Call(caller, args, results)
}

// ByValue calls a value's method through a pointer to the value.
type ByValue struct {
	Pointer *Type
	Name    string
	Method  Callee
}

// Call implements Callee.
func (b ByValue) Call(caller *Frame, args, results []unsafe.Pointer) {
	if args[0] = *(*unsafe.Pointer)(args[0]); args[0] == nil {
		panic(nilReceiver(b.Pointer, b.Name))
	}
	b.Method.Call(caller, args, results)
}

// CheckReceiver copies a pointer through which a value's method is about to be called.
func CheckReceiver(dst Loc, pointer Operand, method Loc) Op {
	return binary(dst, pointer.Loc, method, func(p unsafe.Pointer, name string) unsafe.Pointer {
		if p == nil {
			panic(nilReceiver(pointer.Type, name))
		}
		return p
	})
}

func nilReceiver(pointer *Type, method string) runtimeError {
	qualified := strings.TrimPrefix(pointer.Name, "*")
	_, bare, _ := strings.Cut(qualified, ".")
	return runtimeErrorf("value method %s.%s called using nil *%s pointer", qualified, method, bare)
}

// Invoke calls a method of the value in an interface, which is its first argument.
type Invoke struct {
	Interface *Type
	Method    *MethodID
}

// Call implements Callee.
func (in Invoke) Call(caller *Frame, args, results []unsafe.Pointer) {
	var callee Callee
	callee, args[0] = in.dispatch(args[0])
	callee.Call(caller, args, results)
}

func (in Invoke) dispatch(iface unsafe.Pointer) (Callee, unsafe.Pointer) {
	x := in.Interface.loadInterface(iface)
	if x == nil {
		panic(errNilPointer)
	}
	t, value := in.Interface.machine.dynamic(x)
	callee := t.method(in.Method)
	if callee == nil {
		Fail("%s no longer has the method %s that it had when this value was made; make the value again",
			t.Name, in.Method.Name)
	}
	if t.direct {
		return callee, unsafe.Pointer(new(assume.InterfaceAt(&value).Data))
	}
	return callee, assume.InterfaceAt(&value).Data
}

// bound is a method with its receiver.
type bound struct {
	method   Callee
	receiver unsafe.Pointer
}

func (b bound) Call(caller *Frame, args, results []unsafe.Pointer) {
	b.method.Call(caller, append([]unsafe.Pointer{b.receiver}, args...), results)
}
