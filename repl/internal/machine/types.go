package machine

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"cogpad/internal/mirror"
	"cogpad/stdlib/binding"
)

// A Type describes one Go type. There is one Type for each distinct type.
type Type struct {
	*Layout
	Description
	machine *Machine
	cache   sync.Map // *MethodID → *lookup, *Type → *verdict

	signature atomic.Pointer[Signature]
	table     atomic.Pointer[[]dispatch]
	named     atomic.Pointer[[]*lookup] // the methods that have been asked for by name alone

	adapter    atomic.Pointer[func(binding.Adapter) any] // of a compiled interface, if it is the same for every value
	keys       atomic.Pointer[plainKeys]                 // of the map that was last ranged over
	conversion atomic.Pointer[conversion]
}

// A Description is what the front end knows of a type.
type Description struct {
	Name       string // as %T spells it
	Native     bool   // reflection sees the type as it is, so it needs no Box
	Comparable bool
	Elem, Key  *Type
	Fields     []mirror.Field
	Methods    []*MethodID // of an interface
	Resolver   Resolver    // of a type that is not native
}

// A MethodID names a method of an interface.
type MethodID struct {
	Name      string
	Package   string // "" if the name is exported
	Signature *Type  // nil matches any signature
}

// A Resolver answers questions about one script's type as they arise.
type Resolver interface {
	Pointer() *Type
	// Method returns the method, whose receiver has this type, and its signature; or nil.
	Method(id *MethodID) (Callee, *Type)
}

// NewType makes the Type of a script's type. The caller completes its Description.
func (m *Machine) NewType(runtime reflect.Type) *Type {
	return &Type{Layout: LayoutOf(runtime), machine: m}
}

// NativeType returns the Type of a compiled type.
func (m *Machine) NativeType(runtime reflect.Type) *Type {
	if known, ok := m.natives.Load(runtime); ok {
		return known.(*Type)
	}
	t := m.NewType(runtime)
	t.Description = Description{Name: runtime.String(), Native: true, Comparable: runtime.Comparable()}
	known, loaded := m.natives.LoadOrStore(runtime, t)
	if !loaded {
		return t
	}
	return known.(*Type)
}

// Mirror returns t for package mirror.
func (t *Type) Mirror() mirror.Type {
	if t.Native {
		return mirror.Type{Runtime: t.Runtime}
	}
	return mirror.Type{Runtime: t.Runtime, Declared: declared{t}}
}

// TypeOf undoes Mirror.
func (m *Machine) TypeOf(t mirror.Type) *Type {
	if d, ok := t.Declared.(declared); ok {
		return d.t
	}
	return m.NativeType(t.Runtime)
}

type declared struct{ t *Type }

func (d declared) String() string         { return d.t.Name }
func (d declared) Elem() mirror.Type      { return d.t.Elem.Mirror() }
func (d declared) Key() mirror.Type       { return d.t.Key.Mirror() }
func (d declared) Fields() []mirror.Field { return d.t.Fields }
func (d declared) Pointer() mirror.Type   { return d.t.Resolver.Pointer().Mirror() }

func (d declared) Box(v reflect.Value) any { return Box{d.t, d.t.borrow(d.t.hold(v))} }

func (d declared) Method(receiver reflect.Value, name string) reflect.Value {
	found := d.t.methodNamed(name)
	if found.callee == nil || !found.signature.Native {
		return reflect.Value{}
	}
	fn := found.signature.Signature().bind(found.callee, d.t, d.t.hold(receiver))
	return reflect.ValueOf(found.signature.borrow(unsafe.Pointer(&fn)))
}
