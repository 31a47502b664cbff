package repl

import "cogpad/repl/internal/machine"

// SetPolicy chooses what a new session compiles.
func (s *Session) SetPolicy(policy machine.Policy) { s.library.Machine.SetPolicy(policy) }
