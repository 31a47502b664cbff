package host

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Read is a file that the session opened for reading.
type Read struct {
	Path string // relative to the current folder if inside it, with forward slashes
	Hash string // SHA-256 of its content at the time, in hexadecimal
}

// Dir is the real, absolute path of the current folder.
func (h *Host) Dir() string { return h.files.roots[0].Name() }

// TakeReads returns the files read since the last call, sorted, if
// Config.HashReads is set. Redirected writes that were read back are left out.
func (h *Host) TakeReads() []Read {
	g := h.files
	g.mu.Lock()
	defer g.mu.Unlock()
	reads := g.reads
	g.reads = nil
	slices.SortStableFunc(reads, func(a, b Read) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(reads)
}

// Open opens a file for reading.
func (h *Host) Open(name string) (*os.File, error) {
	p, err := h.files.find(name, access{})
	if err != nil {
		return nil, pathError("open", name, err)
	}
	file, err := p.root.Open(p.rel)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	if h.config.HashReads && slices.Contains(h.files.roots, p.root) {
		if err := h.files.noteRead(p, file); err != nil {
			file.Close()
			return nil, pathError("read", name, err)
		}
	}
	return file, nil
}

func (g *gateway) noteRead(p place, file *os.File) error {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(file, 0, info.Size())); err != nil {
		return err
	}
	path := p.rel
	if p.root != g.roots[0] {
		path = p.path()
	}
	g.note(Read{filepath.ToSlash(path), hex.EncodeToString(hash.Sum(nil))})
	return nil
}

func (g *gateway) note(read Read) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.reads) == 0 || g.reads[len(g.reads)-1] != read {
		g.reads = append(g.reads, read)
	}
}

// ReadDir lists a folder, sorted by name.
func (h *Host) ReadDir(name string) ([]os.DirEntry, error) {
	p, err := h.files.locate(name, access{folder: true})
	if err != nil {
		return nil, pathError("open", name, err)
	}
	entries, err := h.files.list(p)
	return entries, pathError("open", name, err)
}

// Stat describes a file, following links.
func (h *Host) Stat(name string) (fs.FileInfo, error) {
	p, err := h.files.find(name, access{})
	if err != nil {
		return nil, pathError("stat", name, err)
	}
	info, err := p.root.Stat(p.rel)
	return info, pathError("stat", name, err)
}

// Lstat describes a file, or a link itself.
func (h *Host) Lstat(name string) (fs.FileInfo, error) {
	p, err := h.files.find(name, access{keepLink: true})
	if err != nil {
		return nil, pathError("lstat", name, err)
	}
	info, err := p.root.Lstat(p.rel)
	return info, pathError("lstat", name, err)
}

// RealPath returns the absolute path of an existing file, with no links in it.
func (h *Host) RealPath(name string) (string, error) {
	if _, err := h.Stat(name); err != nil {
		return "", err
	}
	p, err := h.files.locate(name, access{})
	if err != nil {
		return "", pathError("stat", name, err)
	}
	return p.path(), nil
}

// find returns the place from which name is read now.
func (g *gateway) find(name string, how access) (place, error) {
	p, err := g.locate(name, how)
	if o := g.overlay.Load(); o != nil && err == nil {
		return o.current(p)
	}
	return p, err
}

func (g *gateway) list(p place) ([]fs.DirEntry, error) {
	if o := g.overlay.Load(); o != nil {
		return o.list(p)
	}
	return p.list()
}

func (p place) list() ([]fs.DirEntry, error) {
	return fs.ReadDir(p.root.FS(), filepath.ToSlash(p.rel))
}
