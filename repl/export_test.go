package repl

import (
	"go/types"

	"cogpad/repl/internal/machine"
)

// SetPolicy chooses what a new session compiles.
func (s *Session) SetPolicy(policy machine.Policy) { s.library.Machine.SetPolicy(policy) }

// Value returns what a session variable holds, as compiled code is given it.
func (s *Session) Value(name string) any {
	s.linker.Lock()
	defer s.linker.Unlock()
	for _, obj := range s.front.Declared() {
		if v, ok := obj.(*types.Var); ok && v.Name() == name {
			return s.linker.Value(v)
		}
	}
	return nil
}
