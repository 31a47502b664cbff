package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

// finalNames gives every column a name of its own, and checks the options that list columns.
func finalNames(in source.File, written []string) ([]string, error) {
	if n := len(in.Names); n > 0 && n != len(written) {
		return nil, in.Errorf("Names has %s, but the table has %s",
			column.Counted(n, "name"), column.Counted(len(written), "column"))
	}
	names := uniqueNames(in, written)
	for _, text := range in.Text {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, text) }) {
			return nil, in.Errorf("Text lists %q, which is not a column%s", text, suggest.Clause(text, names))
		}
	}
	return names, nil
}

func uniqueNames(in source.File, written []string) []string {
	names, suffixes := make([]string, len(written)), map[string]int{}
	taken, given := map[string]bool{}, map[string]bool{}
	for _, name := range written {
		taken[name] = true
	}
	warned := false
	for j, name := range written {
		base := cmp.Or(strings.Clone(name), Positional(j))
		names[j] = base
		if name == "" && taken[base] || given[base] {
			for taken[names[j]] {
				suffixes[base] = max(suffixes[base], 1) + 1
				names[j] = fmt.Sprintf("%s.%d", base, suffixes[base])
			}
			if name != "" && !warned {
				warned = true
				in.Warn("more than one column is named %s; the later one is %s here",
					column.Quote(name), column.Quote(names[j]))
			}
		}
		taken[names[j]], given[names[j]] = true, true
	}
	return names
}
