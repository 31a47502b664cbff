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
// replaced whole or not at all, and if the session has read it, a copy is kept
// in the folder .cogpad-originals. In a sweep the file goes into the point's
// own folder.
//
//	Save("cells.csv", cells)
func Save(h *host.Host, path string, value any) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	write := func(w io.Writer) error { return save.Write(w, path, value) }
	// The bytes of these formats differ between processors in ways that no rounding undoes.
	var gist func(io.Writer) error
	switch c, isChart := chartOf(value); {
	case isChart:
		write = func(w io.Writer) error { return c.Encode(h, w, format) }
		gist = func(w io.Writer) error {
			p, err := c.Picture(h)
			if err == nil {
				_, err = io.WriteString(w, p.Canonical())
			}
			return err
		}
	case format == "xlsx", format == "md", format == "tex":
		gist = func(w io.Writer) error { return save.Write(w, ".csv", value) }
	case format == "npy":
		gist = func(w io.Writer) error { return save.Write(w, ".json", value) }
	}
	if err := h.Replace(path, write, gist); err != nil {
		fail(fmt.Errorf("cannot save %q: %w", path, err))
	}
}
