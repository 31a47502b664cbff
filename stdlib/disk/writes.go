package disk

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"cogpad/stdlib/internal/digest"
)

// WriteFile is os.WriteFile inside the session's folders.
func (g *Gateway) WriteFile(name string, data []byte, perm fs.FileMode) error {
	if real, err := g.locate(name, access{write: true}); err == nil && g.protects(real) {
		if old, err := real.root.ReadFile(real.rel); err == nil && string(old) == string(data) {
			return nil
		}
	}
	h, err := g.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	if _, err := h.Write(data); err != nil {
		h.Close()
		return pathError("write", name, err)
	}
	return pathError("close", name, h.Close())
}

// Replace gives the named file what write produces, whole or not at all. For a format that is not text, gist writes the
// same content as text, which is summed up in its place; otherwise it is nil.
func (g *Gateway) Replace(name string, write, gist func(io.Writer) error) error {
	real, err := g.locate(name, access{write: true})
	if err != nil {
		return writeError(name, err)
	}
	was, _ := g.stat(real)
	switch {
	case was != nil && was.IsDir():
		return writeError(name, syscall.EISDIR)
	case was != nil && was.Mode().Perm()&0o222 == 0:
		return writeError(name, refusal("the file is read-only"))
	}
	p, err := g.target(real)
	if err != nil {
		return writeError(name, err)
	}
	draft := p.parent().child(".cogpad-" + rand.Text())
	file, err := p.root.OpenFile(draft.rel, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return writeError(name, err)
	}
	defer p.root.Remove(draft.rel)
	defer file.Close()
	if was != nil {
		file.Chmod(was.Mode().Perm()) // some file systems keep no modes, and that must not cost the content
	}
	var written digest.Stream
	var out io.Writer = file
	if g.config.Touched != nil && gist == nil {
		out = io.MultiWriter(file, &written)
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	if g.config.Touched != nil && gist != nil {
		if err := gist(&written); err != nil {
			return err
		}
	}
	for _, step := range []func() error{buffered.Flush, file.Sync, file.Close} {
		if err := step(); err != nil {
			return writeError(name, err)
		}
	}
	if was == nil || !g.protects(real) || !sameContent(draft, real) {
		if err := g.beforeOverwriting(name, real, was); err != nil {
			return writeError(name, err)
		}
		if err := p.root.Rename(draft.rel, p.rel); err != nil {
			return writeError(name, err)
		}
		g.noteReplaced(name, real, was)
	}
	g.tell(Touch{Kind: Wrote, Path: g.spell(name), Hash: written.Sum()})
	return nil
}

func writeError(name string, err error) error {
	err = pathError("write", name, err)
	if folder := filepath.Dir(name); isAbsent(err) && folder != "." {
		return fmt.Errorf("%w; make its folder first, with os.MkdirAll(%q, 0o755)", err, folder)
	}
	return err
}

// hashStart hashes the first size bytes of a file, and gives "" if it cannot.
func hashStart(p place, size int64) string {
	file, err := p.root.Open(p.rel)
	if err != nil {
		return ""
	}
	defer file.Close()
	t, err := content(context.Background(), "", file, size)
	if err != nil {
		return ""
	}
	return t.Hash
}

func sameContent(a, b place) bool {
	const whole = 1<<63 - 1
	hash := hashStart(a, whole)
	return hash != "" && hash == hashStart(b, whole)
}

func syncFile(p place) error {
	file, err := p.root.OpenFile(p.rel, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// target returns the place to which real is written now.
func (g *Gateway) target(real place) (place, error) {
	if o := g.overlay.Load(); o != nil {
		return o.prepare(real)
	}
	return real, nil
}
