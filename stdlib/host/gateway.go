package host

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	longestPath = 4096
	mostLinks   = 40
)

// A gateway is the one way from a script to the disk. It resolves a name to
// choose a root, but every access goes through os.Root, so a link that changes
// in between still cannot lead outside.
type gateway struct {
	roots   []*os.Root   // the current folder first; each is named by its real path
	hidden  atomic.Int32 // how many of the last roots are out of reach for now
	overlay atomic.Pointer[overlay]

	mu    sync.Mutex
	reads []Read
}

// A place is a location inside a root.
type place struct {
	root *os.Root
	rel  string
}

func (p place) path() string { return filepath.Join(p.root.Name(), p.rel) }

// A refusal is the gateway's reason for denying access.
type refusal string

func (r refusal) Error() string        { return string(r) }
func (r refusal) Is(target error) bool { return target == fs.ErrPermission }

const errGit = refusal("scripts may not change anything under .git")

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

func newGateway(config Config) (*gateway, error) {
	g := &gateway{}
	for _, name := range append([]string{cmp.Or(config.Dir, ".")}, config.Allow...) {
		path, err := RealFolder(name)
		if err != nil {
			return nil, errors.Join(err, g.close())
		}
		root, err := os.OpenRoot(path)
		if err != nil {
			return nil, errors.Join(err, g.close())
		}
		g.roots = append(g.roots, root)
	}
	if config.WriteTo != "" {
		g.overlay.Store(newOverlay(config.WriteTo, g.roots[0]))
	}
	return g, nil
}

func (g *gateway) close() error {
	var err error
	for _, root := range g.roots {
		err = errors.Join(err, root.Close())
	}
	if o := g.overlay.Load(); o != nil {
		err = errors.Join(err, o.close())
	}
	return err
}

// AllowFirst leaves only the first n of Config.Allow in reach, until it is called
// again. An entry that is run again thus meets the refusals that it met before.
func (h *Host) AllowFirst(n int) { h.files.hidden.Store(int32(max(len(h.config.Allow)-n, 0))) }

// An access says how a name is about to be used.
type access struct {
	write    bool
	keepLink bool // a final link is meant itself, and not its target
	folder   bool
}

func (g *gateway) locate(name string, how access) (place, error) {
	switch {
	case name == "":
		return place{}, fs.ErrNotExist
	case len(name) > longestPath:
		return place{}, fmt.Errorf("the name is longer than %d bytes", longestPath)
	case strings.HasPrefix(name, "~/"):
		return place{}, errors.New(`"~" means the home folder only to a shell; write the path in full`)
	}
	typed := name
	if !filepath.IsAbs(name) {
		// Join would drop "link/..", which the system resolves through the link.
		typed = g.roots[0].Name() + string(filepath.Separator) + name
	}
	path := resolve(typed, how.keepLink, mostLinks)
	p, ok := g.within(path)
	if !ok {
		if _, looksInside := g.within(filepath.Clean(typed)); !looksInside {
			path = filepath.Clean(typed) // links outside are not the script's to see
		}
		if !how.folder {
			path = filepath.Dir(path)
		}
		return place{}, refusal(fmt.Sprintf("outside the folders that scripts may reach; to allow it, start cogpad with --allow %q, or type :allow %[1]q", path))
	}
	if how.write && underGit(path) {
		return place{}, errGit
	}
	return p, nil
}

func (g *gateway) within(path string) (place, bool) {
	for _, root := range g.roots[:len(g.roots)-int(g.hidden.Load())] {
		if rel, err := filepath.Rel(root.Name(), path); err == nil && filepath.IsLocal(rel) {
			return place{root, rel}, true
		}
	}
	return place{}, false
}

// resolve follows the links in an absolute path, whose end need not exist.
func resolve(path string, keepLink bool, links int) string {
	if !keepLink {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return real
		}
	}
	parent, base := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if parent == "" || base == "" {
		return filepath.Clean(path)
	}
	parent = resolve(parent, false, links)
	path = filepath.Join(parent, base)
	if keepLink || links == 0 {
		return path
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		target = parent + string(filepath.Separator) + target
	}
	return resolve(target, false, links/2) // halving bounds the work of links that lead through each other
}

func underGit(path string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		// macOS and Windows ignore case, and Windows also ignores final dots and spaces.
		if strings.EqualFold(strings.TrimRight(part, ". "), ".git") {
			return true
		}
	}
	return false
}

// refuseRepositories keeps a whole tree from being moved or removed with a .git inside.
func refuseRepositories(p place) error {
	if info, err := p.root.Lstat(p.rel); err != nil || !info.IsDir() {
		return nil
	}
	return fs.WalkDir(p.root.FS(), filepath.ToSlash(p.rel), func(path string, _ fs.DirEntry, _ error) error {
		if underGit(path) {
			return errGit
		}
		return nil
	})
}

// pathError words err with the name that the script used, in place of the gateway's own.
func pathError(op, name string, err error) error {
	switch inner := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		err = inner.Err
	case *os.LinkError:
		err = inner.Err
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}
