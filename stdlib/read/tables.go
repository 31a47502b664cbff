package read

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/stdlib/host"
	confined "cogpad/stdlib/internal/filepath"
	"cogpad/stdlib/table"
)

// Tables reads every file that matches a pattern, such as "data/*.csv" or
// "data/sub-*/trials.tsv", and stacks them in order of name. A first column,
// "file", says where each row came from: the path from the first part of the
// pattern that has * or ? in it.
func Tables(h *host.Host, pattern string) (*table.Table, error) { return Options{}.Tables(h, pattern) }

// Tables is read.Tables with these options.
func (o Options) Tables(h *host.Host, pattern string) (*table.Table, error) {
	paths, err := dataFiles(h, pattern)
	if err != nil {
		return nil, err
	}
	tables := make([]*table.Table, len(paths))
	label := "file"
	for i, path := range paths {
		report.Progress(h.Context(), "reading files", i, len(paths))
		if tables[i], err = o.Table(h, path); err != nil {
			return nil, err
		}
		for tables[i].Has(label) {
			label = "source." + label
		}
	}
	report.Progress(h.Context(), "reading files", len(paths), len(paths))
	for i, t := range tables {
		if t, err = t.With(label, varyingPart(paths[i], pattern)); err != nil {
			return nil, err
		}
		if tables[i], err = t.Select(append([]string{label}, tables[i].Columns()...)...); err != nil {
			return nil, err
		}
	}
	return table.Stack(h, tables...)
}

// dataFiles leaves out folders, hidden files and Excel's lock files.
func dataFiles(h *host.Host, pattern string) ([]string, error) {
	paths, err := confined.Glob(h, pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := h.Stat(path) // reading it reports an error
		name := "/" + varyingPart(path, pattern)
		return err == nil && info.IsDir() || strings.Contains(name, "/.") || strings.Contains(name, "/~$")
	})
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %q", pattern)
	}
	return paths, nil
}

// varyingPart is the end of a path, from where its pattern's first wildcard is.
func varyingPart(path, pattern string) string {
	pattern = filepath.ToSlash(filepath.Clean(pattern))
	depth := 1
	if wild := strings.IndexAny(pattern, "*?["); wild >= 0 {
		depth += strings.Count(pattern[wild:], "/")
	}
	parts := strings.Split(filepath.ToSlash(path), "/")
	return strings.Join(parts[max(len(parts)-depth, 0):], "/")
}
