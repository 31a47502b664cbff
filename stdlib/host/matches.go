package host

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// MatchesPrefix starts the Hash of a Read whose Path is a pattern, such as data/*.csv.
const MatchesPrefix = "names:"

// HashMatches sums up the names that match a pattern. It leaves out hidden
// files, which come and go unasked.
func HashMatches(paths []string) string {
	hash := sha256.New()
	for _, path := range paths {
		if !strings.HasPrefix(filepath.Base(path), ".") {
			fmt.Fprintf(hash, "%q", filepath.ToSlash(filepath.Clean(path)))
		}
	}
	return fmt.Sprintf("%s%x", MatchesPrefix, hash.Sum(nil))
}

// NoteMatches adds a pattern to what TakeReads returns, so that a file which is
// added later counts as a change of input. It skips one that matches a redirected write.
func (h *Host) NoteMatches(pattern string, paths []string) {
	g := h.files
	redirected := func(path string) bool {
		p, err := g.find(path, access{})
		return err == nil && !slices.Contains(g.roots, p.root)
	}
	if h.config.HashReads && !slices.ContainsFunc(paths, redirected) {
		g.note(Read{filepath.ToSlash(pattern), HashMatches(paths)})
	}
}
