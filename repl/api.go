// Package repl evaluates, completes and documents entries of Go. A host program
// can embed a Session; the cogpad command runs one in a confined process.
package repl

// An Entry is one piece of input, and where it came from.
type Entry struct {
	Source string
	File   string // "" for input that came from no file
	Line   int    // the line on which Source starts; 0 counts as 1
	Alone  bool   `json:",omitempty"` // whether it is known not to continue the line above it, as if it were typed
}

// A Cause says how an entry failed.
type Cause int

const (
	// Rejected entries did not compile, and changed nothing.
	Rejected Cause = iota + 1
	// Failed entries panicked, failed a Check or ended in an error.
	Failed
	// Interrupted entries were stopped by their context.
	Interrupted
	// Exited entries called os.Exit.
	Exited
)

// An Error is an entry's failure.
type Error struct {
	Cause   Cause
	Message string // one line, with no position
	Report  string // what to show: position, message, quoted line, hint and backtrace
	Code    int    // the argument of os.Exit
}

func (e *Error) Error() string { return e.Report }

// A Name is something that the session's entries declared.
type Name struct {
	Name  string
	Kind  string // "var", "const", "func" or "type"
	Type  string
	Value string // a short rendering of a variable or constant
}

// A Parameter is a call of Param in checked code.
type Parameter struct {
	Name string // "" if the name is no constant, and so known only when the call runs
	Type string // "int", "float64", "string" or "bool"
}
