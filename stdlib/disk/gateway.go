// Package disk is the one way from a script to the file system. It confines a session to its folders, reports all that
// the session learns there and all that it changes, and can send the changes elsewhere.
package disk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
)

// Config describes a Gateway.
type Config struct {
	Dir      string   // the current folder; "" is the process's own
	Allow    []string // further folders to read and write
	Sources  []string // folders from which Go source may be imported, and nothing else read
	WriteTo  string   // if set, takes all writes in place of those folders; made at the first write
	Unlisted string   // if set, the real path of a folder that ReadDir leaves out, since it takes the results

	Touched func(Touch)  // if set, hears of all that is learnt or changed
	Warn    func(string) // if set, hears of what the user must be told

	Context func() context.Context // if set, gives the context that stops the summing up of a large file
}

// A Gateway reaches one session's folders. It resolves a name to choose a root, but every access goes through os.Root,
// so a link that changes in between still cannot lead outside. It is safe for concurrent use.
type Gateway struct {
	config  Config
	roots   []*os.Root   // the current folder first; each is named by its real path
	sources []*os.Root   // likewise
	hidden  atomic.Int32 // how many of the last roots are out of reach for now
	overlay atomic.Pointer[overlay]
	ledger  ledger
}

// RealFolder returns the absolute path of an existing folder, with no links in it.
func RealFolder(name string) (string, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %q", name)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%q is a file; name its folder, %q", name, filepath.Dir(name))
	}
	return filepath.EvalSymlinks(path)
}

// Open opens the folders that config names. Close releases them.
func Open(config Config) (*Gateway, error) {
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	if config.Context == nil {
		config.Context = context.Background
	}
	g := &Gateway{config: config, ledger: newLedger()}
	var err error
	if g.roots, err = openRoots(append([]string{cmp.Or(config.Dir, ".")}, config.Allow...)); err == nil {
		g.sources, err = openRoots(config.Sources)
	}
	if err != nil {
		return nil, errors.Join(err, g.Close())
	}
	if config.WriteTo != "" {
		g.overlay.Store(newOverlay(config.WriteTo, g.roots[0]))
	}
	return g, nil
}

func openRoots(names []string) (roots []*os.Root, err error) {
	for _, name := range names {
		path, err := RealFolder(name)
		if err != nil {
			return roots, err
		}
		root, err := os.OpenRoot(path)
		if err != nil {
			return roots, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// Close releases the folders.
func (g *Gateway) Close() error {
	var err error
	for _, root := range slices.Concat(g.roots, g.sources) {
		err = errors.Join(err, root.Close())
	}
	if o := g.overlay.Load(); o != nil {
		err = errors.Join(err, o.close())
	}
	return err
}

// Dir is the real, absolute path of the current folder.
func (g *Gateway) Dir() string { return g.roots[0].Name() }

// AllowFirst leaves only the first n of Config.Allow in reach, until it is called
// again. An entry that is run again thus meets the refusals that it met before.
func (g *Gateway) AllowFirst(n int) { g.hidden.Store(int32(max(len(g.config.Allow)-n, 0))) }

// current returns the place from which real is read now.
func (g *Gateway) current(real place) (place, error) {
	if o := g.overlay.Load(); o != nil {
		return o.current(real)
	}
	return real, nil
}

func (g *Gateway) stat(real place) (fs.FileInfo, error) {
	p, err := g.current(real)
	if err != nil {
		return nil, err
	}
	return p.root.Stat(p.rel)
}

func (g *Gateway) lstat(real place) (fs.FileInfo, error) {
	p, err := g.current(real)
	if err != nil {
		return nil, err
	}
	return p.root.Lstat(p.rel)
}

// list leaves out the gateway's own files.
func (g *Gateway) list(real place) (entries []fs.DirEntry, err error) {
	if o := g.overlay.Load(); o != nil {
		entries, err = o.list(real)
	} else {
		entries, err = real.list()
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == originalsFolder }), err
}
