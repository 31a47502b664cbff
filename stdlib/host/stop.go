package host

import "fmt"

// A Failure is the panic that fails the running entry with Err as its message.
// A script's deferred calls run, but cannot recover it.
type Failure struct{ Err error }

func (f Failure) Error() string { return f.Err.Error() }
func (f Failure) Unwrap() error { return f.Err }

// An Exit is the panic of os.Exit. It ends the entry without its deferred calls.
type Exit struct{ Code int }

func (e Exit) Error() string { return fmt.Sprintf("the script called os.Exit(%d)", e.Code) }
