package host

import (
	"errors"
	"fmt"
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
	open    []openFile
}

type openFile struct {
	handle *Handle
	real   place
	flag   int
}

func newOverlay(dir string, home *os.Root) *overlay {
	return &overlay{dir: dir, home: home, removed: map[string]bool{}}
}

// Rehearse sends writes to the folder scratch until finish is called. Files
// still open for writing then carry on in the real folders, where they had
// got to. This lets entries run again without repeating what they wrote.
func (h *Host) Rehearse(scratch string) (finish func() error) {
	o := newOverlay(scratch, h.files.roots[0])
	previous := h.files.overlay.Swap(o)
	return func() error {
		h.files.overlay.Store(previous)
		o.mu.Lock()
		open := o.open
		o.mu.Unlock()
		var err error
		for _, file := range open {
			err = errors.Join(err, file.moveToRealFolder())
		}
		return errors.Join(err, o.close())
	}
}

func (f openFile) moveToRealFolder() error {
	rehearsed := f.handle.File()
	offset, err := rehearsed.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil // the script has closed it
	}
	defer rehearsed.Close() // if the real one cannot be opened, later writes must fail, not vanish
	file, err := f.real.root.OpenFile(f.real.rel, f.flag&^(os.O_TRUNC|os.O_EXCL|os.O_CREATE), 0)
	if err != nil {
		return fmt.Errorf("a file that was open for writing is now closed: %w", pathError("open", f.real.rel, err))
	}
	f.handle.file.Store(file)
	_, err = file.Seek(offset, io.SeekStart)
	return err
}

func (o *overlay) remember(file openFile) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.open) == cap(o.open) {
		o.open = slices.DeleteFunc(o.open, func(f openFile) bool {
			_, err := f.handle.File().Stat()
			return err != nil
		})
	}
	o.open = append(o.open, file)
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
			child := place{real.root, filepath.Join(real.rel, entry.Name())}
			if _, err := o.current(child); err == nil && o.relative(child) != elsewhere {
				byName[entry.Name()] = entry
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

// prepare returns where to write real, whose folder must exist as the session sees it.
func (o *overlay) prepare(real place) (place, error) {
	if _, err := o.current(place{real.root, filepath.Dir(real.rel)}); err != nil {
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
		return to, copyFile(from, to)
	}
	entries, err := o.list(real)
	err = errors.Join(err, to.root.MkdirAll(to.rel, 0o777))
	for _, entry := range entries {
		_, childErr := o.copyIn(place{real.root, filepath.Join(real.rel, entry.Name())})
		err = errors.Join(err, childErr)
	}
	return to, err
}

func copyFile(from, to place) error {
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
	_, err = io.Copy(copied, source)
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
