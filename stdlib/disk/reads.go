package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Open opens a file for reading.
func (g *Gateway) Open(name string) (*os.File, error) { return g.open(name, access{}) }

// OpenSource opens a file of Go source, for an import.
func (g *Gateway) OpenSource(name string) (*os.File, error) {
	return g.open(name, access{source: true})
}

func (g *Gateway) open(name string, how access) (*os.File, error) {
	real, err := g.locate(name, how)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	var file *os.File
	p, err := g.current(real)
	if err == nil {
		file, err = p.root.Open(p.rel)
	}
	if err != nil {
		g.noteFailure(name, real, err)
		return nil, pathError("open", name, err)
	}
	if err := g.noteContent(name, real, file); err != nil {
		file.Close()
		return nil, pathError("read", name, err)
	}
	return file, nil
}

// ReadDir lists a folder, sorted by name.
func (g *Gateway) ReadDir(name string) ([]fs.DirEntry, error) {
	real, err := g.locate(name, access{folder: true})
	if err != nil {
		return nil, pathError("open", name, err)
	}
	entries, err := g.listForScript(real)
	if err != nil {
		g.noteFailure(name, real, err)
		return nil, pathError("open", name, err)
	}
	if g.config.Touched != nil {
		if t := g.listed(name, real, entries); t.Hash != hashNames(nil) || !g.wasMade(real.path()) {
			g.tell(t)
		}
	}
	for i, entry := range entries {
		entries[i] = folderEntry{entry, g, filepath.Join(name, entry.Name())}
	}
	return entries, nil
}

func (g *Gateway) listForScript(real place) ([]fs.DirEntry, error) {
	entries, err := g.list(real)
	unlisted := func(entry fs.DirEntry) bool { return real.child(entry.Name()).path() == g.config.Unlisted }
	return slices.DeleteFunc(entries, unlisted), err
}

// Names lists a folder for a hint. No result may depend on it, since it is not recorded.
func (g *Gateway) Names(folder string) (names []string) {
	entries, _ := g.peek(folder, access{folder: true})
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// ListSource lists a folder for an import, and gives its real path. Its files are recorded as they are opened.
func (g *Gateway) ListSource(folder string) (path string, entries []fs.DirEntry, err error) {
	real, err := g.locate(folder, access{folder: true, source: true})
	if err != nil {
		return "", nil, pathError("open", folder, err)
	}
	entries, err = g.list(real)
	return real.path(), entries, pathError("open", folder, err)
}

func (g *Gateway) peek(folder string, how access) ([]fs.DirEntry, error) {
	real, err := g.locate(folder, how)
	if err != nil {
		return nil, err
	}
	return g.list(real)
}

// Stat describes a file, following links.
func (g *Gateway) Stat(name string) (fs.FileInfo, error) {
	return g.describe("stat", name, access{}, g.stat)
}

// Lstat describes a file, or a link itself.
func (g *Gateway) Lstat(name string) (fs.FileInfo, error) {
	return g.describe("lstat", name, access{keepLink: true}, g.lstat)
}

func (g *Gateway) describe(op, name string, how access, stat func(place) (fs.FileInfo, error)) (fs.FileInfo, error) {
	real, err := g.locate(name, how)
	if err != nil {
		return nil, pathError(op, name, err)
	}
	info, err := stat(real)
	if err != nil {
		g.noteFailure(name, real, err)
		return nil, pathError(op, name, err)
	}
	if _, own := g.ownChange(real); own || g.config.Touched == nil || info.Mode()&fs.ModeSymlink != 0 {
		return info, nil
	}
	found := fileInfo{info, g, g.spell(name)}
	found.tell(Found)
	return found, nil
}

// RealPath returns the absolute path of an existing file, with no links in it.
func (g *Gateway) RealPath(name string) (string, error) {
	if _, err := g.Stat(name); err != nil {
		return "", err
	}
	p, err := g.locate(name, access{})
	if err != nil {
		return "", pathError("stat", name, err)
	}
	return p.path(), nil
}

// A fileInfo records a size or a date only if it is asked for, since a copy of the same data has another date.
type fileInfo struct {
	fs.FileInfo
	gateway *Gateway
	path    string
}

func (f fileInfo) tell(kind Kind) { f.gateway.tell(described(kind, f.path, f.FileInfo)) }

func (f fileInfo) Size() int64 {
	f.tell(Sized)
	return f.FileInfo.Size()
}

func (f fileInfo) ModTime() time.Time {
	f.tell(Dated)
	return f.FileInfo.ModTime()
}

func (f fileInfo) String() string { return fs.FormatFileInfo(f) }

// A folderEntry describes its file through the gateway.
type folderEntry struct {
	fs.DirEntry
	gateway *Gateway
	name    string
}

func (e folderEntry) Info() (fs.FileInfo, error) { return e.gateway.Lstat(e.name) }

func (e folderEntry) String() string { return fs.FormatDirEntry(e) }
