package script

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"strings"

	"cogpad/internal/escape"
)

const (
	// recordedBytes bounds what is kept of one entry's output. A digest stands for the rest.
	recordedBytes = 64 << 10
	noMessage     = "(no message)"
)

// A Recorder takes what an entry shows, in bounded memory. The zero value is ready.
type Recorder struct {
	kept   []byte
	size   int
	digest hash.Hash
}

func (r *Recorder) Write(p []byte) (int, error) {
	if r.digest == nil {
		r.digest = sha256.New()
	}
	r.kept = append(r.kept, p[:min(len(p), recordedBytes-len(r.kept))]...)
	r.size += len(p)
	return r.digest.Write(p)
}

// Output returns what was written, as a Result holds it.
func (r *Recorder) Output() string {
	if r.size == len(r.kept) {
		return canonical(string(r.kept))
	}
	kept := r.kept
	if end := bytes.LastIndexByte(kept, '\n'); end > 0 {
		kept = kept[:end]
	}
	return canonical(fmt.Sprintf("%s\n… %d bytes in all, digest %x", kept, r.size, r.digest.Sum(nil)[:8]))
}

// Failure returns an error's message as a Result holds it.
func Failure(message string) string {
	var r Recorder
	r.Write([]byte(message))
	return cmp.Or(r.Output(), noMessage)
}

// canonical returns text in a form that survives as comments: editors strip
// spaces at line ends, and Go allows no control characters or stray bytes.
func canonical(text string) string {
	lines := strings.Split(escape.Text(strings.ReplaceAll(text, "\r\n", "\n")), "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(strings.TrimRight(line, " \t"), "\uFEFF", `\ufeff`)
		if "// "+lines[i] == errorMark {
			lines[i] = `\` + lines[i]
		}
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}
