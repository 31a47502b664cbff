//go:build (linux || windows) && !go1.27

package native

import "cogpad/repl/internal/native/amd64"

var processor = &amd64.Processor

// stackWords is how far the caller's arguments are from the words in the frame of receive.
const stackWords = 272
