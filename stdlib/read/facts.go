package read

import (
	"errors"
	"fmt"
	"strings"

	"cogpad/models/relation"
	"cogpad/stdlib/host"
	"cogpad/stdlib/read/internal/source"
)

// factsLimit is the most bytes, once decompressed, in a file of facts or questions.
const factsLimit = 64 << 20

// factsVersion is the newest notation that Facts reads; Save writes it in a comment.
const factsVersion = 1

// Facts reads facts in the notation of relation.Parse, such as loves(John, Mary),
// or one case description of the Structure-Mapping Engine, (defdescription …).
// In a description, an expression's :name stands for it wherever it is used,
// and is no fact by itself if it is only denied or supposed. Symbols are read in
// lower case, since Lisp ignores case. The limit is 64 MB.
func Facts(h *host.Host, path string) ([]relation.Fact, error) { return Options{}.Facts(h, path) }

// Facts is read.Facts with these options, of which only Encoding applies.
func (o Options) Facts(h *host.Host, path string) ([]relation.Fact, error) {
	in := inputOf(h, path, o)
	text, err := in.ReadText(factsLimit)
	if err != nil {
		return nil, err
	}
	text = source.WithoutFences(text)
	var version int
	if fmt.Sscanf(text[:min(len(text), 40)], "# cogpad facts %d", &version); version > factsVersion {
		return nil, in.Errorf("these facts are in format %d, from a newer cogpad; this one reads format %d", version,
			factsVersion)
	}
	parse := relation.Parse
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "(") || strings.HasPrefix(start, ";") ||
		strings.HasPrefix(start, "#|") || in.Extension() == ".dgr" {
		parse = parseDescription
	}
	facts, err := parse(text)
	var syntax *relation.SyntaxError
	switch {
	case errors.As(err, &syntax):
		hint := ""
		if !strings.Contains(text, "(") {
			hint = "; for rows of subject, relation and object, use read.Triples"
		}
		return nil, fmt.Errorf("%s:%d:%d: %s%s", path, syntax.Line, syntax.Column, syntax.Message, hint)
	case err != nil:
		return nil, in.Errorf("%w", err)
	case len(facts) == 0:
		return nil, in.Errorf("the file has no facts")
	}
	return facts, nil
}
