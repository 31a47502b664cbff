// Package filepath replaces the functions of path/filepath that touch the disk
// with ones that go through a session's gateway.
package filepath

import (
	"io/fs"
	"path/filepath"

	"cogpad/stdlib/host"
)

// Abs returns path as an absolute path, counted from the current folder.
func Abs(h *host.Host, path string) (string, error) {
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	return filepath.Join(h.Dir(), path), nil
}

// EvalSymlinks returns path with its symbolic links followed. A relative path stays relative.
func EvalSymlinks(h *host.Host, path string) (string, error) {
	real, err := h.RealPath(path)
	if err != nil || filepath.IsAbs(path) {
		return real, err
	}
	return filepath.Rel(h.Dir(), real)
}

// Glob returns the names that match pattern, such as "data/*.csv", in order.
// A folder that the sandbox refuses is an error, so that it cannot pass for an empty one.
func Glob(h *host.Host, pattern string) ([]string, error) { return h.Glob(pattern) }

// WalkDir calls fn for root and everything under it, in order of name. It does not follow symbolic links.
func WalkDir(h *host.Host, root string, fn fs.WalkDirFunc) error {
	info, err := h.Lstat(root)
	if err != nil {
		err = fn(root, nil, err)
	} else {
		err = walk(h, root, fs.FileInfoToDirEntry(info), fn)
	}
	if err == fs.SkipDir || err == fs.SkipAll {
		return nil
	}
	return err
}

// walk returns SkipDir only if the rest of path's own folder is to be skipped.
func walk(h *host.Host, path string, entry fs.DirEntry, fn fs.WalkDirFunc) error {
	err := fn(path, entry, nil)
	if !entry.IsDir() {
		return err
	}
	var children []fs.DirEntry
	if err == nil {
		if children, err = h.ReadDir(path); err != nil {
			err = fn(path, entry, err)
		}
	}
	for i := 0; err == nil && i < len(children); i++ {
		err = walk(h, filepath.Join(path, children[i].Name()), children[i], fn)
	}
	if err == fs.SkipDir {
		return nil
	}
	return err
}

// Walk is WalkDir with a FileInfo for each file.
func Walk(h *host.Host, root string, fn filepath.WalkFunc) error {
	return WalkDir(h, root, func(path string, entry fs.DirEntry, err error) error {
		if entry == nil {
			return fn(path, nil, err)
		}
		info, statErr := h.Lstat(path)
		if err == nil {
			err = statErr
		}
		return fn(path, info, err)
	})
}
