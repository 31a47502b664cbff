// Package printing is package fmt for values that may be, or hold, a script's
// values. fmt still parses formats and prints numbers and strings; this package
// walks composite values, calls scripts' methods and supplies type names.
package printing

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	"cogpad/internal/mirror"
)

var holders sync.Map // reflect.Type → bool

// MayHoldScript reports whether a value of a compiled type can contain an interface.
func MayHoldScript(t reflect.Type) bool {
	if kind := t.Kind(); kind <= reflect.Complex128 || kind == reflect.String {
		return false
	}
	if known, ok := holders.Load(t); ok {
		return known.(bool)
	}
	holds := reachesInterface(t, map[reflect.Type]bool{})
	holders.Store(t, holds)
	return holds
}

func reachesInterface(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface:
		return true
	case reflect.Map:
		return reachesInterface(t.Key(), seen) || reachesInterface(t.Elem(), seen)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return reachesInterface(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if reachesInterface(field.Type, seen) {
				return true
			}
		}
	}
	return false
}

func needsHelp(arg any) bool { return arg != nil && MayHoldScript(reflect.TypeOf(arg)) }

// Sprint is fmt.Sprint.
func Sprint(args ...any) string {
	var text strings.Builder
	afterString := true
	for _, arg := range args {
		isString := mirror.Of(arg).Kind() == reflect.String
		if !isString && !afterString {
			text.WriteByte(' ')
		}
		text.WriteString(Sprintf("%v", arg))
		afterString = isString
	}
	return text.String()
}

// Sprintln is fmt.Sprintln.
func Sprintln(args ...any) string {
	if !slices.ContainsFunc(args, needsHelp) {
		return fmt.Sprintln(args...)
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = Sprintf("%v", arg)
	}
	return strings.Join(words, " ") + "\n"
}

// Sprintf is fmt.Sprintf.
func Sprintf(format string, args ...any) string {
	if !slices.ContainsFunc(args, needsHelp) {
		return fmt.Sprintf(format, args...)
	}
	text, _ := expand(format, args, false)
	return text
}

// Fprintf is fmt.Fprintf.
func Fprintf(w io.Writer, format string, args ...any) (int, error) {
	return w.Write([]byte(Sprintf(format, args...)))
}

// Errorf is fmt.Errorf. asError returns nil for an argument that is no error.
func Errorf(asError func(any) error, format string, args ...any) error {
	if !slices.ContainsFunc(args, needsHelp) {
		return fmt.Errorf(format, args...)
	}
	text, wrapped := expand(format, args, true)
	switch len(wrapped) {
	case 0:
		return errors.New(text)
	case 1:
		return &wrapError{text, asError(args[wrapped[0]])}
	}
	slices.Sort(wrapped)
	joined := &wrapErrors{msg: text}
	for _, i := range slices.Compact(wrapped) {
		if err := asError(args[i]); err != nil {
			joined.errs = append(joined.errs, err)
		}
	}
	return joined
}

type wrapError struct {
	msg string
	err error
}

func (e *wrapError) Error() string { return e.msg }
func (e *wrapError) Unwrap() error { return e.err }

type wrapErrors struct {
	msg  string
	errs []error
}

func (e *wrapErrors) Error() string   { return e.msg }
func (e *wrapErrors) Unwrap() []error { return e.errs }

// typeName is what %T prints. Our errors stand in for fmt's own.
func typeName(t mirror.Type) string {
	if t.Declared == nil {
		return strings.Replace(t.String(), "printing.wrapError", "fmt.wrapError", 1)
	}
	return t.String()
}
