// Package buffers makes scripts' buffered writers, so that the record of a file includes what still waits in one.
package buffers

import (
	"bufio"
	"encoding/csv"
	"io"

	"cogpad/stdlib/internal/os"
	"cogpad/stdlib/internal/osfile"
)

// NewWriter is bufio's.
func NewWriter(w io.Writer) *bufio.Writer { return noted(bufio.NewWriter(w), w) }

// NewWriterSize is bufio's.
func NewWriterSize(w io.Writer, size int) *bufio.Writer {
	return noted(bufio.NewWriterSize(w, size), w)
}

// NewCSVWriter is csv.NewWriter, which takes a buffer that it is given as its own.
func NewCSVWriter(w io.Writer) *csv.Writer { return csv.NewWriter(NewWriter(w)) }

func noted(buffer *bufio.Writer, w io.Writer) *bufio.Writer {
	if file, ok := w.(*os.File); ok && file != nil {
		if handle := (*osfile.File)(file).Disk(); handle != nil {
			handle.Buffer(buffer)
		}
	}
	return buffer
}
