package disk

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// elsewhere is the overlay's subfolder for writes to allowed folders, by their full paths.
const elsewhere = "_allowed"

// An overlay takes a session's writes into a folder of its own. The session
// reads them back as if they had happened, and the real folders stay untouched.
type overlay struct {
	dir  string
	home *os.Root // the session's current folder

	mu      sync.Mutex
	root    *os.Root        // nil until the first write
	removed map[string]bool // real paths that the session no longer sees
	unmade  map[string]bool // those of them that only wait for the session to make them again
}

func newOverlay(dir string, home *os.Root) *overlay {
	return &overlay{dir: dir, home: home, removed: map[string]bool{}, unmade: map[string]bool{}}
}

func (o *overlay) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.root == nil {
		return nil
	}
	return o.root.Close()
}

func (o *overlay) relative(real place) string {
	if real.root == o.home {
		return real.rel
	}
	return filepath.Join(elsewhere, strings.ReplaceAll(real.path(), ":", ""))
}

// shadow returns the overlay's counterpart of a real place.
func (o *overlay) shadow(real place) (place, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.root == nil {
		if err := os.MkdirAll(o.dir, 0o777); err != nil {
			return place{}, err
		}
		root, err := os.OpenRoot(o.dir)
		if err != nil {
			return place{}, err
		}
		o.root = root
	}
	return place{o.root, o.relative(real)}, nil
}

// layers returns the places that hold real's content, the newest first.
func (o *overlay) layers(real place) []place {
	o.mu.Lock()
	defer o.mu.Unlock()
	var layers []place
	if o.root != nil {
		if _, err := o.root.Lstat(o.relative(real)); err == nil {
			layers = append(layers, place{o.root, o.relative(real)})
		}
	}
	for rel := real.rel; rel != "."; rel = filepath.Dir(rel) {
		if o.removed[place{real.root, rel}.path()] {
			return layers
		}
	}
	if _, err := real.root.Lstat(real.rel); !errors.Is(err, fs.ErrNotExist) {
		layers = append(layers, real)
	}
	return layers
}

func (o *overlay) current(real place) (place, error) {
	layers := o.layers(real)
	if len(layers) == 0 {
		return place{}, syscall.ENOENT
	}
	return layers[0], nil
}

func (o *overlay) list(real place) ([]fs.DirEntry, error) {
	layers := o.layers(real)
	if len(layers) == 0 {
		return nil, syscall.ENOENT
	}
	byName := map[string]fs.DirEntry{}
	for _, layer := range slices.Backward(layers) {
		entries, err := layer.list()
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			child := real.child(entry.Name())
			if _, err := o.current(child); err == nil && o.relative(child) != elsewhere {
				byName[entry.Name()] = entry
			}
		}
	}
	inOrder := func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }
	return slices.SortedFunc(maps.Values(byName), inOrder), nil
}

// prepare returns where to write real, whose folder must exist as the session sees it.
func (o *overlay) prepare(real place) (place, error) {
	if _, err := o.current(real.parent()); err != nil {
		return place{}, err
	}
	p, err := o.shadow(real)
	if err != nil {
		return place{}, err
	}
	return p, p.root.MkdirAll(filepath.Dir(p.rel), 0o777)
}

// prepareOpen is prepare for a file whose present content may be wanted.
func (o *overlay) prepareOpen(real place, flag int) (place, error) {
	replaced := flag&os.O_CREATE != 0 && flag&(os.O_TRUNC|os.O_EXCL) != 0
	if _, err := o.current(real); err != nil || replaced {
		return o.prepare(real)
	}
	return o.copyIn(real)
}

// copyIn brings a file or a whole tree into the overlay.
func (o *overlay) copyIn(real place) (place, error) {
	from, err := o.current(real)
	if err != nil {
		return place{}, err
	}
	to, err := o.prepare(real)
	if err != nil {
		return place{}, err
	}
	info, err := from.root.Lstat(from.rel)
	if err != nil {
		return place{}, err
	}
	if !info.IsDir() {
		return to, copyFile(from, to, info.Size())
	}
	entries, err := o.list(real)
	err = errors.Join(err, to.root.MkdirAll(to.rel, 0o777))
	for _, entry := range entries {
		_, childErr := o.copyIn(real.child(entry.Name()))
		err = errors.Join(err, childErr)
	}
	return to, err
}

// copyFile copies the first size bytes.
func copyFile(from, to place, size int64) error {
	if from == to {
		return nil
	}
	source, err := from.root.Open(from.rel)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := to.root.Create(to.rel)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, io.LimitReader(source, size))
	return errors.Join(err, copied.Close())
}

func (o *overlay) remove(real place, all bool) error {
	p, err := o.current(real)
	if err != nil {
		return err
	}
	if entries, _ := o.list(real); len(entries) > 0 && !all {
		return syscall.ENOTEMPTY
	}
	o.hide(real)
	if p == real {
		return nil
	}
	return p.root.RemoveAll(p.rel)
}

func (o *overlay) hide(real place) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.removed[real.path()] = true
	delete(o.unmade, real.path())
}

// unmake hides real until the session makes it again. A folder then shows what others have put in it.
func (o *overlay) unmake(real place) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.removed[real.path()], o.unmade[real.path()] = true, true
}

// reveal undoes unmake.
func (o *overlay) reveal(real place) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.unmade[real.path()] {
		delete(o.removed, real.path())
	}
}

func (o *overlay) rename(realFrom, realTo place) error {
	from, err := o.copyIn(realFrom)
	if err != nil {
		return err
	}
	to, err := o.prepare(realTo)
	if err != nil {
		return err
	}
	if err := from.root.Rename(from.rel, to.rel); err != nil {
		return err
	}
	o.hide(realFrom)
	return nil
}
