package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Mkdir makes a folder.
func (g *Gateway) Mkdir(name string, perm fs.FileMode) error {
	real, err := g.locate(name, access{write: true, keepLink: true})
	if err == nil {
		err = g.mkdir(name, real, perm)
	}
	return pathError("mkdir", name, err)
}

func (g *Gateway) mkdir(name string, real place, perm fs.FileMode) error {
	if _, err := g.lstat(real); err == nil {
		return syscall.EEXIST
	}
	p, err := g.target(real)
	if err != nil {
		return err
	}
	if err := p.root.Mkdir(p.rel, perm.Perm()); err != nil {
		return err
	}
	if o := g.overlay.Load(); o != nil {
		o.reveal(real)
	}
	g.noteReplaced(name, real, nil)
	return nil
}

// MkdirAll makes a folder and any parents that it lacks.
func (g *Gateway) MkdirAll(name string, perm fs.FileMode) error {
	real, err := g.locate(name, access{write: true, folder: true})
	if err == nil {
		err = g.mkdirAll(filepath.Clean(name), real, perm)
	}
	return pathError("mkdir", name, err)
}

func (g *Gateway) mkdirAll(name string, real place, perm fs.FileMode) error {
	info, err := g.stat(real)
	switch {
	case err == nil && info.IsDir():
		return nil
	case err == nil:
		return syscall.ENOTDIR
	case !isAbsent(err) || real.rel == ".":
		return err
	}
	if err := g.mkdirAll(filepath.Dir(name), real.parent(), perm); err != nil {
		return err
	}
	if err := g.mkdir(name, real, perm); !errors.Is(err, fs.ErrExist) { // another goroutine may have been first
		return err
	}
	return nil
}

// Remove deletes a file or an empty folder.
func (g *Gateway) Remove(name string) error { return pathError("remove", name, g.remove(name, false)) }

// RemoveAll deletes a file, or a folder with all it holds. A missing one is no error.
func (g *Gateway) RemoveAll(name string) error {
	if err := g.remove(name, true); !isAbsent(err) {
		return pathError("remove", name, err)
	}
	return nil
}

func (g *Gateway) remove(name string, all bool) error {
	real, was, err := g.locateWhole(name)
	if err != nil {
		return err
	}
	if was == nil {
		return syscall.ENOENT
	}
	if err := g.protection(name, real); err != nil {
		return err
	}
	_, own := g.ownChange(real)
	if o := g.overlay.Load(); o != nil {
		err = o.remove(real, all)
	} else if all {
		err = real.root.RemoveAll(real.rel)
	} else {
		err = real.root.Remove(real.rel)
	}
	if err != nil {
		return err
	}
	if g.noteReplaced(name, real, was); !own {
		g.tell(described(Removed, g.spell(name), was))
	}
	return nil
}

// locateWhole finds something that is about to be moved or removed with all it holds. If it is missing, was is nil.
func (g *Gateway) locateWhole(name string) (real place, was fs.FileInfo, err error) {
	if real, err = g.locate(name, access{write: true, keepLink: true}); err != nil {
		return real, nil, err
	}
	if real.rel == "." {
		return real, nil, refusal("scripts may not move or remove the current folder or an allowed one")
	}
	was, _ = g.lstat(real)
	return real, was, refuseRepositories(real)
}

// Rename moves a file or folder.
func (g *Gateway) Rename(oldName, newName string) error {
	if err := g.rename(oldName, newName); err != nil {
		return &os.LinkError{Op: "rename", Old: oldName, New: newName, Err: errors.Unwrap(pathError("", "", err))}
	}
	return nil
}

func (g *Gateway) rename(oldName, newName string) error {
	from, moved, err := g.locateWhole(oldName)
	if err != nil {
		return err
	}
	to, replaced, err := g.locateWhole(newName)
	switch {
	case err != nil:
		return err
	case moved == nil:
		g.noteFailure(oldName, from, fs.ErrNotExist)
		return syscall.ENOENT
	case from == to:
		return nil
	}
	if err := g.protection(oldName, from); err != nil {
		return err
	}
	if err := g.beforeOverwriting(newName, to, replaced); err != nil {
		return err
	}
	before, own := g.ownChange(from)
	if o := g.overlay.Load(); o != nil {
		err = o.rename(from, to)
	} else if from.root == to.root {
		err = from.root.Rename(from.rel, to.rel)
	} else {
		err = os.Rename(from.path(), to.path()) // os.Root cannot rename between roots
	}
	if err != nil {
		return err
	}
	if !own {
		before.source, before.size = g.spell(oldName), moved.Size()
	}
	g.noteMoved(oldName, newName, from, to, moved, replaced, before)
	return nil
}

// noteMoved lets what is known of a file follow it to its new name.
func (g *Gateway) noteMoved(oldName, newName string, from, to place, moved, replaced fs.FileInfo, before change) {
	g.ledger.mu.Lock()
	read := g.ledger.read[from.path()]
	g.ledger.mu.Unlock()
	g.noteReplaced(oldName, from, moved)
	g.noteReplaced(newName, to, replaced)
	g.noteChange(to, replaced, func(c *change, _ bool) {
		c.source, c.size, g.ledger.read[to.path()] = before.source, before.size, read
	})
	if before.source != "" {
		g.tell(Touch{Kind: Kept, Path: before.source, From: g.spell(newName), Size: before.size})
	}
}
