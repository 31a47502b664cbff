// Package os is the part of Go's os package that a script may use. Files are
// reached in the current folder and in those added with --allow or :allow.
// There are no processes, and no environment.
package os

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"cogpad/stdlib/host"
)

type (
	// A FileInfo describes a file: Name, Size, Mode, ModTime and IsDir.
	FileInfo = fs.FileInfo
	// A DirEntry is one item of a folder: Name, IsDir, Type and Info.
	DirEntry = fs.DirEntry
	// A FileMode holds a file's kind and permissions, such as 0o644.
	FileMode = fs.FileMode
	// A PathError is an error, with the operation and the file that caused it.
	PathError = fs.PathError
)

// Flags of OpenFile. Give one of the first three, joined with others by |.
const (
	O_RDONLY int = os.O_RDONLY // only read
	O_WRONLY int = os.O_WRONLY // only write
	O_RDWR   int = os.O_RDWR   // read and write
	O_APPEND int = os.O_APPEND // write at the end
	O_CREATE int = os.O_CREATE // make the file if it is missing
	O_EXCL   int = os.O_EXCL   // with O_CREATE, fail if the file exists
	O_SYNC   int = os.O_SYNC   // wait for the disk at each write
	O_TRUNC  int = os.O_TRUNC  // empty the file first
)

// Parts of a FileMode.
const (
	ModeDir     = fs.ModeDir     // a folder
	ModeSymlink = fs.ModeSymlink // a symbolic link
	ModeType    = fs.ModeType    // all the bits that give a file's kind
	ModePerm    = fs.ModePerm    // all permissions, 0o777
)

// PathSeparator stands between the folders of a path on this system.
const PathSeparator = os.PathSeparator

// Errors to compare with errors.Is.
var (
	ErrInvalid    = fs.ErrInvalid    // an argument makes no sense
	ErrPermission = fs.ErrPermission // the system or the sandbox refused
	ErrExist      = fs.ErrExist      // the file already exists
	ErrNotExist   = fs.ErrNotExist   // the file does not exist
	ErrClosed     = fs.ErrClosed     // the file has been closed
)

// Each session has its own values of these.
var (
	Stdin  *File    // standard input, which is empty at the prompt
	Stdout *File    // standard output, for results
	Stderr *File    // standard error, for messages
	Args   []string // the script's name, then its name=value arguments
)

// IsExist reports whether err says that a file already exists.
func IsExist(err error) bool { return errors.Is(err, ErrExist) }

// IsNotExist reports whether err says that a file does not exist.
func IsNotExist(err error) bool { return errors.Is(err, ErrNotExist) }

// IsPermission reports whether err says that the system or the sandbox refused.
func IsPermission(err error) bool { return errors.Is(err, ErrPermission) }

// Exit ends a script with the given status, without running deferred calls.
// At the prompt it ends only the entry.
func Exit(code int) { panic(host.Exit{Code: code}) }

// Getenv fails the entry: scripts cannot see the environment. Use Param instead.
func Getenv(key string) string { panic(noEnvironment(key)) }

// LookupEnv fails the entry: scripts cannot see the environment. Use Param instead.
func LookupEnv(key string) (string, bool) { panic(noEnvironment(key)) }

func noEnvironment(key string) host.Failure {
	return host.Failure{Err: errors.New("scripts cannot read environment variables such as " + key +
		`; use Param("name", fallback), and run the script with name=value`)}
}

// Getwd returns the absolute path of the current folder.
func Getwd(h *host.Host) (string, error) { return h.Dir(), nil }

// ReadFile returns all of a file's content.
func ReadFile(h *host.Host, name string) ([]byte, error) {
	file, err := Open(h, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(file, content)
	if err != nil && err != io.ErrUnexpectedEOF {
		return nil, err
	}
	rest, err := io.ReadAll(file)
	return append(content[:n], rest...), err
}

// WriteFile makes data the content of a file. A new file gets the permissions perm, such as 0o644.
func WriteFile(h *host.Host, name string, data []byte, perm FileMode) error {
	return h.WriteFile(name, data, perm)
}

// ReadDir lists a folder, sorted by name.
func ReadDir(h *host.Host, name string) ([]DirEntry, error) { return h.ReadDir(name) }

// Stat describes a file, following symbolic links.
func Stat(h *host.Host, name string) (FileInfo, error) { return h.Stat(name) }

// Lstat describes a file, or a symbolic link itself.
func Lstat(h *host.Host, name string) (FileInfo, error) { return h.Lstat(name) }

// Mkdir makes a folder with the permissions perm, such as 0o755.
func Mkdir(h *host.Host, name string, perm FileMode) error { return h.Mkdir(name, perm) }

// MkdirAll makes a folder and any parents that it lacks. An existing one is no error.
func MkdirAll(h *host.Host, path string, perm FileMode) error { return h.MkdirAll(path, perm) }

// Remove deletes a file or an empty folder.
func Remove(h *host.Host, name string) error { return h.Remove(name) }

// RemoveAll deletes a file, or a folder with all it holds. A missing one is no error.
func RemoveAll(h *host.Host, path string) error { return h.RemoveAll(path) }

// Rename moves a file or folder, replacing any file at newpath.
func Rename(h *host.Host, oldpath, newpath string) error { return h.Rename(oldpath, newpath) }
