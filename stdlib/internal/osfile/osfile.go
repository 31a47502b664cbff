// Package osfile holds the state of a script's os.File. It is apart so that the
// standard streams can be made without a constructor that scripts would see.
package osfile

import (
	"io"

	"cogpad/stdlib/disk"
)

// A File is a file on disk or a stream.
type File struct {
	name   string
	handle *disk.Handle
	reader io.Reader
	writer io.Writer
}

// OnDisk returns an open file.
func OnDisk(name string, handle *disk.Handle) *File { return &File{name: name, handle: handle} }

// Stream returns a file that reads from r or writes to w.
func Stream(name string, r io.Reader, w io.Writer) *File {
	return &File{name: name, reader: r, writer: w}
}

// Name is the script's name for the file.
func (f *File) Name() string { return f.name }

// Reader is nil unless the file is a stream to read.
func (f *File) Reader() io.Reader { return f.reader }

// Writer is nil unless the file is a stream to write.
func (f *File) Writer() io.Writer { return f.writer }

// Disk is nil for a stream.
func (f *File) Disk() *disk.Handle { return f.handle }
