package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	longestPath = 4096
	mostLinks   = 40
)

// A place is a location inside a root.
type place struct {
	root *os.Root
	rel  string
}

func (p place) path() string { return filepath.Join(p.root.Name(), p.rel) }

func (p place) parent() place { return place{p.root, filepath.Dir(p.rel)} }

func (p place) child(name string) place { return place{p.root, filepath.Join(p.rel, name)} }

func (p place) list() ([]fs.DirEntry, error) { return fs.ReadDir(p.root.FS(), filepath.ToSlash(p.rel)) }

// A refusal is the gateway's reason for denying access.
type refusal string

func (r refusal) Error() string        { return string(r) }
func (r refusal) Is(target error) bool { return target == fs.ErrPermission }

const (
	errGit       = refusal("scripts may not change anything under .git")
	errOriginals = refusal("scripts may not change the copies in " + originalsFolder)
)

// An access says how a name is about to be used.
type access struct {
	write    bool
	keepLink bool // a final link is meant itself, and not its target
	folder   bool
	source   bool // for an import, which may also look in Config.Sources
}

func (g *Gateway) locate(name string, how access) (place, error) {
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
	reached := g.roots[:len(g.roots)-int(g.hidden.Load())]
	if how.source {
		reached = slices.Concat(reached, g.sources)
	}
	p, ok := within(reached, path)
	if !ok {
		if _, looksInside := within(reached, filepath.Clean(typed)); !looksInside {
			path = filepath.Clean(typed) // links outside are not the script's to see
		}
		if !how.folder {
			path = filepath.Dir(path)
		}
		return place{}, refusal(fmt.Sprintf("outside the folders that scripts may reach; "+
			"to allow it, start cogpad with --allow %q, or type :allow %[1]q", path))
	}
	switch {
	case how.write && under(".git", path):
		return place{}, errGit
	case how.write && under(originalsFolder, p.rel):
		return place{}, errOriginals
	}
	return p, nil
}

func within(roots []*os.Root, path string) (place, bool) {
	for _, root := range roots {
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

func under(folder, path string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		// macOS and Windows ignore case, and Windows also ignores final dots and spaces.
		if strings.EqualFold(strings.TrimRight(part, ". "), folder) {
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
		if under(".git", path) {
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
