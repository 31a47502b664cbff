package grid

import (
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

// Several is the refusal of a file that has these tables, when none is chosen.
type Several []string

func (s Several) Error() string {
	return fmt.Sprintf("there are %d tables, %s; choose one, as in read.Options{Sheet: %q}", len(s), Listed(s), s[0])
}

// Chosen finds the option Sheet among the names of a file's tables.
func Chosen(in source.File, names []string) (int, error) {
	i := slices.Index(names, in.Sheet)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, in.Sheet) })
	}
	switch {
	case i >= 0:
		return i, nil
	case len(names) == 0:
		return 0, in.Errorf("Sheet is %q, but the file has no tables to choose among", in.Sheet)
	}
	return 0, in.Errorf("there is no sheet %q among %s%s", in.Sheet, Listed(names), suggest.Clause(in.Sheet, names))
}

// Listed quotes the first few of some names, for a message.
func Listed(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, column.Quote(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
