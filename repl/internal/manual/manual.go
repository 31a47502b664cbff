// Package manual looks up and searches the documentation of what scripts can use.
package manual

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"go/doc"
	"slices"
	"strings"
	"sync"

	"cogpad/stdlib/binding"
)

// A Manual documents a session's compiled packages.
type Manual struct{ chapters []chapter }

type chapter struct {
	binding.Package
	docs func() []binding.Doc
}

// New returns a manual, which unpacks each package's part when it is first read.
func New(packages []binding.Package) *Manual {
	m := new(Manual)
	for _, pkg := range packages {
		m.chapters = append(m.chapters, chapter{pkg, sync.OnceValue(func() (docs []binding.Doc) {
			if unzipped, err := gzip.NewReader(strings.NewReader(pkg.Docs)); err == nil {
				_ = json.NewDecoder(unzipped).Decode(&docs) // a package may come without documentation
			}
			return docs
		})})
	}
	return m
}

func (c chapter) find(name string) (binding.Doc, bool) {
	i := slices.IndexFunc(c.docs(), func(d binding.Doc) bool { return d.Name == name })
	if i < 0 {
		return binding.Doc{}, false
	}
	return c.docs()[i], true
}

// fullName is a documented name as a script writes it.
func (c chapter) fullName(d binding.Doc) string {
	if c.Name == "lab" && d.Name != "" {
		return d.Name
	}
	return strings.TrimSuffix(c.Name+"."+d.Name, ".")
}

// isOurs tells cogpad's packages from Go's and gonum's.
func (c chapter) isOurs() bool {
	return strings.HasPrefix(c.Path, "cogpad/")
}

func summary(name string, d binding.Doc) string {
	return strings.TrimSpace(fmt.Sprintf("%-24s  %s", name, new(doc.Package).Synopsis(d.Comment)))
}

// Find lists the names that mention all the words: first in the name itself, our own
// first, and functions and types before their methods and fields.
func (m *Manual) Find(query string) []string {
	words := strings.Fields(strings.ToLower(query))
	mentionsAll := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	type hit struct {
		rank int
		line string
	}
	var hits []hit
	for _, c := range m.chapters {
		for _, d := range c.docs() {
			name := c.fullName(d)
			if !mentionsAll(name + " " + d.Comment) {
				continue
			}
			last := name[strings.LastIndex(name, ".")+1:]
			matches := []bool{strings.EqualFold(last, query), mentionsAll(last), mentionsAll(summary(name, d)), true}
			rank := 2 * slices.Index(matches, true)
			if !c.isOurs() {
				rank += 3
			}
			if strings.Contains(d.Name, ".") {
				rank += 4
			}
			hits = append(hits, hit{rank, summary(name, d)})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.rank, b.rank) })
	lines := make([]string, len(hits))
	for i, h := range hits {
		lines[i] = h.line
	}
	return lines
}
