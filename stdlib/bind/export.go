package main

import (
	"bytes"
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// exported yields a package's exported objects by name.
func exported(pkg *types.Package) iter.Seq[types.Object] {
	return func(yield func(types.Object) bool) {
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) && !yield(pkg.Scope().Lookup(name)) {
				return
			}
		}
	}
}

// functions lists the exported functions and methods.
func functions(pkg *types.Package) []*types.Func {
	var all []*types.Func
	for obj := range exported(pkg) {
		if fn, ok := obj.(*types.Func); ok {
			all = append(all, fn)
		} else if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			all = slices.AppendSeq(all, named.Methods())
		}
	}
	return slices.DeleteFunc(all, func(fn *types.Func) bool { return !fn.Exported() })
}

// hideHost removes each leading *host.Host parameter, which the interpreter supplies.
func hideHost(pkg *types.Package) {
	for _, fn := range functions(pkg) {
		params := fn.Signature().Params()
		if params.Len() == 0 || params.At(0).Type().String() != "*cogpad/stdlib/host.Host" {
			continue
		}
		rest := types.NewTuple(slices.Collect(params.Variables())[1:]...)
		if rest == nil {
			rest = new(types.Tuple)
		}
		*params = *rest
	}
}

// export leaves positions out, so that they change nothing.
func export(pkg *types.Package) ([]byte, error) {
	for obj := range exported(pkg) {
		t := obj.Type()
		if _, isType := obj.(*types.TypeName); isType && !types.IsInterface(t) {
			t = t.Underlying()
		}
		if hasUnnamedInterface(t) {
			return nil, errUnnamedInterface(obj)
		}
	}
	for _, fn := range functions(pkg) {
		if hasUnnamedInterface(fn.Type()) {
			return nil, errUnnamedInterface(fn)
		}
	}
	var data bytes.Buffer
	err := gcexportdata.Write(&data, nil, pkg)
	return data.Bytes(), err
}

func errUnnamedInterface(obj types.Object) error {
	return fmt.Errorf("%s mentions an interface that has methods but no name, which scripts cannot use; name it",
		obj.Name())
}

func hasUnnamedInterface(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Interface:
		return t.NumMethods() > 0
	case *types.Map:
		return hasUnnamedInterface(t.Key()) || hasUnnamedInterface(t.Elem())
	case interface{ Elem() types.Type }:
		return hasUnnamedInterface(t.Elem())
	case *types.Signature:
		return hasUnnamedInterface(t.Params()) || hasUnnamedInterface(t.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool {
			return hasUnnamedInterface(v.Type())
		})
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool {
			return v.Exported() && hasUnnamedInterface(v.Type())
		})
	}
	return false
}
