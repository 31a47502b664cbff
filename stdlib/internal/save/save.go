// Package save encodes values in the data formats that other programs read.
package save

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"cogpad/internal/mirror"
	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/compare"
	"cogpad/models/trial"
	"cogpad/stdlib/table"
)

// An encoder need not check its writes: a bufio.Writer keeps the first error.
type encoder func(ctx context.Context, w *bufio.Writer, value any) error

var encoders = map[string]encoder{
	".csv":   tabular(delimited(',')),
	".tsv":   tabular(delimited('\t')),
	".xlsx":  tabular(writeWorkbook),
	".md":    tabular(writeMarkdown),
	".tex":   tabular(writeLaTeX),
	".json":  writeJSON,
	".npy":   writeNpy,
	".facts": writeFacts,
}

// Extensions lists what Write understands, such as ".csv", in order.
func Extensions() []string { return slices.Sorted(maps.Keys(encoders)) }

// Write encodes value in the format that name's extension stands for. It stops when the entry does.
func Write(w io.Writer, name string, value any) error {
	extension := strings.ToLower(filepath.Ext(name))
	encode, ok := encoders[extension]
	if slices.Contains([]string{".png", ".svg", ".pdf"}, extension) {
		return fmt.Errorf("only a chart can be saved as %s; make one first, as in chart.Line(data, x, y)", extension)
	} else if !ok {
		return fmt.Errorf("the name must end in one of %s, or for a chart .png, .svg or .pdf%s",
			strings.Join(Extensions(), ", "), suggest.Clause(extension, Extensions()))
	}
	ctx, buffered := report.Caller(), bufio.NewWriter(w)
	if err := encode(ctx, buffered, value); cmp.Or(ctx.Err(), err) != nil {
		return cmp.Or(ctx.Err(), err) // an encoder that was stopped may seem to have finished
	}
	return buffered.Flush()
}

// A sheet is a table laid out for writing.
type sheet struct {
	*table.Table
	ctx   context.Context
	names []string
	kinds []table.Kind
}

func tabular(write func(*bufio.Writer, sheet) error) encoder {
	return func(ctx context.Context, w *bufio.Writer, value any) error {
		t, err := tableOf(value)
		if err != nil {
			return err
		}
		if len(t.Columns()) == 0 {
			return errors.New("the value has no columns, so there is nothing to save")
		}
		return write(w, newSheet(ctx, t))
	}
}

func tableOf(value any) (*table.Table, error) {
	if facts, ok := factsOf(value); ok {
		return factsTable(facts)
	}
	if a, ok := shapedArray(mirror.Of(value)); ok {
		if len(a.shape) > 2 {
			return nil, fmt.Errorf("an array of shape %v is no table; save it as .npy or .json", a.shape)
		}
		if len(a.shape) < 2 || len(a.values) == 0 {
			return table.From(a.values)
		}
		return table.From(mat.NewDense(a.shape[0], a.shape[1], a.values))
	}
	switch trials := value.(type) {
	case []trial.Trial:
		value = logged[trial.Trial](trials)
	case []compare.Trial:
		value = logged[compare.Trial](trials)
	}
	return table.From(value)
}

// logged is trials as plain rows, so that a file keeps each time-out's time, from which Import learns the deadline.
type logged[T any] []T

func newSheet(ctx context.Context, t *table.Table) sheet {
	s := sheet{Table: t, ctx: ctx, names: t.Columns()}
	for _, name := range s.names {
		kind, _ := t.Kind(name) // the name is the table's own
		s.kinds = append(s.kinds, kind)
	}
	return s
}

// rows yields each row's cells as text, a block at a time, so that saving
// takes little memory. The slice is reused.
func (s sheet) rows(yield func(int, []string) bool) {
	const block = 1024
	cells, columns := make([]string, len(s.names)), make([][]string, len(s.names))
	for start := 0; start < s.Len() && s.ctx.Err() == nil; start += block {
		part := s.Slice(start, start+block)
		for j, name := range s.names {
			columns[j], _ = part.Strings(name)
		}
		for i := range part.Len() {
			for j := range cells {
				cells[j] = columns[j][i]
			}
			if !yield(start+i, cells) {
				return
			}
		}
	}
}
