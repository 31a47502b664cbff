// Package record spells what a script records as Save spells a CSV file, cell
// by cell, so that a sweep can join the rows of many points. Scripts do not see it.
package record

import (
	"errors"
	"reflect"
	"strings"
	"unicode/utf8"

	"cogpad/internal/mirror"
	"cogpad/stdlib/chart"
	"cogpad/stdlib/event"
	"cogpad/stdlib/internal/save"
	"cogpad/stdlib/table"
)

// Missing is the cell of a value that is not there.
const Missing = "NA"

// Of makes rows of anything that table.From takes. A map from names to
// single values becomes one row, so that each name is a column.
func Of(value any) (event.Rows, error) {
	if _, ok := value.(chart.Chart); ok {
		return event.Rows{}, errors.New("a chart has no rows; Save it, which writes into the point's own folder")
	}
	if isNamedValues(mirror.Of(value)) {
		value = []any{value}
	}
	t, err := table.From(value)
	if err != nil || len(t.Columns()) == 0 {
		return event.Rows{}, err
	}
	var csv strings.Builder
	if err := save.Write(&csv, ".csv", t); err != nil {
		return event.Rows{}, err
	}
	if !utf8.ValidString(csv.String()) {
		return event.Rows{}, errors.New("it holds text that is not UTF-8")
	}
	return event.Rows{Columns: t.Columns(), Rows: split(csv.String())[1:]}, nil
}

// Cell spells one number, string or bool, as it would stand beside another.
func Cell(value any) (string, error) {
	block, err := Of(struct{ Cell, Other any }{value, value})
	if err != nil {
		return "", err
	}
	return block.Rows[0][0], nil
}

func isNamedValues(v mirror.Value) bool {
	if v.Kind() != reflect.Map || v.Type.Key().Kind() != reflect.String {
		return false
	}
	for _, entry := range v.Entries() {
		elem := entry.Elem
		if elem.Kind() == reflect.Interface {
			elem = elem.Elem()
		}
		if elem.Kind() != reflect.Slice && elem.Kind() != reflect.Array {
			return true
		}
	}
	return v.Data.Len() == 0
}

// split cuts CSV into cells that keep their quotes, which tell the text "NA" from a missing value.
func split(csv string) (rows [][]string) {
	var row []string
	start, quoted := 0, false
	for i := range len(csv) {
		switch c := csv[i]; {
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == '\n'):
			row, start = append(row, csv[start:i]), i+1
			if c == '\n' {
				rows, row = append(rows, row), make([]string, 0, len(row))
			}
		}
	}
	return rows
}
