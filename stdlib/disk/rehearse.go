package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Rehearse sends writes to the folder scratch until EndRehearsal. This lets entries run again without repeating what
// they wrote.
func (g *Gateway) Rehearse(scratch string) { g.overlay.Store(newOverlay(scratch, g.roots[0])) }

// Rewind shows the session the files as they were before the given touches, as far as those say. Writes must be
// redirected. A file that cannot be brought back is left as it is, and so fails the check of what was read.
func (g *Gateway) Rewind(touches []Touch) {
	o := g.overlay.Load()
	first := map[string]Touch{}
	for _, t := range touches {
		// A file that was moved or added to may later be moved again, or be copied before it is overwritten.
		earlier, known := first[t.Path]
		follows := t.Kind == Kept && earlier.Kind == Kept && !under(originalsFolder, earlier.From)
		if follows || !known && (t.Kind == Made || t.Kind == Removed || t.Kind == Kept) {
			first[t.Path] = t
		}
	}
	for _, t := range touches {
		// A write went through any link, whereas a move or a removal took the link itself.
		written := t.Kind == Kept && (t.From == t.Path || under(originalsFolder, t.From))
		real, err := g.locate(filepath.FromSlash(t.Path), access{write: true, keepLink: !written})
		if first[t.Path] != t || err != nil || real.rel == "." {
			continue
		}
		if t.Kind == Made {
			o.unmake(real)
		} else {
			g.bringBack(o, real, t)
		}
	}
}

func (g *Gateway) bringBack(o *overlay, real place, t Touch) {
	to, err := o.shadow(real)
	if err != nil || to.root.MkdirAll(to.parent().rel, 0o777) != nil {
		return
	}
	if t.Kind == Removed { // an empty stand-in lets the removal succeed again
		if t.Hash == "folder" {
			to.root.Mkdir(to.rel, 0o777)
		} else {
			to.root.WriteFile(to.rel, nil, 0o666)
		}
		return
	}
	if from, err := g.locate(filepath.FromSlash(t.From), access{}); err == nil {
		copyTree(from, to, t.Size)
	}
}

// copyTree copies a folder whole, or the first size bytes of a file.
func copyTree(from, to place, size int64) error {
	entries, err := from.list()
	if err != nil {
		return copyFile(from, to, size)
	}
	err = to.root.MkdirAll(to.rel, 0o777)
	for _, entry := range entries {
		err = errors.Join(err, copyTree(from.child(entry.Name()), to.child(entry.Name()), 1<<63-1))
	}
	return err
}

// Expect prepares for an entry that had the given inputs. A file that the session wrote, and that another program
// changed before the entry read it, is read from the real folder again.
func (g *Gateway) Expect(touches []Touch) {
	o := g.overlay.Load()
	for _, t := range touches {
		real, err := g.locate(filepath.FromSlash(t.Path), access{write: true})
		if o == nil || err != nil || t.Kind != Read {
			continue
		}
		c, own := g.ownChange(real)
		if own && c.source == "" {
			if p, err := o.current(real); err == nil && p != real {
				p.root.Remove(p.rel)
			}
			g.ledger.mu.Lock()
			delete(g.ledger.changed, real.path())
			g.ledger.mu.Unlock()
		}
		o.reveal(real)
	}
}

// PassOver stands in for an entry that is not run again. The files that it made come into view.
func (g *Gateway) PassOver(touches []Touch) {
	for _, t := range touches {
		real, err := g.locate(filepath.FromSlash(t.Path), access{write: true, keepLink: true})
		if o := g.overlay.Load(); o != nil && err == nil && t.Kind == Made {
			o.reveal(real)
		}
	}
}

// EndRehearsal lets files that are still open for writing carry on in the real folders. Those named in undone were
// also written by entries that were not run again.
func (g *Gateway) EndRehearsal(undone []string) error {
	o := g.overlay.Swap(nil)
	for _, h := range g.openHandles() {
		if err := h.moveToRealFolder(o, slices.Contains(undone, g.spell(h.name))); err != nil {
			g.config.Warn(fmt.Sprintf("%s was open for writing, and is now closed: %v", h.name, err))
		}
	}
	g.ledger.mu.Lock()
	defer g.ledger.mu.Unlock()
	for path, c := range g.ledger.changed {
		if real, ok := within(g.roots, path); ok {
			if info, err := g.lstat(real); err == nil {
				c.left = stampOf(info)
			}
		}
	}
	return o.close()
}

func (h *Handle) moveToRealFolder(o *overlay, undone bool) error {
	rehearsed := h.File()
	defer rehearsed.Close() // if the real one cannot be used, later writes must fail, not vanish
	file, err := h.real.root.OpenFile(h.real.rel, h.flag&^(os.O_TRUNC|os.O_EXCL|os.O_CREATE), 0)
	if err != nil {
		return errors.Unwrap(err)
	}
	offset, seekErr := rehearsed.Seek(0, io.SeekCurrent)
	ours, ourErr := rehearsed.Stat()
	real, realErr := file.Stat()
	if err = errors.Join(seekErr, ourErr, realErr); err == nil {
		offset, err = h.resumeAt(o, offset, ours, real, undone)
	}
	if err == nil {
		_, err = file.Seek(offset, io.SeekStart)
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}
	h.file.Store(file)
	return nil
}

// resumeAt returns where to go on in the real file, so that nothing in it is overwritten or written twice.
func (h *Handle) resumeAt(o *overlay, offset int64, ours, real fs.FileInfo, undone bool) (int64, error) {
	if ours.Size() == real.Size() {
		return offset, nil
	}
	// What an undone entry flushed from a buffer is in that buffer again, and what it wrote may end in half a line.
	shadow, err := o.current(h.real)
	grown := err == nil && real.Size() > ours.Size()
	if undone && grown && hashStart(shadow, ours.Size()) == hashStart(h.real, ours.Size()) {
		kept, err := keepCopy(h.real, real.Size())
		if err != nil {
			return 0, err
		}
		g := h.gateway
		g.config.Warn(fmt.Sprintf("%s is back as it was before the entries that were left out; "+
			"all that it held is kept in %s",
			h.name, g.spell(kept.path())))
		return offset, truncate(h.real, ours.Size())
	}
	if offset == ours.Size() || h.flag&os.O_APPEND != 0 {
		h.noteFlushed(ours.Size())
		return real.Size(), nil
	}
	return 0, errors.New("it is not as the restored entries left it")
}

// noteFlushed sees whether the real file has, at offset, what waits in the buffer. A session's end leaves it so.
func (h *Handle) noteFlushed(offset int64) {
	file, err := h.real.root.Open(h.real.rel)
	if err != nil {
		return
	}
	defer file.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	there := make([]byte, h.waiting)
	if _, err := file.ReadAt(there, offset); err == nil && bytes.Equal(there, h.space[:h.waiting]) {
		h.flushed = there
	}
}

// truncate opens the file itself, since Windows cannot cut a file that is open for appending.
func truncate(p place, size int64) error {
	file, err := p.root.OpenFile(p.rel, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Truncate(size), file.Close())
}
