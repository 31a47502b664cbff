//go:build !(((linux && (amd64 || arm64)) || (windows && amd64)) && !go1.27)

package native

import (
	"errors"

	"cogpad/repl/internal/native/asm"
)

var (
	processor *asm.Processor
	routines  struct{ gate, relay, receive uintptr }
)

const stackWords = 0

func enter(*Thread, uintptr) { panic(errors.ErrUnsupported) }
