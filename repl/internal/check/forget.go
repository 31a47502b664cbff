package check

import "go/types"

// Declares returns what an entry has declared under a name, or nil.
func (p *Program) Declares(name string) types.Object { return p.names[name] }

// Forget leaves a name undeclared.
func (p *Program) Forget(name string) {
	delete(p.names, name)
	delete(p.latest, name)
}
