package disk

import (
	"io/fs"
	"path/filepath"
	"sync"
	"time"
)

// A ledger knows which files are as the session found them, and which are its own work. Its keys are real paths.
type ledger struct {
	mu      sync.Mutex
	read    map[string]bool // files whose content, as it was found, the session has read and not yet replaced
	changed map[string]*change
	told    map[Touch]bool   // in this entry
	hashed  map[version]bool // likewise
	open    map[*Handle]bool // for writing
	protect string           // if set, why files that the session did not make must stay as they are
}

func newLedger() ledger {
	return ledger{
		read: map[string]bool{}, changed: map[string]*change{}, told: map[Touch]bool{}, open: map[*Handle]bool{},
		hashed: map[version]bool{},
	}
}

// A change is what the session has done to a path.
type change struct {
	was     fs.FileInfo // what was there at first, or nil
	source  string      // the name under which the start of its content was found, if any of that is left
	size    int64       // how much is left
	left    stamp       // how the session last left the file
	writers int
}

// A stamp tells whether another program has written a file.
type stamp struct {
	size int64
	time time.Time
}

// A version is a file as it was when opened under a name.
type version struct {
	name, real string
	stamp
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime()} }

// tell reports a touch, once in an entry.
func (g *Gateway) tell(t Touch) {
	if g.config.Touched == nil {
		return
	}
	l := &g.ledger
	l.mu.Lock()
	told := l.told[t]
	l.told[t] = true
	l.mu.Unlock()
	if !told || t.Kind == Wrote { // the last of a file's contents is the one that counts
		g.config.Touched(t)
	}
}

// EndEntry reports what the entry has written to files that are still open.
func (g *Gateway) EndEntry() {
	for _, handle := range g.openHandles() {
		handle.report(Writing)
	}
	g.ledger.mu.Lock()
	defer g.ledger.mu.Unlock()
	if len(g.ledger.told) > 0 {
		g.ledger.told, g.ledger.hashed = map[Touch]bool{}, map[version]bool{}
	}
}

func (g *Gateway) openHandles() (handles []*Handle) {
	g.ledger.mu.Lock()
	defer g.ledger.mu.Unlock()
	for handle := range g.ledger.open {
		handles = append(handles, handle)
	}
	return inOrderOfName(handles)
}

// spell gives a name as a Touch has it. Links stay, since where one leads may change.
func (g *Gateway) spell(name string) string {
	if rel, err := filepath.Rel(g.Dir(), name); err == nil && filepath.IsLocal(rel) {
		name = rel
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// ownChange returns what the session has done to real, and false if it has done nothing or another program has since.
func (g *Gateway) ownChange(real place) (change, bool) {
	l := &g.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.changed[real.path()]
	if c == nil {
		return change{}, false
	}
	if c.writers == 0 {
		if info, err := g.lstat(real); err == nil && info.Mode().IsRegular() && stampOf(info) != c.left {
			delete(l.changed, real.path())
			return change{}, false
		}
	}
	return *c, true
}

// noteChange records that the session has changed real, which was as was says. It reports a first change.
func (g *Gateway) noteChange(real place, was fs.FileInfo, update func(c *change, first bool)) {
	l := &g.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	c, known := l.changed[real.path()]
	if !known {
		c = &change{was: was}
		l.changed[real.path()] = c
	}
	update(c, !known)
	c.left = stamp{}
	if info, err := g.lstat(real); err == nil {
		c.left = stampOf(info)
	}
}

// noteReplaced records that nothing is left of what real held.
func (g *Gateway) noteReplaced(name string, real place, was fs.FileInfo) {
	made := false
	g.noteChange(real, was, func(c *change, first bool) {
		c.source, c.size, made = "", 0, first && was == nil
		delete(g.ledger.read, real.path())
	})
	if made {
		g.tell(Touch{Kind: Made, Path: g.spell(name)})
	}
}

// wasMade reports whether nothing was at a real path before the session put something there.
func (g *Gateway) wasMade(path string) bool {
	g.ledger.mu.Lock()
	defer g.ledger.mu.Unlock()
	c := g.ledger.changed[path]
	return c != nil && c.was == nil
}
