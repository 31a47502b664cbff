package lab

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/save"
)

// Save writes value to a file, in the format that the path's extension names:
// .csv, .tsv, .xlsx, .json, .md, .tex, .npy or .facts for data, and .png, .svg
// or .pdf for a chart. Data files keep every digit. An existing file is
// replaced whole or not at all. In a sweep the file goes into the point's own folder.
//
//	Save("cells.csv", cells)
func Save(h *host.Host, path string, value any) {
	write := func(w io.Writer) error { return save.Write(w, path, value) }
	if c, ok := chartOf(value); ok {
		format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
		write = func(w io.Writer) error { return c.Encode(h, w, format) }
	}
	if err := h.Replace(path, write); err != nil {
		fail(fmt.Errorf("cannot save %q: %w", path, err))
	}
}
