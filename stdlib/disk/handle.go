package disk

import (
	"bufio"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"cogpad/stdlib/internal/digest"
)

// A Handle is an open file. It outlasts a redirection of writes: see Rehearse.
type Handle struct {
	file atomic.Pointer[os.File]

	gateway *Gateway // nil if the file is open only for reading
	name    string
	real    place
	flag    int

	mu      sync.Mutex
	intact  bool // whether nothing that the file held can have been overwritten yet
	written digest.Stream
	news    bool // whether written has changed since it was reported
	used    bool // whether the file was made, emptied or written to

	buffer  *bufio.Writer // the latest that was put in front of the file
	space   []byte        // its memory
	waiting int           // how much it held when last reported
	flushed []byte        // the start of what it holds, which an earlier session has already put in the file
}

// OpenFile is os.OpenFile inside the session's folders.
func (g *Gateway) OpenFile(name string, flag int, perm fs.FileMode) (*Handle, error) {
	h := &Handle{}
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_APPEND|os.O_CREATE|os.O_TRUNC) == 0 {
		file, err := g.Open(name)
		if err != nil {
			return nil, err
		}
		h.file.Store(file)
		return h, nil
	}
	real, err := g.locate(name, access{write: true})
	if err == nil {
		h.gateway, h.name, h.real, h.flag = g, name, real, flag
		err = h.open(perm)
	}
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return h, nil
}

func (h *Handle) open(perm fs.FileMode) (err error) {
	g := h.gateway
	was, _ := g.stat(h.real)
	switch exclusive := h.flag&(os.O_CREATE|os.O_EXCL) == os.O_CREATE|os.O_EXCL; {
	case was == nil && (h.flag&os.O_CREATE == 0 || exclusive):
		g.noteFailure(h.name, h.real, fs.ErrNotExist)
	case was == nil:
	case exclusive:
		g.Stat(h.name)
	case h.flag&os.O_TRUNC != 0:
		err = g.beforeOverwriting(h.name, h.real, was)
	case h.flag&os.O_APPEND != 0:
		err = g.protection(h.name, h.real)
	}
	p := h.real
	if o := g.overlay.Load(); o != nil && err == nil {
		p, err = o.prepareOpen(h.real, h.flag)
	}
	if err != nil {
		return err
	}
	file, err := p.root.OpenFile(p.rel, h.flag, perm.Perm())
	if err != nil {
		return err
	}
	h.file.Store(file)
	if h.intact = was != nil && h.flag&os.O_TRUNC == 0; !h.intact {
		g.noteReplaced(h.name, h.real, was)
		h.begin(nil)
	} else if h.flag&os.O_RDWR != 0 {
		if err := g.noteContent(h.name, h.real, file); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	g.ledger.mu.Lock()
	defer g.ledger.mu.Unlock()
	g.ledger.open[h] = true
	return nil
}

// begin makes the file the session's own work. If was is set, that much of what it held is still there.
func (h *Handle) begin(was fs.FileInfo) {
	g, grows := h.gateway, false
	g.noteChange(h.real, was, func(c *change, first bool) {
		if c.writers++; first && was != nil {
			c.source, c.size, grows = g.spell(h.name), was.Size(), true
		}
	})
	if path := g.spell(h.name); grows {
		g.tell(Touch{Kind: Kept, Path: path, From: path, Size: was.Size()})
	}
	h.used, h.news = true, true
}

// change runs a write. If it only appends, what the file held needs no copy.
func (h *Handle) change(appends bool, do func(*os.File) (int, error), summary []byte) (int, error) {
	g := h.gateway
	if g == nil {
		return do(h.File())
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.used || h.intact && !appends {
		was, err := h.File().Stat()
		if err != nil {
			return do(h.File()) // which fails in its own words
		}
		if !appends {
			if err := g.beforeOverwriting(h.name, h.real, was); err != nil {
				return 0, pathError("write", h.name, err)
			}
			g.noteReplaced(h.name, h.real, was)
			h.intact = false
		}
		if !h.used {
			h.begin(was)
		}
	}
	if g.config.Touched != nil {
		g.tell(Touch{Kind: Writing, Path: g.spell(h.name)})
		h.written.Write(summary)
		h.news = true
	}
	return do(h.File())
}

// File is the system's file to read, seek and describe now.
func (h *Handle) File() *os.File { return h.file.Load() }

// Write is os.File's.
func (h *Handle) Write(b []byte) (int, error) {
	return h.change(h.flag&os.O_APPEND != 0, func(file *os.File) (int, error) {
		skipped := 0
		if len(h.flushed) > 0 && bytes.HasPrefix(b, h.flushed) {
			skipped, h.flushed = len(h.flushed), nil
		}
		n, err := file.Write(b[skipped:])
		return skipped + n, err
	}, b)
}

// WriteAt is os.File's.
func (h *Handle) WriteAt(b []byte, offset int64) (int, error) {
	return h.change(false, func(file *os.File) (int, error) { return file.WriteAt(b, offset) }, b)
}

// Truncate is os.File's.
func (h *Handle) Truncate(size int64) error {
	_, err := h.change(false, func(file *os.File) (int, error) { return 0, file.Truncate(size) }, []byte{0})
	return err
}

// Close is os.File's.
func (h *Handle) Close() error {
	err := h.File().Close()
	g := h.gateway
	if g == nil || errors.Is(err, fs.ErrClosed) {
		return err
	}
	g.ledger.mu.Lock()
	delete(g.ledger.open, h)
	g.ledger.mu.Unlock()
	h.mu.Lock()
	used := h.used
	h.news = used
	h.mu.Unlock()
	if used {
		g.noteChange(h.real, nil, func(c *change, _ bool) { c.writers-- })
		h.report(Wrote)
	}
	return err
}

func (h *Handle) report(kind Kind) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var waiting []byte
	if h.buffer != nil && kind == Writing {
		waiting = h.space[:h.buffer.Buffered()]
		h.news, h.waiting = h.news || len(waiting) != h.waiting, len(waiting)
	}
	if g := h.gateway; h.news && g.config.Touched != nil {
		g.tell(Touch{Kind: kind, Path: g.spell(h.name), Hash: h.written.Sum(waiting...)})
		h.news = false
	}
}

// Buffer counts what a new, empty buffer takes as written to the file. Its flush is often deferred to the session's
// end, which comes after the session has been saved.
func (h *Handle) Buffer(w *bufio.Writer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.buffer, h.space, h.waiting = w, w.AvailableBuffer(), 0
}

func inOrderOfName(handles []*Handle) []*Handle {
	slices.SortFunc(handles, func(a, b *Handle) int { return strings.Compare(a.name, b.name) })
	return handles
}
