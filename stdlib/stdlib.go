// Package stdlib lists the compiled packages that scripts can use. The list is
// packages.txt.
package stdlib

import (
	"cogpad/stdlib/binding"
	"cogpad/stdlib/internal/symbols"
)

//go:generate go run ./bind -list packages.txt -generic generic -out internal/symbols

// A Package is a compiled package that scripts may use. A host program makes
// its own with the command cogpad/stdlib/bind.
type Package = binding.Package

// Packages returns the listed packages.
func Packages() []Package { return symbols.Packages() }
