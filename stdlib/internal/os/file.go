package os

import (
	"errors"
	"io"
	"io/fs"

	"cogpad/stdlib/disk"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/osfile"
)

// A File is an open file, or one of the standard streams.
type File osfile.File

// Open opens a file for reading.
func Open(h *host.Host, name string) (*File, error) { return OpenFile(h, name, O_RDONLY, 0) }

// Create makes or empties a file, and opens it for reading and writing.
func Create(h *host.Host, name string) (*File, error) {
	return OpenFile(h, name, O_RDWR|O_CREATE|O_TRUNC, 0o666)
}

// OpenFile opens a file as flag says, such as O_WRONLY|O_CREATE|O_APPEND.
// A new file gets the permissions perm, such as 0o644.
func OpenFile(h *host.Host, name string, flag int, perm FileMode) (*File, error) {
	handle, err := h.OpenFile(name, flag, perm)
	if err != nil {
		return nil, err
	}
	return (*File)(osfile.OnDisk(name, handle)), nil
}

func (f *File) state() *osfile.File { return (*osfile.File)(f) }

// onDisk runs an operation that only a real file has, and words its error with the script's name for the file.
func onDisk[T any](f *File, op string, do func(*disk.Handle) (T, error)) (result T, err error) {
	if f == nil {
		return result, ErrInvalid
	}
	file := f.state().Disk()
	if file == nil {
		return result, &PathError{Op: op, Path: f.Name(), Err: errors.ErrUnsupported}
	}
	result, err = do(file)
	if failure, ok := err.(*fs.PathError); ok {
		err = &PathError{Op: failure.Op, Path: f.Name(), Err: failure.Err}
	}
	return result, err
}

// Name returns the name with which the file was opened.
func (f *File) Name() string { return f.state().Name() }

// Read reads up to len(b) bytes. At the end of the file it returns 0 and io.EOF.
func (f *File) Read(b []byte) (int, error) {
	if f != nil && f.state().Reader() != nil {
		return f.state().Reader().Read(b)
	}
	return onDisk(f, "read", func(file *disk.Handle) (int, error) { return file.File().Read(b) })
}

// Write writes all of b, or returns an error.
func (f *File) Write(b []byte) (int, error) {
	if f != nil && f.state().Writer() != nil {
		return f.state().Writer().Write(b)
	}
	return onDisk(f, "write", func(file *disk.Handle) (int, error) { return file.Write(b) })
}

// WriteString writes all of s, or returns an error.
func (f *File) WriteString(s string) (int, error) { return f.Write([]byte(s)) }

// ReadAt reads len(b) bytes, starting off bytes into the file.
func (f *File) ReadAt(b []byte, off int64) (int, error) {
	return onDisk(f, "read", func(file *disk.Handle) (int, error) { return file.File().ReadAt(b, off) })
}

// WriteAt writes b, starting off bytes into the file.
func (f *File) WriteAt(b []byte, off int64) (int, error) {
	return onDisk(f, "write", func(file *disk.Handle) (int, error) { return file.WriteAt(b, off) })
}

// Seek moves to offset, counted from io.SeekStart, io.SeekCurrent or io.SeekEnd.
func (f *File) Seek(offset int64, whence int) (int64, error) {
	return onDisk(f, "seek", func(file *disk.Handle) (int64, error) { return file.File().Seek(offset, whence) })
}

// Stat describes the file.
func (f *File) Stat() (FileInfo, error) {
	return onDisk(f, "stat", func(file *disk.Handle) (FileInfo, error) { return file.File().Stat() })
}

// Truncate cuts or extends the file to size bytes.
func (f *File) Truncate(size int64) error {
	_, err := onDisk(f, "truncate", func(file *disk.Handle) (int64, error) { return size, file.Truncate(size) })
	return err
}

// Sync waits until what was written is on the disk.
func (f *File) Sync() error {
	return f.finish("sync", func(file *disk.Handle) error { return file.File().Sync() })
}

// Close releases the file. The standard streams stay open.
func (f *File) Close() error { return f.finish("close", (*disk.Handle).Close) }

func (f *File) finish(op string, do func(*disk.Handle) error) error {
	if f != nil && f.state().Disk() == nil {
		return nil
	}
	_, err := onDisk(f, op, func(file *disk.Handle) (struct{}, error) { return struct{}{}, do(file) })
	return err
}

// String names the file.
func (f *File) String() string {
	if f == nil {
		return "<nil>"
	}
	return "file " + f.Name()
}

var _ io.ReadWriteSeeker = (*File)(nil)
