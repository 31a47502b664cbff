package host

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

type gateway struct{ dir string }

func newGateway(config Config) (*gateway, error) {
	dir, err := filepath.Abs(cmp.Or(config.Dir, "."))
	return &gateway{dir}, err
}

func (g *gateway) close() error { return nil }

func (g *gateway) resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(g.dir, name)
}

// Open opens a file for reading.
func (h *Host) Open(name string) (*os.File, error) { return os.Open(h.files.resolve(name)) }

// ReadDir lists a folder, sorted by name.
func (h *Host) ReadDir(name string) ([]os.DirEntry, error) { return os.ReadDir(h.files.resolve(name)) }

// Replace gives the named file what write produces, whole or not at all.
func (h *Host) Replace(name string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomic.WriteFile(h.files.resolve(name), &content)
}
