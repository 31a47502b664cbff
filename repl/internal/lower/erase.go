package lower

import (
	"go/types"
	"reflect"
	"sync/atomic"
	"unsafe"

	"cogpad/repl/internal/machine"
)

var basicTypes = map[types.BasicKind]reflect.Type{
	types.Bool: reflect.TypeFor[bool](), types.String: reflect.TypeFor[string](),
	types.Int: reflect.TypeFor[int](), types.Int8: reflect.TypeFor[int8](), types.Int16: reflect.TypeFor[int16](),
	types.Int32: reflect.TypeFor[int32](), types.Int64: reflect.TypeFor[int64](),
	types.Uint: reflect.TypeFor[uint](), types.Uint8: reflect.TypeFor[uint8](), types.Uint16: reflect.TypeFor[uint16](),
	types.Uint32: reflect.TypeFor[uint32](), types.Uint64: reflect.TypeFor[uint64](),
	types.Uintptr: reflect.TypeFor[uintptr](),
	types.Float32: reflect.TypeFor[float32](), types.Float64: reflect.TypeFor[float64](),
	types.Complex64: reflect.TypeFor[complex64](), types.Complex128: reflect.TypeFor[complex128](),
	types.UnsafePointer: reflect.TypeFor[unsafe.Pointer](), types.UntypedNil: reflect.TypeFor[unsafe.Pointer](),
	types.Invalid: reflect.TypeFor[struct{}](),
}

// erase returns a reflect type with the memory layout of t.
func (l *Linker) erase(t types.Type) reflect.Type {
	t = types.Default(types.Unalias(t))
	if named, ok := t.(*types.Named); ok {
		if compiled := l.compiledType(named); compiled != nil {
			return compiled
		}
		t = named.Underlying()
	}
	if known := l.erased.At(t); known != nil {
		return known.(reflect.Type)
	}
	if l.reachesOpen(t, 0) {
		return standIn(t)
	}
	l.open = append(l.open, t)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	erased := l.construct(t)
	l.erased.Set(t, erased)
	return erased
}

// reachesOpen reports whether t is a reference whose erasure would need one that
// is under way. Reflection cannot make a recursive type.
func (l *Linker) reachesOpen(t types.Type, depth int) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && l.isCompiled(named) && named.TypeArgs() == nil {
		return false
	}
	t = t.Underlying()
	if l.erased.At(t) != nil {
		return false
	}
	for _, open := range l.open {
		if types.Identical(open, t) {
			return true
		}
	}
	var parts []types.Type
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if depth > 0 {
				parts = append(parts, field.Type())
			}
		}
	case *types.Array:
		if depth > 0 {
			parts = append(parts, t.Elem())
		}
	case *types.Map:
		if depth == 0 {
			parts = append(parts, t.Key(), t.Elem())
		}
	case *types.Signature:
		if depth == 0 {
			parts = append(tupleTypes(t.Params()), tupleTypes(t.Results())...)
		}
	case interface{ Elem() types.Type }:
		if depth == 0 {
			parts = append(parts, t.Elem())
		}
	}
	for _, part := range parts {
		if l.reachesOpen(part, depth+1) {
			return true
		}
	}
	return false
}

// standIn has the layout of the reference type t, and is comparable if t is.
func standIn(t types.Type) reflect.Type {
	switch t.(type) {
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Map, *types.Signature:
		return reflect.TypeFor[func()]()
	}
	return reflect.TypeFor[unsafe.Pointer]()
}

func tupleTypes(tuple *types.Tuple) (all []types.Type) {
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

func (l *Linker) eraseAll(tuple *types.Tuple) (all []reflect.Type) {
	for _, t := range tupleTypes(tuple) {
		all = append(all, l.erase(t))
	}
	return all
}

func (l *Linker) construct(t types.Type) reflect.Type {
	switch t := t.(type) {
	case *types.Basic:
		return basicTypes[t.Kind()]
	case *types.Interface:
		return reflect.TypeFor[any]()
	case *types.Pointer:
		return reflect.PointerTo(l.erase(t.Elem()))
	case *types.Slice:
		return reflect.SliceOf(l.erase(t.Elem()))
	case *types.Array:
		return reflect.ArrayOf(int(t.Len()), l.erase(t.Elem()))
	case *types.Map:
		return reflect.MapOf(l.erase(t.Key()), l.erase(t.Elem()))
	case *types.Chan:
		directions := map[types.ChanDir]reflect.ChanDir{types.SendRecv: reflect.BothDir,
			types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}
		return reflect.ChanOf(directions[t.Dir()], l.erase(t.Elem()))
	case *types.Signature:
		return reflect.FuncOf(l.eraseAll(t.Params()), l.eraseAll(t.Results()), t.Variadic())
	case *types.Struct:
		if owner := l.compiledOwner(t); owner != nil {
			return owner
		}
		fields := make([]reflect.Type, t.NumFields())
		for i := range fields {
			fields[i] = l.erase(t.Field(i).Type())
		}
		return machine.StructOf(fields)
	}
	refuse("cogpad cannot represent the type %s", t)
	return nil
}

func (l *Linker) isCompiled(named *types.Named) bool {
	pkg := named.Obj().Pkg()
	return pkg == nil || l.front.IsCompiled(pkg) && pkg.Path() != "$ssa" // the builder's own types are plain pointers
}

// compiledType returns nil for a script's type, and for a compiled generic type
// that is no more than its underlying type.
func (l *Linker) compiledType(named *types.Named) reflect.Type {
	switch obj := named.Obj(); {
	case obj.Pkg() == nil:
		return reflect.TypeFor[error]()
	case !l.isCompiled(named):
		return nil
	case obj.Pkg().Path() == "sync/atomic" && obj.Name() == "Pointer":
		return reflect.TypeFor[atomic.Pointer[byte]]()
	case named.TypeArgs() != nil:
		return nil
	default:
		compiled := l.library.Type(obj.Pkg().Path(), obj.Name())
		if compiled == nil {
			refuse("the type %s is not available to scripts", named)
		}
		return compiled
	}
}

// compiledOwner finds the compiled type behind "type mine pkg.Theirs", if it
// has fields that only it can lay out.
func (l *Linker) compiledOwner(t *types.Struct) reflect.Type {
	for field := range t.Fields() {
		if field.Exported() || field.Pkg() == nil || !l.front.IsCompiled(field.Pkg()) {
			continue
		}
		for _, name := range field.Pkg().Scope().Names() {
			obj, ok := field.Pkg().Scope().Lookup(name).(*types.TypeName)
			if ok && types.Identical(obj.Type().Underlying(), t) {
				return l.erase(obj.Type())
			}
		}
	}
	return nil
}
