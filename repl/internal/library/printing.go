package library

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/printing"
)

// printing replaces package fmt.
func (l *Library) printing() map[string]any {
	in, out := l.host.Stdin(), l.host.Stdout()
	fprint := func(w io.Writer, a ...any) (int, error) { return w.Write([]byte(printing.Sprint(a...))) }
	fprintln := func(w io.Writer, a ...any) (int, error) { return w.Write([]byte(printing.Sprintln(a...))) }
	return map[string]any{
		"fmt.Sprint":   printing.Sprint,
		"fmt.Sprintf":  printing.Sprintf,
		"fmt.Sprintln": printing.Sprintln,
		"fmt.Fprint":   fprint,
		"fmt.Fprintf":  printing.Fprintf,
		"fmt.Fprintln": fprintln,
		"fmt.Print":    func(a ...any) (int, error) { return fprint(out, a...) },
		"fmt.Printf":   func(format string, a ...any) (int, error) { return printing.Fprintf(out, format, a...) },
		"fmt.Println":  func(a ...any) (int, error) { return fprintln(out, a...) },
		"fmt.Append":   func(b []byte, a ...any) []byte { return append(b, printing.Sprint(a...)...) },
		"fmt.Appendf": func(b []byte, format string, a ...any) []byte {
			return append(b, printing.Sprintf(format, a...)...)
		},
		"fmt.Appendln": func(b []byte, a ...any) []byte { return append(b, printing.Sprintln(a...)...) },
		"fmt.Errorf":   func(format string, a ...any) error { return printing.Errorf(l.asError, format, a...) },

		"fmt.Scan":    func(a ...any) (int, error) { return fmt.Fscan(in, targets(a)...) },
		"fmt.Scanln":  func(a ...any) (int, error) { return fmt.Fscanln(in, targets(a)...) },
		"fmt.Scanf":   func(format string, a ...any) (int, error) { return fmt.Fscanf(in, format, targets(a)...) },
		"fmt.Fscan":   func(r io.Reader, a ...any) (int, error) { return fmt.Fscan(r, targets(a)...) },
		"fmt.Fscanln": func(r io.Reader, a ...any) (int, error) { return fmt.Fscanln(r, targets(a)...) },
		"fmt.Fscanf": func(r io.Reader, format string, a ...any) (int, error) {
			return fmt.Fscanf(r, format, targets(a)...)
		},
		"fmt.Sscan":   func(s string, a ...any) (int, error) { return fmt.Sscan(s, targets(a)...) },
		"fmt.Sscanln": func(s string, a ...any) (int, error) { return fmt.Sscanln(s, targets(a)...) },
		"fmt.Sscanf":  func(s, format string, a ...any) (int, error) { return fmt.Sscanf(s, format, targets(a)...) },

		"builtin.print":   func(a ...any) { l.printBuiltin(a, "", "") },
		"builtin.println": func(a ...any) { l.printBuiltin(a, " ", "\n") },
	}
}

// asError returns nil if x is no error.
func (l *Library) asError(x any) (err error) {
	if native, ok := x.(error); ok {
		return native
	}
	l.Machine.NativeType(reflect.TypeFor[error]()).Assert(unsafe.Pointer(&err), x)
	return err
}

type scanner func(fmt.ScanState, rune) error

func (s scanner) Scan(state fmt.ScanState, verb rune) error { return s(state, verb) }

// targets unboxes the pointers that fmt scans into.
func targets(args []any) []any {
	plain := slices.Clone(args)
	for i, arg := range args {
		if v := mirror.Of(arg); v.Type.Declared != nil {
			if scan, ok := mirror.Method[func(fmt.ScanState, rune) error](v, "Scan"); ok {
				plain[i] = scanner(scan)
			} else {
				plain[i] = v.Data.Interface()
			}
		}
	}
	return plain
}

// printBuiltin is print and println, which write to standard error and call no methods.
func (l *Library) printBuiltin(args []any, separator, end string) {
	words := make([]string, len(args))
	for i, arg := range args {
		switch v := mirror.Of(arg).Data; {
		case !v.IsValid():
			words[i] = "(0x0,0x0)"
		case v.CanInt():
			words[i] = fmt.Sprint(v.Int())
		case v.CanUint():
			words[i] = fmt.Sprint(v.Uint())
		case v.Kind() == reflect.String:
			words[i] = v.String()
		case v.Kind() == reflect.Slice:
			words[i] = fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
		case v.Kind() == reflect.Pointer, v.Kind() == reflect.Map, v.Kind() == reflect.Chan, v.Kind() == reflect.Func:
			words[i] = fmt.Sprintf("%#x", v.Pointer())
		default:
			words[i] = fmt.Sprint(v)
		}
	}
	fmt.Fprint(l.host.Stderr(), strings.Join(words, separator)+end)
}
