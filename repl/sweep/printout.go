package sweep

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// A printout is the file of what a point prints, made at its first word.
type printout struct {
	mu     sync.Mutex
	path   string
	file   *os.File
	room   int
	closed bool
	err    error
}

const mostPrinted = 16 << 20

func (p *printout) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file == nil && p.err == nil && !p.closed {
		if p.err = os.MkdirAll(filepath.Dir(p.path), 0o777); p.err == nil {
			p.file, p.err = os.Create(p.path)
			p.room = mostPrinted
		}
	}
	if p.err == nil && !p.closed && p.room >= 0 {
		_, p.err = p.file.Write(text[:min(len(text), p.room)])
		if p.room -= len(text); p.room < 0 {
			io.WriteString(p.file, "\n… and more, past the limit of 16 MB\n")
		}
	}
	return len(text), nil
}

func (p *printout) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed = true; p.file != nil {
		p.err = errors.Join(p.err, p.file.Close())
	}
	return p.err
}
