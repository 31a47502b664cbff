package disk

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// largestHashed bounds the time that opening a file takes. A larger one is known by its size and date.
	largestHashed = 2 << 30
	// hashedAtOnce is how much is summed up between looks at the context.
	hashedAtOnce = 16 << 20
)

// Holds reports whether the files are still as an input says.
func (g *Gateway) Holds(t Touch) bool {
	name := filepath.FromSlash(t.Path)
	if t.Kind == Matched {
		matches, err := g.glob(name)
		return err == nil && g.matched(name, matches).Hash == t.Hash
	}
	real, err := g.locate(name, access{source: true})
	if err != nil {
		return false
	}
	info, err := g.stat(real)
	var now Touch
	switch {
	case err != nil:
		return t.Kind == Missing && isAbsent(err)
	case t.Kind == Listed:
		entries, _ := g.listForScript(real)
		now = g.listed(name, real, entries)
	case t.Kind == Read && info.Mode().IsRegular():
		file, err := real.root.Open(real.rel)
		if err != nil {
			return false
		}
		defer file.Close()
		now, _ = content(g.config.Context(), t.Path, file, info.Size())
	case t.Kind != Read && t.Kind != Missing:
		now = described(t.Kind, t.Path, info)
	}
	return now.Kind == t.Kind && now.Hash == t.Hash
}

// noteFailure records an absence, if that is why real could not be used.
func (g *Gateway) noteFailure(name string, real place, err error) {
	if !isAbsent(err) {
		return
	}
	if _, own := g.ownChange(real); !own {
		g.tell(Touch{Kind: Missing, Path: g.spell(name)})
	}
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// noteContent records the part of an open file that the session did not write itself.
func (g *Gateway) noteContent(name string, real place, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	path, size := g.spell(name), info.Size()
	c, own := g.ownChange(real)
	switch {
	case own && c.source == "":
		return nil
	case !info.Mode().IsRegular():
		g.tell(described(Found, path, info))
		return nil
	case own:
		path, size = c.source, c.size
	}
	g.ledger.mu.Lock()
	g.ledger.read[real.path()] = true
	opened := version{path, real.path(), stampOf(info)}
	hashed := g.ledger.hashed[opened]
	g.ledger.mu.Unlock()
	switch {
	case g.config.Touched == nil, hashed:
	case size > largestHashed:
		g.tell(described(Sized, path, info))
		g.tell(described(Dated, path, info))
	default:
		t, err := content(g.config.Context(), path, file, size)
		if err != nil {
			return err
		}
		g.tell(t)
		g.ledger.mu.Lock()
		g.ledger.hashed[opened] = size > hashedAtOnce/256 // a small one is cheap, and a date can miss a quick change
		g.ledger.mu.Unlock()
	}
	return nil
}

func content(ctx context.Context, path string, file *os.File, size int64) (Touch, error) {
	hashes := contentHashes{exact: sha256.New()}
	source := io.NewSectionReader(file, 0, size)
	_, err := io.CopyN(&hashes, source, hashedAtOnce)
	for err == nil {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(&hashes, source, hashedAtOnce)
		}
	}
	if err == io.EOF {
		err = nil
	}
	t := Touch{Kind: Read, Path: path, Hash: fmt.Sprintf("%x", hashes.exact.Sum(nil))}
	if hashes.gist != nil {
		t.Gist = fmt.Sprintf("%x", hashes.gist.Sum(nil))
	}
	return t, err
}

// contentHashes also hashes a file without its carriage returns, which git adds or removes between systems.
type contentHashes struct{ exact, gist hash.Hash }

func (h *contentHashes) Write(p []byte) (int, error) {
	if h.gist == nil && bytes.IndexByte(p, '\r') >= 0 {
		soFar, err := h.exact.(hash.Cloner).Clone()
		if err != nil {
			return 0, err
		}
		h.gist = soFar
	}
	if h.gist != nil {
		for part := range bytes.SplitSeq(p, []byte{'\r'}) {
			h.gist.Write(part)
		}
	}
	return h.exact.Write(p)
}

// described is a touch of the kind Found, Sized, Dated or Removed.
func described(kind Kind, path string, info fs.FileInfo) Touch {
	t := Touch{Kind: kind, Path: path, Hash: "file"}
	switch {
	case kind == Dated:
		t.Hash = info.ModTime().UTC().Format(time.RFC3339Nano)
	case info.IsDir():
		t.Hash = "folder"
	case kind == Sized:
		t.Hash = strconv.FormatInt(info.Size(), 10)
	}
	return t
}

// listed sums up a folder as the session found it. It leaves out scripts, since saving a session adds one.
func (g *Gateway) listed(name string, real place, entries []fs.DirEntry) Touch {
	names := g.foundThenChanged(func(path string) bool { return filepath.Dir(path) == real.path() })
	for i, path := range names {
		names[i] = filepath.Base(path)
	}
	for _, entry := range entries {
		if !g.wasMade(real.child(entry.Name()).path()) {
			names = append(names, entry.Name())
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return filepath.Ext(name) == ".cog" || filepath.Ext(name) == ".ipynb"
	})
	return Touch{Kind: Listed, Path: g.spell(name), Hash: hashNames(names)}
}

// matched sums up the names that fitted a pattern as the session found them.
func (g *Gateway) matched(pattern string, matches []string) Touch {
	whole := pattern
	if !filepath.IsAbs(pattern) {
		whole = filepath.Join(g.Dir(), pattern)
	}
	names := g.foundThenChanged(func(path string) bool {
		fits, _ := filepath.Match(whole, path)
		return fits
	})
	for i, path := range names {
		if rel, err := filepath.Rel(g.Dir(), path); err == nil && !filepath.IsAbs(pattern) {
			names[i] = rel
		}
	}
	for _, name := range matches {
		if real, err := g.locate(name, access{keepLink: true}); err != nil || !g.wasMade(real.path()) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = filepath.ToSlash(filepath.Clean(name))
	}
	return Touch{Kind: Matched, Path: filepath.ToSlash(pattern), Hash: hashNames(names)}
}

// foundThenChanged returns the chosen real paths that were there before the session changed or removed them.
func (g *Gateway) foundThenChanged(chosen func(path string) bool) (paths []string) {
	g.ledger.mu.Lock()
	defer g.ledger.mu.Unlock()
	for path, c := range g.ledger.changed {
		if c.was != nil && chosen(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// hashNames leaves out hidden files and Excel's lock files, which come and go unasked.
func hashNames(names []string) string {
	byParts := func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }
	slices.SortFunc(names, byParts)
	sum := sha256.New()
	for _, name := range slices.Compact(names) {
		if base := filepath.Base(name); !strings.HasPrefix(base, ".") && !strings.HasPrefix(base, "~$") {
			fmt.Fprintf(sum, "%q", name)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
