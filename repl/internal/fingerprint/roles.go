package fingerprint

import (
	"reflect"
	"strings"
)

// A role says what a struct type means for a value's state.
type role int

const (
	data     role = iota + 1
	plumbing      // differs between processes that have done the same, or is only a cache
	openFile
)

func (w *walk) roleOf(t reflect.Type) role {
	r := w.roles[t]
	if r == 0 {
		if w.roles == nil {
			w.roles = map[reflect.Type]role{}
		}
		r = roleOf(t)
		w.roles[t] = r
	}
	return r
}

func roleOf(t reflect.Type) role {
	switch path, name := t.PkgPath(), t.Name(); {
	case path == "cogpad/stdlib/internal/os" && name == "File":
		return openFile
	case path == "os", path == "sync", path == "context", path == "reflect", path == "syscall",
		path == "time" && name != "Time",
		path == "cogpad/stdlib/disk", path == "cogpad/stdlib/host", strings.HasPrefix(path, "cogpad/repl"),
		path == columns && name == "pile": // which grows when another table is stacked under this one
		return plumbing
	}
	return data
}

const columns = "cogpad/stdlib/internal/column"

// mayCapture reports whether the compiled function of that name may hold values that results depend on.
func mayCapture(name string) bool {
	closure := strings.Contains(name, ".func") || strings.HasSuffix(name, "-fm") ||
		strings.HasPrefix(name, "reflect.") || strings.HasPrefix(name, "cogpad/repl")
	// A table's closures only word the places of its cells, for messages.
	ofTable := strings.HasPrefix(name, columns) || strings.HasPrefix(name, "cogpad/stdlib/read") ||
		strings.HasPrefix(name, "cogpad/stdlib/table")
	return closure && !ofTable
}
