package machine

import (
	"io"
	"reflect"

	"cogpad/internal/mirror"
	"cogpad/stdlib/binding"
)

// Compiled code probes errors, readers and writers for further methods, so
// their adapters are chosen by the value's whole method set.

var (
	readerType = reflect.TypeFor[io.Reader]()
	writerType = reflect.TypeFor[io.Writer]()
)

// HasAdapter reports whether a script's types can implement a compiled interface.
func (m *Machine) HasAdapter(iface reflect.Type) bool {
	return iface.NumMethod() == 0 || iface == errorType || m.library.Adapter(iface) != nil
}

func has[F any](box Box, name string) bool {
	found := box.t.methodNamed(name)
	return found.callee != nil && found.signature.Native && found.signature.Runtime == reflect.TypeFor[F]()
}

// adaptSpecially returns nil where the generated adapter will do.
func adaptSpecially(iface reflect.Type, box Box) any {
	base := binding.Adapter{Script: box}
	switch iface {
	case errorType:
		switch plain := (scriptError{base}); {
		case has[func() error](box, "Unwrap"):
			return wrappingError{plain}
		case has[func() []error](box, "Unwrap"):
			return joiningError{plain}
		default:
			return plain
		}
	case readerType:
		if has[func(io.Writer) (int64, error)](box, "WriteTo") {
			return writingReader{base}
		}
	case writerType:
		plain := scriptWriter{base}
		texts := has[func(string) (int, error)](box, "WriteString")
		reads := has[func(io.Reader) (int64, error)](box, "ReadFrom")
		switch {
		case texts && reads:
			return fullWriter{stringWriter{plain}}
		case texts:
			return stringWriter{plain}
		case reads:
			return readingWriter{plain}
		}
	}
	return nil
}

// refuseBypassedMatrix stops a matrix that has an At of its own beside raw data. Compiled
// gonum reads such data in some functions and calls At in others, which no adapter can imitate.
func refuseBypassedMatrix(box Box) {
	at := box.t.methodNamed("At").callee
	if promoted, ok := at.(Promoted); ok {
		at = promoted.Method
	}
	if _, compiled := at.(*Native); compiled || at == nil {
		return
	}
	for _, raw := range []string{"RawMatrix", "RawVector", "RawSymmetric", "RawTriangular", "RawBand", "Untranspose"} {
		if box.t.methodNamed(raw).callee != nil {
			Fail("your type %s has its own At and also %s, which gonum would use instead; "+
				"keep the matrix in a named field rather than embedding it", box.t.Name, raw)
		}
	}
}

type scriptError struct{ binding.Adapter }

func (e scriptError) Error() (text string) {
	e.Script.Call("Error", &text)
	return text
}

func (e scriptError) Is(target error) bool {
	is, ok := mirror.Method[func(error) bool](e.Unbox(), "Is")
	return ok && is(target)
}

func (e scriptError) As(target any) bool {
	as, ok := mirror.Method[func(any) bool](e.Unbox(), "As")
	return ok && as(target)
}

type wrappingError struct{ scriptError }

func (e wrappingError) Unwrap() (cause error) {
	e.Script.Call("Unwrap", &cause)
	return cause
}

type joiningError struct{ scriptError }

func (e joiningError) Unwrap() (causes []error) {
	e.Script.Call("Unwrap", &causes)
	return causes
}

// transfer calls a method of package io's usual shape.
func transfer[N, Arg any](a binding.Adapter, method string, arg Arg) (n N, err error) {
	a.Script.Call(method, &arg, &n, &err)
	return n, err
}

type (
	writingReader struct{ binding.Adapter }
	scriptWriter  struct{ binding.Adapter }
	stringWriter  struct{ scriptWriter }
	readingWriter struct{ scriptWriter }
	fullWriter    struct{ stringWriter }
)

func (r writingReader) Read(p []byte) (int, error) { return transfer[int](r.Adapter, "Read", p) }
func (w scriptWriter) Write(p []byte) (int, error) { return transfer[int](w.Adapter, "Write", p) }

func (r writingReader) WriteTo(w io.Writer) (int64, error) {
	return transfer[int64](r.Adapter, "WriteTo", w)
}

func (w stringWriter) WriteString(s string) (int, error) {
	return transfer[int](w.Adapter, "WriteString", s)
}

func (w readingWriter) ReadFrom(r io.Reader) (int64, error) {
	return transfer[int64](w.Adapter, "ReadFrom", r)
}

func (w fullWriter) ReadFrom(r io.Reader) (int64, error) {
	return transfer[int64](w.Adapter, "ReadFrom", r)
}
