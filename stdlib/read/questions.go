package read

import (
	"slices"
	"strings"
	"unicode"

	"cogpad/models/analogy"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/delimited"
	"cogpad/stdlib/read/internal/source"
)

// Questions reads proportional analogies, one to a line, as word2vec's
// questions-words.txt has them:
//
//	: capitals
//	Athens Greece Oslo Norway
//
// A line that starts with a colon names a section, and one with # is a comment.
// The four terms may also be parted by tabs, commas, semicolons or as
// a : b :: c : d, and may then have spaces in them. The limit is 64 MB.
func Questions(h *host.Host, path string) ([]analogy.Question, error) {
	return Options{}.Questions(h, path)
}

// Questions is read.Questions with these options, of which only Encoding applies.
func (o Options) Questions(h *host.Host, path string) ([]analogy.Question, error) {
	in := inputOf(h, path, o)
	text, err := in.ReadText(factsLimit)
	if err != nil {
		return nil, err
	}
	var questions []analogy.Question
	var section string
	for number := 1; text != ""; number++ {
		var line string
		line, text = source.CutLine(text)
		line = source.Trim(line)
		if name, ok := strings.CutPrefix(line, ":"); ok {
			section = source.Trim(strings.TrimRight(name, ",;"))
			continue
		}
		if strings.Trim(line, ",;") == "" || strings.HasPrefix(line, "#") || source.IsFence(line) {
			continue
		}
		terms := in.questionTerms(line)
		if terms == nil {
			return nil, in.ErrorAt(number, `expected four terms, as in "Athens Greece Oslo Norway", or a section, `+
				`as in ": capitals"; found %s`, column.Quote(line))
		}
		if joined := strings.ToLower(strings.Join(terms, " ")); len(questions) > 0 ||
			joined != "a b c d" && joined != "word1 word2 word3 word4" {
			questions = append(questions,
				analogy.Question{Section: section, A: terms[0], B: terms[1], C: terms[2], D: terms[3]})
		}
	}
	if len(questions) == 0 {
		return nil, in.Errorf("the file has no questions")
	}
	return questions, nil
}

// questionTerms is nil unless the line has just four.
func (in input) questionTerms(line string) []string {
	for _, separator := range []byte{'\t', ';', ',', ':'} {
		if strings.Count(line, string(separator)) < 3 {
			continue
		}
		terms := delimited.Split(strings.Replace(line, "::", ":", 1), separator)
		if len(terms) == 4 && !slices.Contains(terms, "") {
			return terms
		}
	}
	line, _, _ = strings.Cut(line, " #")
	if terms := strings.FieldsFunc(line, unicode.IsSpace); len(terms) == 4 && !slices.Contains(terms, ":") &&
		!slices.Contains(terms, "::") {
		return terms
	}
	return nil
}
