// Package library is the boundary between one session's scripts and compiled
// packages. It finds compiled functions, variables and types, and replaces those
// that would mistake a script's value or reach past the session.
package library

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"cogpad/internal/weakmap"
	"cogpad/repl/internal/jsoncodec"
	"cogpad/repl/internal/machine"
	"cogpad/stdlib"
	"cogpad/stdlib/binding"
	"cogpad/stdlib/host"
)

// A Library is the compiled code of one session.
type Library struct {
	Machine *machine.Machine

	host     *host.Host
	symbols  map[string]func() binding.Symbols // by real import path
	replaced func() map[string]any             // by the name that go/types calls full

	decoders weakmap.Map[*jsoncodec.Options] // since a json.Decoder does not tell its options

	mu      sync.Mutex
	reached map[string]reflect.Type // named types met in symbols' types
	visited map[reflect.Type]bool
}

// New returns a library with its machine, which gives stray the panics of
// goroutines that outlive their entries.
func New(h *host.Host, packages []binding.Package, stray func(*machine.Panic)) *Library {
	l := &Library{host: h, symbols: map[string]func() binding.Symbols{}}
	l.Machine = machine.New(l, stray)
	for _, p := range packages {
		l.symbols[p.Compiled] = sync.OnceValue(p.Symbols)
	}
	l.replaced = sync.OnceValue(func() map[string]any {
		all := stdlib.Confined(h)
		for _, group := range []map[string]any{l.printing(), l.values(), l.waiting(), l.random(), l.prompt()} {
			maps.Copy(all, group)
		}
		return all
	})
	return l
}

// Variable returns a pointer to a package's variable, or the zero Value.
func (l *Library) Variable(path, name string) reflect.Value {
	if replacement, ok := l.replaced()[path+"."+name]; ok {
		return reflect.ValueOf(replacement)
	}
	if symbols := l.symbols[path]; symbols != nil {
		return reflect.ValueOf(symbols().Values[name])
	}
	return reflect.Value{}
}

// Function returns a package's function as scripts call it, or the zero Value.
func (l *Library) Function(path, name string) reflect.Value {
	return l.prepare(path, path+"."+name, l.Variable(path, name), 0)
}

// Method implements machine.Library.
func (l *Library) Method(receiver reflect.Type, name string) reflect.Value {
	base, star := receiver, ""
	if base.Kind() == reflect.Pointer && base.Name() == "" {
		base, star = base.Elem(), "*"
	}
	// JSON's errors hold a reflect.Type, which would lead out of the sandbox.
	if base.PkgPath() == "reflect" && !slices.Contains([]string{"Kind", "Name", "String"}, name) {
		return reflect.Value{}
	}
	full := "(" + star + base.PkgPath() + "." + base.Name() + ")." + name
	if replacement, ok := l.replaced()[full]; ok {
		return reflect.ValueOf(replacement)
	}
	method, ok := receiver.MethodByName(name)
	if !ok {
		return reflect.Value{}
	}
	return l.prepare(base.PkgPath(), full, method.Func, 1)
}

// prepare wraps fn, whose own parameters start at first.
func (l *Library) prepare(path, full string, fn reflect.Value, first int) reflect.Value {
	if !fn.IsValid() {
		return fn
	}
	if t := fn.Type(); t.NumIn() > first && t.In(first) == reflect.TypeFor[*host.Host]() {
		in := slices.Delete(slices.Collect(t.Ins()), first, first+1)
		fn = wrap(reflect.FuncOf(in, slices.Collect(t.Outs()), t.IsVariadic()), fn,
			func(args []reflect.Value) []reflect.Value {
				return slices.Insert(args, first, reflect.ValueOf(l.host))
			})
	}
	if strings.HasPrefix(path, "gonum.org/") {
		fn = l.seeded(fn, strings.HasSuffix(full, ".Rand"))
	}
	if _, replaced := l.replaced()[full]; !replaced && !trusted(path) && takesAny(fn.Type()) {
		fn = guarded(full, fn)
	}
	return fn
}

// wrap returns a function of type t that calls fn with adjusted arguments.
func wrap(t reflect.Type, fn reflect.Value, adjust func([]reflect.Value) []reflect.Value) reflect.Value {
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		if t.IsVariadic() {
			return fn.CallSlice(adjust(args))
		}
		return fn.Call(adjust(args))
	})
}

// Adapter implements machine.Library.
func (l *Library) Adapter(iface reflect.Type) func(binding.Adapter) any {
	if symbols := l.symbols[iface.PkgPath()]; symbols != nil {
		return symbols().Adapters[iface.Name()]
	}
	return nil
}

// Type finds a compiled named type, or returns nil. One that no listed package
// exports is searched for in the types of what they do export.
func (l *Library) Type(path, name string) reflect.Type {
	if symbols := l.symbols[path]; symbols != nil && symbols().Types[name] != nil {
		return symbols().Types[name]
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reached == nil {
		l.reached, l.visited = map[string]reflect.Type{}, map[reflect.Type]bool{}
	}
	kinship := func(other string) int {
		shared := 0
		for shared < min(len(path), len(other)) && path[shared] == other[shared] {
			shared++
		}
		return shared
	}
	nearestFirst := slices.SortedFunc(maps.Keys(l.symbols), func(a, b string) int { return kinship(b) - kinship(a) })
	for _, listed := range nearestFirst {
		if l.reached[path+"."+name] != nil {
			break
		}
		symbols := l.symbols[listed]()
		for _, value := range symbols.Values {
			l.visit(reflect.TypeOf(value))
		}
		for _, t := range symbols.Types {
			l.visit(t)
		}
	}
	return l.reached[path+"."+name]
}

func (l *Library) visit(t reflect.Type) {
	if l.visited[t] {
		return
	}
	l.visited[t] = true
	if t.Name() != "" {
		l.reached[t.PkgPath()+"."+t.Name()] = t
		if t.PkgPath() != "" && t.Kind() != reflect.Interface {
			l.visit(reflect.PointerTo(t))
		}
	}
	for i := range t.NumMethod() {
		l.visit(t.Method(i).Type)
	}
	switch t.Kind() {
	case reflect.Map:
		l.visit(t.Key())
		l.visit(t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		l.visit(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				l.visit(field.Type)
			}
		}
	case reflect.Func:
		for in := range t.Ins() {
			l.visit(in)
		}
		for out := range t.Outs() {
			l.visit(out)
		}
	}
}
