// Package binding describes a compiled package to the interpreter. The command
// cogpad/stdlib/bind writes these descriptions; no one writes them by hand.
package binding

import (
	"fmt"
	"reflect"
	"unsafe"

	"cogpad/internal/mirror"
)

// A Package is a compiled package that scripts may use.
type Package struct {
	Name     string // the name that scripts use without importing it
	Path     string // the path by which scripts import it
	Compiled string // its real import path
	Export   string // its declarations, as go/gcexportdata writes them
	Generic  string // a txtar archive of the source of its generic functions
	Docs     string // gzipped JSON of its []Doc
	Symbols  func() Symbols
	// Constants, if it is set, gives the int64 and string constants as this system has them. Export has Linux's.
	Constants func() map[string]any
}

// Symbols are a package's functions, variables and types.
type Symbols struct {
	Values   map[string]any // functions, and pointers to variables
	Types    map[string]reflect.Type
	Adapters map[string]func(Adapter) any // by the name of the interface that each implements
}

// A Doc documents one name: "" for the package, "Run", or "Design.Trials".
type Doc struct {
	Name        string
	Declaration string
	Comment     string
}

// A Script is a value of one of a script's own types.
type Script interface {
	fmt.Formatter
	Unbox() mirror.Value
	// Call calls a method, given pointers to its arguments and then to its results. It keeps none of them.
	Call(method string, pointers ...any)
}

// An Adapter is embedded in each type that stands in for a script's value in
// a compiled interface.
type Adapter struct{ Script Script }

// Adapted returns the script's value.
func (a Adapter) Adapted() Script { return a.Script }

// CallScript is Script.Call, but hides the pointers from Go's escape analysis, so that a call allocates nothing.
func (a Adapter) CallScript(method string, pointers ...any) {
	address := uintptr(unsafe.Pointer(&pointers))
	a.Script.Call(method, **(**[]any)(unsafe.Pointer(&address))...)
}

// Unbox lets package mirror see through the adapter.
func (a Adapter) Unbox() mirror.Value { return a.Script.Unbox() }

// Format prints the script's value.
func (a Adapter) Format(state fmt.State, verb rune) { a.Script.Format(state, verb) }
