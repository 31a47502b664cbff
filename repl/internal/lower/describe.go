package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/machine"
)

// describe returns the machine's one Type for t.
func (l *Linker) describe(t types.Type) *machine.Type {
	t = types.Default(types.Unalias(t))
	if known := l.described.At(t); known != nil {
		return known.(*machine.Type)
	}
	if l.isNative(t) {
		native := l.library.Machine.NativeType(l.erase(t))
		l.described.Set(t, native)
		return native
	}
	d := l.library.Machine.NewType(l.erase(t))
	l.described.Set(t, d)
	d.Description = machine.Description{
		Name: typeName(t, false), Comparable: types.Comparable(t), Resolver: resolver{l, t},
	}
	switch u := t.Underlying().(type) {
	case *types.Map:
		d.Key, d.Elem = l.describe(u.Key()), l.describe(u.Elem())
	case interface{ Elem() types.Type }:
		d.Elem = l.describe(u.Elem())
	case *types.Interface:
		for method := range u.Methods() {
			d.Methods = append(d.Methods, l.methodID(method))
		}
	case *types.Struct:
		for i := range u.NumFields() {
			field := u.Field(i)
			described := mirror.Field{
				Name: field.Name(), Tag: reflect.StructTag(u.Tag(i)), Exported: field.Exported(),
				Embedded: field.Embedded(),
			}
			if compiled := d.Runtime.Field(i); compiled.IsExported() {
				described.Type = l.describe(field.Type()).Mirror()
			} else {
				described.Type.Runtime = compiled.Type
			}
			d.Fields = append(d.Fields, described)
		}
	}
	return d
}

// isNative reports whether erasing t loses nothing.
func (l *Linker) isNative(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return true
	case *types.Named:
		return l.isCompiled(t) && t.TypeArgs() == nil
	case *types.Interface:
		return t.NumMethods() == 0
	case *types.Struct:
		return t.NumFields() == 0
	case *types.Map:
		return l.isNative(t.Key()) && l.isNative(t.Elem())
	case interface{ Elem() types.Type }:
		return l.isNative(t.Elem())
	case *types.Signature:
		parts := append(tupleTypes(t.Params()), tupleTypes(t.Results())...)
		return !slices.ContainsFunc(parts, func(part types.Type) bool { return !l.isNative(part) })
	}
	return false
}

func withoutReceiver(s *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, s.Params(), s.Results(), s.Variadic())
}

func (l *Linker) methodID(method *types.Func) *machine.MethodID {
	id := machine.MethodID{Name: method.Name(), Signature: l.describe(withoutReceiver(method.Signature()))}
	if !method.Exported() {
		id.Package = method.Pkg().Path()
	}
	if l.methodIDs[id] == nil {
		l.methodIDs[id] = &id
	}
	return l.methodIDs[id]
}

// typeName spells t as package reflect would. In type arguments, packages go by their paths.
func typeName(t types.Type, paths bool) string {
	name := func(t types.Type) string { return typeName(t, paths) }
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return basicTypes[t.Kind()].String()
	case *types.Named:
		spelling := t.Obj().Name()
		if pkg := t.Obj().Pkg(); pkg != nil && paths {
			spelling = pkg.Path() + "." + spelling
		} else if pkg != nil {
			spelling = pkg.Name() + "." + spelling
		}
		if t.TypeArgs() == nil {
			return spelling
		}
		var args []string
		for arg := range t.TypeArgs().Types() {
			args = append(args, typeName(arg, true))
		}
		return spelling + "[" + strings.Join(args, ",") + "]"
	case *types.Pointer:
		return "*" + name(t.Elem())
	case *types.Slice:
		return "[]" + name(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), name(t.Elem()))
	case *types.Map:
		return "map[" + name(t.Key()) + "]" + name(t.Elem())
	case *types.Chan:
		elem := name(t.Elem())
		if t.Dir() == types.SendRecv && strings.HasPrefix(elem, "<-") {
			elem = "(" + elem + ")"
		}
		return map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ",
			types.RecvOnly: "<-chan "}[t.Dir()] + elem
	case *types.Signature:
		return "func" + signatureName(t, name)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			field := name(t.Field(i).Type())
			if !t.Field(i).Embedded() {
				field = t.Field(i).Name() + " " + field
			}
			if t.Tag(i) != "" {
				field += fmt.Sprintf(" %q", t.Tag(i))
			}
			fields = append(fields, field)
		}
		return braces("struct", fields)
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			spelling := method.Name() + signatureName(method.Signature(), name)
			if !method.Exported() {
				spelling = method.Pkg().Name() + "." + spelling
			}
			methods = append(methods, spelling)
		}
		return braces("interface", methods)
	}
	return t.String()
}

func braces(keyword string, parts []string) string {
	if len(parts) == 0 {
		return keyword + " {}"
	}
	return keyword + " { " + strings.Join(parts, "; ") + " }"
}

func signatureName(s *types.Signature, name func(types.Type) string) string {
	names := func(tuple *types.Tuple) (all []string) {
		for _, t := range tupleTypes(tuple) {
			all = append(all, name(t))
		}
		return all
	}
	params, results := names(s.Params()), strings.Join(names(s.Results()), ", ")
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	if s.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSuffix("("+strings.Join(params, ", ")+") "+results, " ")
}
