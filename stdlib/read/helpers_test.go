package read

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cogpad/internal/report"
	"cogpad/stdlib/host"
	"cogpad/stdlib/table"
)

// A folder is a session in an empty folder, which keeps its warnings.
type folder struct {
	*host.Host
	t        testing.TB
	dir      string
	warnings []string
}

func newFolder(t testing.TB) *folder { return inFolder(t, t.TempDir()) }

func inFolder(t testing.TB, dir string) *folder {
	h, err := host.New(host.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	f := &folder{Host: h, t: t, dir: dir}
	h.SetContext(report.With(context.Background(), f))
	return f
}

// sharedData is other people's files, which lie beside the checkout.
func sharedData(t *testing.T) *folder {
	dir, err := filepath.EvalSymlinks("../../../shared/data")
	if err != nil {
		t.Skip("no ../shared/data")
	}
	return inFolder(t, dir)
}

func (f *folder) Progress(string, int, int) {}
func (f *folder) Warn(message string)       { f.warnings = append(f.warnings, message) }

func (f *folder) write(name, content string) string {
	f.warnings = nil
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600); err != nil {
		f.t.Fatal(err)
	}
	return name
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// dump spells a table as "a=[1 NaN] b=["x" ""] c=bool[1 0]".
func dump(t *table.Table) string {
	var parts []string
	for _, name := range t.Columns() {
		switch must(t.Kind(name)) {
		case table.Text:
			parts = append(parts, fmt.Sprintf("%s=%q", name, must(t.Strings(name))))
		case table.Bool:
			parts = append(parts, fmt.Sprintf("%s=bool%v", name, must(t.Floats(name))))
		default:
			parts = append(parts, fmt.Sprintf("%s=%v", name, must(t.Floats(name))))
		}
	}
	return strings.Join(parts, " ")
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, expected one with %q", err, part)
		}
	}
}
