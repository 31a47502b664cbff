package stdlib

import (
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/buffers"
	"cogpad/stdlib/internal/filepath"
	"cogpad/stdlib/internal/osvars"
)

// Confined returns, by full name, what one session has in place of the listed
// functions and variables that reach the disk or the process's streams.
func Confined(h *host.Host) map[string]any {
	confined := map[string]any{
		"path/filepath.Abs":          filepath.Abs,
		"path/filepath.EvalSymlinks": filepath.EvalSymlinks,
		"path/filepath.Glob":         filepath.Glob,
		"path/filepath.Walk":         filepath.Walk,
		"path/filepath.WalkDir":      filepath.WalkDir,

		"bufio.NewWriter":        buffers.NewWriter,
		"bufio.NewWriterSize":    buffers.NewWriterSize,
		"encoding/csv.NewWriter": buffers.NewCSVWriter,
	}
	for name, variable := range osvars.Variables(h) {
		confined["cogpad/stdlib/internal/os."+name] = variable
	}
	return confined
}
