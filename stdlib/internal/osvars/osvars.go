// Package osvars gives each session its own variables of the confined os package.
package osvars

import (
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/os"
	"cogpad/stdlib/internal/osfile"
)

// Variables returns a pointer to a fresh variable for each name. The errors are
// among them, so that one session's assignment cannot reach another.
func Variables(h *host.Host) map[string]any {
	return map[string]any{
		"Stdin":         new((*os.File)(osfile.Stream("/dev/stdin", h.Stdin(), nil))),
		"Stdout":        new((*os.File)(osfile.Stream("/dev/stdout", nil, h.Stdout()))),
		"Stderr":        new((*os.File)(osfile.Stream("/dev/stderr", nil, h.Stderr()))),
		"Args":          new(h.Args()),
		"ErrInvalid":    new(os.ErrInvalid),
		"ErrPermission": new(os.ErrPermission),
		"ErrExist":      new(os.ErrExist),
		"ErrNotExist":   new(os.ErrNotExist),
		"ErrClosed":     new(os.ErrClosed),
	}
}
