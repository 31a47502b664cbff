package host

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
)

// A Handle is an open file. It outlasts a redirection of writes: see Rehearse.
type Handle struct {
	file atomic.Pointer[os.File]
}

// File is the system's file to use now.
func (h *Handle) File() *os.File { return h.file.Load() }

// OpenFile is os.OpenFile inside the session's folders.
func (h *Host) OpenFile(name string, flag int, perm fs.FileMode) (*Handle, error) {
	handle := &Handle{}
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_APPEND|os.O_CREATE|os.O_TRUNC) == 0 {
		file, err := h.Open(name)
		if err != nil {
			return nil, err
		}
		handle.file.Store(file)
		return handle, nil
	}
	real, err := h.files.locate(name, access{write: true})
	if err != nil {
		return nil, pathError("open", name, err)
	}
	p, o := real, h.files.overlay.Load()
	if o != nil {
		if p, err = o.prepareOpen(real, flag); err != nil {
			return nil, pathError("open", name, err)
		}
	}
	file, err := p.root.OpenFile(p.rel, flag, perm.Perm())
	if err != nil {
		return nil, pathError("open", name, err)
	}
	handle.file.Store(file)
	if o != nil {
		o.remember(openFile{handle, real, flag})
	}
	return handle, nil
}

// Replace gives the named file what write produces, whole or not at all.
func (h *Host) Replace(name string, write func(io.Writer) error) error {
	p, err := h.files.target(name, access{write: true})
	if err != nil {
		return writeError(name, err)
	}
	old, err := p.root.Stat(p.rel)
	switch {
	case err == nil && old.IsDir():
		return writeError(name, syscall.EISDIR)
	case err == nil && old.Mode().Perm()&0o222 == 0:
		return writeError(name, refusal("the file is read-only"))
	}
	draft := filepath.Join(filepath.Dir(p.rel), ".cogpad-"+rand.Text())
	file, err := p.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return writeError(name, err)
	}
	defer p.root.Remove(draft)
	defer file.Close()
	if old != nil {
		file.Chmod(old.Mode().Perm()) // some file systems keep no modes, and that must not cost the content
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	for _, step := range []func() error{buffered.Flush, file.Sync, file.Close} {
		if err := step(); err != nil {
			return writeError(name, err)
		}
	}
	return writeError(name, p.root.Rename(draft, p.rel))
}

func writeError(name string, err error) error {
	err = pathError("write", name, err)
	if folder := filepath.Dir(name); errors.Is(err, fs.ErrNotExist) && folder != "." {
		return fmt.Errorf("%w; make its folder first, with os.MkdirAll(%q, 0o755)", err, folder)
	}
	return err
}

// target returns the place to which name is written now.
func (g *gateway) target(name string, how access) (place, error) {
	p, err := g.locate(name, how)
	if o := g.overlay.Load(); o != nil && err == nil {
		return o.prepare(p)
	}
	return p, err
}

// Mkdir makes a folder.
func (h *Host) Mkdir(name string, perm fs.FileMode) error {
	p, err := h.files.target(name, access{write: true, keepLink: true})
	if err == nil {
		err = p.root.Mkdir(p.rel, perm.Perm())
	}
	return pathError("mkdir", name, err)
}

// MkdirAll makes a folder and any parents that it lacks.
func (h *Host) MkdirAll(name string, perm fs.FileMode) error {
	p, err := h.files.locate(name, access{write: true, folder: true})
	if o := h.files.overlay.Load(); o != nil && err == nil {
		p, err = o.shadow(p)
	}
	if err == nil {
		err = p.root.MkdirAll(p.rel, perm.Perm())
	}
	return pathError("mkdir", name, err)
}

// Remove deletes a file or an empty folder.
func (h *Host) Remove(name string) error {
	return pathError("remove", name, h.files.remove(name, false))
}

// RemoveAll deletes a file, or a folder with all it holds. A missing one is no error.
func (h *Host) RemoveAll(name string) error {
	if err := h.files.remove(name, true); !errors.Is(err, fs.ErrNotExist) {
		return pathError("remove", name, err)
	}
	return nil
}

func (g *gateway) remove(name string, all bool) error {
	p, err := g.locateWhole(name)
	if err != nil {
		return err
	}
	if o := g.overlay.Load(); o != nil {
		return o.remove(p, all)
	}
	if all {
		return p.root.RemoveAll(p.rel)
	}
	return p.root.Remove(p.rel)
}

// locateWhole finds something that is about to be moved or removed with all it holds.
func (g *gateway) locateWhole(name string) (place, error) {
	p, err := g.locate(name, access{write: true, keepLink: true})
	if err != nil {
		return p, err
	}
	if p.rel == "." {
		return p, refusal("scripts may not move or remove the current folder or an allowed one")
	}
	return p, refuseRepositories(p)
}

// Rename moves a file or folder.
func (h *Host) Rename(oldName, newName string) error {
	if err := h.files.rename(oldName, newName); err != nil {
		return &os.LinkError{Op: "rename", Old: oldName, New: newName, Err: errors.Unwrap(pathError("", "", err))}
	}
	return nil
}

func (g *gateway) rename(oldName, newName string) error {
	from, err := g.locateWhole(oldName)
	if err != nil {
		return err
	}
	to, err := g.locateWhole(newName)
	if err != nil {
		return err
	}
	if o := g.overlay.Load(); o != nil {
		return o.rename(from, to)
	}
	if from.root == to.root {
		return from.root.Rename(from.rel, to.rel)
	}
	return os.Rename(from.path(), to.path()) // os.Root cannot rename between roots
}
