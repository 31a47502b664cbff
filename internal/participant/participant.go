// Package participant says which column of a table plainly names the people
// who gave its rows, so that tests, summaries and charts all count the same people.
package participant

import (
	"slices"
	"strings"
	"unicode"
)

// A Table is named columns that can be read as text, with "" for a missing value.
type Table interface {
	Columns() []string
	Strings(name string) ([]string, error)
}

// The words for a participant, the surest first. Each may be followed by one of the endings.
var (
	words = []string{
		"participant", "subject", "subj", "sub", "sbj", "ppt", "pp", "vp", "person", "observer", "respondent",
		"worker", "prolific", "sona", "who",
	}
	endings = []string{"", "id", "pid", "idx", "index", "nr", "no", "num", "number", "code", "name"}
	// Gorilla's two names, and then those that could also number something else.
	others = []string{"participantprivateid", "participantpublicid", "pid", "sid", "id"}
)

// sureness is 0 for the surest name, more for a weaker one, and -1 for any other.
func sureness(name string) int {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	for i, word := range words {
		if ending, ok := strings.CutPrefix(name, word); ok && slices.Contains(endings, ending) {
			return i
		}
	}
	if i := slices.Index(others, name); i >= 0 {
		return len(words) + i
	}
	return -1
}

// Named reports whether a column's name is one that laboratories give to
// participants, such as "participant", "Subject", "subj_id" or "workerId".
func Named(name string) bool { return sureness(name) >= 0 }

// Column finds the column that names t's participants: of those that hold at
// least two people, the one with the surest name. It reports false for the rows
// of a single person, whose trials are all there is to count.
func Column(t Table) (name string, ok bool) {
	names := t.Columns()
	facts := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "object") }) &&
		slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "relation") })
	candidates := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !Named(name) || facts && strings.EqualFold(name, "subject")
	})
	slices.SortStableFunc(candidates, func(a, b string) int { return sureness(a) - sureness(b) })
	onePerson := false
	for _, name := range candidates {
		if onePerson && sureness(name) >= len(words) {
			break // beside one known person, an "id" numbers trials or items
		}
		people, _ := t.Strings(name) // the name is the table's own
		first := ""
		for _, person := range people {
			if first == "" {
				first = person
			} else if person != "" && person != first {
				return name, true
			}
		}
		onePerson = onePerson || first != ""
	}
	return "", false
}
