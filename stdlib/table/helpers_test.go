package table

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"cogpad/internal/report"
	_ "cogpad/internal/seeded"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
)

// A session keeps its warnings.
type session struct {
	*host.Host
	warnings []string
}

func newSession(t testing.TB) *session {
	s := &session{Host: must(host.New(host.Config{Dir: t.TempDir()}))}
	t.Cleanup(func() { s.Close() })
	s.SetContext(report.With(context.Background(), s))
	return s
}

func (s *session) Progress(string, int, int) {}
func (s *session) Warn(message string)       { s.warnings = append(s.warnings, message) }

// warned returns the warnings since it was last called.
func (s *session) warned() string {
	defer func() { s.warnings = nil }()
	return strings.Join(s.warnings, "\n")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) string { return fmt.Sprint(err) }

// parse makes a table, as if from file f, of "a,b; 1,x; 2,".
func parse(text string) *Table {
	lines := strings.Split(text, "; ")
	var columns []column.Column
	for j, name := range strings.Split(lines[0], ",") {
		var cells column.Packer
		for _, line := range lines[1:] {
			cells.Add(strings.Split(line, ",")[j])
		}
		columns = append(columns, column.Infer(name, cells.Texts(), column.Source{Place: func(row int) string {
			return fmt.Sprint("f:", row+2)
		}}))
	}
	return must(From(columns))
}

// spell undoes parse.
func spell(t *Table) string {
	lines := []string{strings.Join(t.Columns(), ",")}
	for row := range t.Len() {
		lines = append(lines, strings.Join(Map(t.columns, func(c column.Column) string { return c.Text(row) }), ","))
	}
	return strings.Join(lines, "; ")
}

// result spells a table, or else its error.
func result(t *Table, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return spell(t)
}

// expect compares whole results, and the starts of errors.
func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want &&
		!(strings.HasSuffix(want, "…") && strings.HasPrefix(text, strings.TrimSuffix(want, "…"))) {
		t.Errorf("\n got %v\nwant %s", got, want)
	}
}
