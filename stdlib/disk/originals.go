package disk

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// originalsFolder holds, beside each file that was read and then overwritten, what it was. Scripts' listings leave
// it out, so that a copy is never taken for a further participant's file.
const originalsFolder = ".cogpad-originals"

// Protect refuses from now on to change a file that the session did not make, and gives why as the reason.
// An empty reason lifts that.
func (g *Gateway) Protect(why string) {
	g.ledger.mu.Lock()
	defer g.ledger.mu.Unlock()
	g.ledger.protect = why
}

// protection is the refusal, if any, to change the existing file at real. A script may ignore errors, so it also warns.
func (g *Gateway) protection(name string, real place) error {
	if !g.protects(real) {
		return nil
	}
	g.config.Warn(fmt.Sprintf("%s has been left as it was", name))
	return refusal(g.ledger.protect)
}

func (g *Gateway) protects(real place) bool {
	g.ledger.mu.Lock()
	protect := g.ledger.protect
	g.ledger.mu.Unlock()
	return protect != "" && g.overlay.Load() == nil && !g.wasMade(real.path())
}

// beforeOverwriting keeps a copy of the file at real if the session has read it as data.
func (g *Gateway) beforeOverwriting(name string, real place, was fs.FileInfo) error {
	if was == nil || !was.Mode().IsRegular() {
		return nil
	}
	if err := g.protection(name, real); err != nil {
		return err
	}
	c, own := g.ownChange(real)
	g.ledger.mu.Lock()
	read := g.ledger.read[real.path()]
	g.ledger.mu.Unlock()
	if !read || was.Size() == 0 || g.overlay.Load() != nil {
		return nil
	}
	kept, err := keepCopy(real, was.Size())
	if err != nil {
		return fmt.Errorf("it was read earlier, and no copy of it can be kept: %w", err)
	}
	origin := Touch{Kind: Kept, Path: g.spell(name), From: g.spell(kept.path()), Size: was.Size()}
	if own {
		origin.Path, origin.Size = c.source, c.size
	}
	g.tell(origin)
	g.config.Warn(fmt.Sprintf("%s was read and is now overwritten; what it held is kept in %s", name, origin.From))
	return nil
}

// keepCopy names a copy by its content, so that no copy replaces another and none is made twice.
func keepCopy(real place, size int64) (place, error) {
	file, err := real.root.Open(real.rel)
	if err != nil {
		return place{}, err
	}
	defer file.Close()
	t, err := content(context.Background(), "", file, size)
	if err != nil {
		return place{}, err
	}
	folder, base := real.parent().child(originalsFolder), filepath.Base(real.rel)
	if err := folder.root.MkdirAll(folder.rel, 0o700); err != nil {
		return place{}, err
	}
	extension := filepath.Ext(base)
	kept := folder.child(fmt.Sprintf("%.200s-%.8s%s", strings.TrimSuffix(base, extension), t.Hash, extension))
	draft := folder.child("." + rand.Text())
	defer draft.root.Remove(draft.rel)
	if err := errors.Join(copyFile(real, draft, size), syncFile(draft)); err != nil {
		return place{}, err
	}
	return kept, draft.root.Rename(draft.rel, kept.rel)
}
