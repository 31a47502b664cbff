package printing

import (
	"fmt"
	"io"
	"reflect"
	"strings"

	"cogpad/internal/mirror"
)

// A walker prints one argument by the rules that package fmt documents.
type walker struct {
	fmt.State
	complaining bool // inside a bad verb's message, where methods are not called
}

func (w *walker) text(s string) { _, _ = io.WriteString(w.State, s) } // fmt's buffer does not fail

// put prints a plain value with the directive's flags.
func (w *walker) put(verb rune, plain any) {
	fmt.Fprintf(w.State, fmt.FormatString(w.State, verb), plain)
}

func (w *walker) goSyntax(verb rune) bool { return verb == 'v' && w.Flag('#') && !w.complaining }

// value prints v. Methods are called only on what exported fields lead to.
func (w *walker) value(v mirror.Value, verb rune, depth int, exported bool) {
	if v.Kind() == reflect.Interface {
		switch inner := v.Elem(); {
		case inner.IsValid():
			w.value(inner, verb, depth+1, exported)
		case w.goSyntax(verb):
			w.text(typeName(v.Type) + "(nil)")
		default:
			w.text("<nil>")
		}
		return
	}
	if exported && !w.complaining && w.method(v, verb) {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		w.structure(v, verb, depth, exported)
	case reflect.Array, reflect.Slice:
		w.list(v, verb, depth, exported)
	case reflect.Map:
		w.entries(v, verb, depth, exported)
	case reflect.Pointer:
		switch elem := v.Elem(); elem.Kind() {
		case reflect.Array, reflect.Slice, reflect.Struct, reflect.Map:
			if depth == 0 {
				w.text("&")
				w.value(elem, verb, 1, exported)
				return
			}
		}
		w.pointer(v, verb)
	case reflect.Chan, reflect.Func, reflect.UnsafePointer:
		w.pointer(v, verb)
	default:
		w.basic(v, verb)
	}
}

func (w *walker) basic(v mirror.Value, verb rune) {
	const floatVerbs = "vbeEfFgGxX"
	var plain any
	verbs := "vbcdoOqxXU"
	switch data := v.Data; {
	case data.CanInt():
		plain = data.Int()
	case data.CanUint():
		plain = data.Uint()
	case v.Kind() == reflect.Float32:
		plain, verbs = float32(data.Float()), floatVerbs
	case v.Kind() == reflect.Float64:
		plain, verbs = data.Float(), floatVerbs
	case v.Kind() == reflect.Complex64:
		plain, verbs = complex64(data.Complex()), floatVerbs
	case v.Kind() == reflect.Complex128:
		plain, verbs = data.Complex(), floatVerbs
	case v.Kind() == reflect.Bool:
		plain, verbs = data.Bool(), "vt"
	default:
		plain, verbs = data.String(), "vsqxX"
	}
	if strings.ContainsRune(verbs, verb) {
		w.put(verb, plain)
	} else {
		w.badVerb(v, verb)
	}
}

func (w *walker) badVerb(v mirror.Value, verb rune) {
	w.text("%!" + string(verb) + "(")
	if v.IsValid() {
		w.text(typeName(v.Type) + "=")
		was := w.complaining
		w.complaining = true
		w.value(v, 'v', 0, false)
		w.complaining = was
	} else {
		w.text("<nil>")
	}
	w.text(")")
}

func (w *walker) pointer(v mirror.Value, verb rune) {
	switch v.Kind() {
	case reflect.Chan, reflect.Func, reflect.Map, reflect.Pointer, reflect.Slice, reflect.UnsafePointer:
	default:
		w.badVerb(v, verb)
		return
	}
	switch address := v.Data.UnsafePointer(); {
	case w.goSyntax(verb) && address == nil:
		w.text("(" + typeName(v.Type) + ")(nil)")
	case w.goSyntax(verb):
		w.text(fmt.Sprintf("(%s)(%p)", typeName(v.Type), address))
	case strings.ContainsRune("vpbodxX", verb):
		w.put(verb, address)
	default:
		w.badVerb(v, verb)
	}
}

// parts prints the n parts of a composite value between its brackets.
func (w *walker) parts(v mirror.Value, verb rune, open, end string, n int, part func(i int)) {
	separator := " "
	if w.goSyntax(verb) {
		w.text(typeName(v.Type))
		if (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Data.IsNil() {
			w.text("(nil)")
			return
		}
		open, end, separator = "{", "}", ", "
	}
	w.text(open)
	for i := range n {
		if i > 0 {
			w.text(separator)
		}
		part(i)
	}
	w.text(end)
}

func (w *walker) structure(v mirror.Value, verb rune, depth int, exported bool) {
	fields := v.Type.Fields()
	w.parts(v, verb, "{", "}", len(fields), func(i int) {
		if verb == 'v' && !w.complaining && (w.Flag('+') || w.Flag('#')) {
			w.text(fields[i].Name + ":")
		}
		// An unexported embedded struct hides its methods, but not its exported fields.
		if field := v.Field(i); fields[i].Embedded && !fields[i].Exported && field.Kind() == reflect.Struct {
			w.structure(field, verb, depth+1, exported)
		} else {
			w.value(field, verb, depth+1, exported && fields[i].Exported)
		}
	})
}

func (w *walker) list(v mirror.Value, verb rune, depth int, exported bool) {
	if v.Type.Elem().Kind() == reflect.Uint8 && strings.ContainsRune("sqxX", verb) {
		bytes := make([]byte, v.Data.Len())
		for i := range bytes {
			bytes[i] = byte(v.Data.Index(i).Uint())
		}
		w.put(verb, bytes)
		return
	}
	w.parts(v, verb, "[", "]", v.Data.Len(), func(i int) { w.value(v.Index(i), verb, depth+1, exported) })
}

func (w *walker) entries(v mirror.Value, verb rune, depth int, exported bool) {
	entries := v.Entries()
	w.parts(v, verb, "map[", "]", len(entries), func(i int) {
		w.value(entries[i].Key, verb, depth+1, exported)
		w.text(":")
		w.value(entries[i].Elem, verb, depth+1, exported)
	})
}

// method prints v through its own method, if it has one for this verb.
func (w *walker) method(v mirror.Value, verb rune) bool {
	if v.Type.Declared == nil && v.Data.NumMethod() == 0 {
		return false
	}
	if format, ok := mirror.Method[func(fmt.State, rune)](v, "Format"); ok {
		w.guard(v, verb, "Format", func() { format(w.State, verb) })
		return true
	}
	names, as := []string{"Error", "String"}, verb
	if w.goSyntax(verb) {
		names, as = []string{"GoString"}, 's'
	} else if !strings.ContainsRune("vsqxX", verb) {
		return false
	}
	for _, name := range names {
		if text, ok := mirror.Method[func() string](v, name); ok {
			w.guard(v, verb, name, func() { w.put(as, text()) })
			return true
		}
	}
	return false
}

// guard prints a method's panic in place of its text.
func (w *walker) guard(v mirror.Value, verb rune, name string, call func()) {
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		if script, ok := r.(interface{ Recoverable() (any, bool) }); ok {
			if r, ok = script.Recoverable(); !ok {
				panic(script)
			}
		}
		if v.Kind() == reflect.Pointer && v.Data.IsNil() {
			w.put('s', "<nil>")
		} else {
			w.text(Sprintf("%%!%c(PANIC=%s method: %v)", verb, name, r))
		}
	}()
	call()
}
