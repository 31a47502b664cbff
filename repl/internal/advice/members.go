// Package advice words what the front end finds for people who know R or Python
// better than Go: hints for errors, and warnings about legal mistakes.
package advice

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// TypeName spells t as a script would.
func TypeName(t types.Type) string { return types.TypeString(t, Qualifier) }

// Qualifier leaves the prompt's own names unqualified.
func Qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	return pkg.Name()
}

// Exports returns the names that scripts can select from pkg.
func Exports(pkg *types.Package) []string {
	return slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) })
}

func isReachable(obj types.Object) bool {
	return (obj.Exported() || obj.Pkg().Path() == "main") && obj.Name() != "_" && !strings.Contains(obj.Name(), "·")
}

// Fields returns the keys of a literal of type t.
func Fields(t types.Type) (names []string) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if isReachable(field) {
				names = append(names, field.Name())
			}
		}
	}
	return names
}

// Members returns the fields and methods of a variable of type t, embedded ones included.
func Members(t types.Type) (names []string) {
	seen := map[types.Type]bool{}
	var add func(t types.Type)
	addMethods := func(methods func(func(*types.Func) bool)) {
		for method := range methods {
			if isReachable(method) {
				names = append(names, method.Name())
			}
		}
	}
	add = func(t types.Type) {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if t = types.Unalias(t); seen[t] {
			return
		}
		seen[t] = true
		if named, ok := t.(*types.Named); ok {
			addMethods(named.Origin().Methods())
		}
		switch u := t.Underlying().(type) {
		case *types.Interface:
			addMethods(u.Methods())
		case *types.Struct:
			names = append(names, Fields(u)...)
			for field := range u.Fields() {
				if field.Embedded() {
					add(field.Type())
				}
			}
		}
	}
	add(t)
	return names
}
