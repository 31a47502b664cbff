// Package matlab reads the tables in MAT-files of versions 5 to 7: matrices,
// structs of columns, arrays of structs, cell arrays, and vectors saved side by side.
package matlab

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/sheet"
	"cogpad/stdlib/read/internal/source"
	"cogpad/stdlib/read/internal/variable"
)

// Table reads the table that the options name, or else the only one there is.
func Table(in source.File) (grid.Table, error) {
	content, err := in.Bytes(source.TableLimit)
	if err != nil {
		return grid.Table{}, err
	}
	arrays, err := parse(in.Host.Context(), content)
	if err != nil {
		return grid.Table{}, in.Errorf("%w", err)
	}
	var saved variable.Variable
	for _, a := range arrays {
		if a.name != "" { // MATLAB keeps its objects' data under no name
			saved.Fields = append(saved.Fields, a.variable(in, a.name, a.name))
		}
	}
	return variable.Table(in, saved)
}

func parse(ctx context.Context, content []byte) ([]*array, error) {
	const headerSize, advice = 128, "in MATLAB, save it again with save(name, '-v7'), or use writetable"
	p := parser{ctx: ctx}
	switch mark := string(content[min(headerSize-4, len(content)):min(headerSize, len(content))]); {
	case mark == "\x00\x01IM":
		p.order = binary.LittleEndian
	case mark == "\x01\x00MI":
		p.order = binary.BigEndian
	case mark == "\x00\x02IM" || mark == "\x02\x00MI" || bytes.HasPrefix(content, []byte("\x89HDF")):
		return nil, errors.New("this is a MATLAB file of version 7.3 (HDF5), which cogpad does not read; " + advice)
	case bytes.HasPrefix(content, []byte("# Created by Octave")):
		return nil, errors.New("this is Octave's own text format; in Octave, save it again with save -v7")
	default:
		return nil, errors.New("this is not a MATLAB file of version 5 to 7; " + advice)
	}
	return p.variables(content[headerSize:])
}

// size gives rows and columns. A row of values stands as a column, since MATLAB's users make either.
func (a *array) size() (rows, width int) {
	if a.shape[0] == 1 {
		return a.count, 1
	}
	return a.shape[0], a.shape[1]
}

func (a *array) variable(in source.File, name, path string) variable.Variable {
	v := variable.Variable{Name: name, Path: path}
	switch {
	case a.class == objectClass && slices.Contains([]string{"table", "timetable", "dataset"}, a.object):
		v.Obstacle = "a MATLAB " + a.object + ", whose stored form is not published; " +
			"in MATLAB, use writetable, or save table2struct of it"
	case a.class == sparseClass:
		v.Obstacle = "a sparse matrix; in MATLAB, save full(…) of it"
	case a.count == 0:
	case a.class == structClass:
		return a.structVariable(in, v)
	case a.class == cellClass:
		return a.cellVariable(in, v)
	case a.isNumeric() && (a.complex || len(a.shape) > 2):
		v.Rows = a.shape[0]
		v.Obstacle = fmt.Sprintf("an array of size %v; expected real numbers in rows and columns", a.shape)
	case a.isNumeric():
		v.Rows, v.Width = a.size()
		v.Columns = eachColumn(v.Width, func(j int) column.Column { return a.numbers.Column(j*v.Rows, 1, v.Rows) })
	case a.class == charClass && len(a.shape) == 2:
		v.Rows, v.Width = a.shape[0], 1
		v.Columns = eachColumn(1, func(int) column.Column { return column.Spelled(v.Rows, a.line) })
	default:
		v.Rows = 1 // so that it is named among what is left out
	}
	return v
}

func eachColumn(width int, at func(j int) column.Column) func() ([]column.Column, error) {
	return func() ([]column.Column, error) {
		columns := make([]column.Column, width)
		for j := range columns {
			columns[j] = at(j)
		}
		return columns, nil
	}
}

// line is one row of an array of characters, without the spaces that pad it.
func (a *array) line(row int) string {
	var units []uint16
	for i := row; i < a.count; i += a.shape[0] {
		if code := a.numbers.Bits(i); code > 0xffff {
			units = utf16.AppendRune(units, rune(code))
		} else {
			units = append(units, uint16(code))
		}
	}
	return norm.NFC.String(strings.TrimRight(string(utf16.Decode(units)), " \x00"))
}

// unwrapped looks inside {value}.
func (a *array) unwrapped() *array {
	for a.class == cellClass && a.count == 1 {
		a = a.items[0]
	}
	return a
}

// isSingle reports whether an array fits one cell of a table: it is a number, a line of text, or empty.
func (a *array) isSingle() bool {
	a = a.unwrapped()
	return a.count == 0 && a.class != sparseClass || a.class == charClass && a.shape[0] == 1 ||
		a.isNumeric() && a.count == 1 && !a.complex
}

// text spells an array that isSingle.
func (a *array) text() string {
	switch a = a.unwrapped(); {
	case a.count == 0:
		return ""
	case a.class == charClass:
		return a.line(0)
	}
	return a.numbers.Text(0)
}

// singles makes a column of arrays that are each isSingle. One that mixes numbers and words is as it would be in CSV.
func singles(count int, at func(row int) *array) column.Column {
	c := column.Spelled(count, func(row int) string { return at(row).text() })
	for row := range count {
		if a := at(row).unwrapped(); a.isNumeric() && a.count > 0 {
			return c.Inferred()
		}
	}
	return c
}

func (a *array) cellVariable(in source.File, v variable.Variable) variable.Variable {
	if len(a.shape) > 2 || slices.ContainsFunc(a.items, func(item *array) bool { return !item.isSingle() }) {
		return a.cellGroup(in, v)
	}
	v.Rows, v.Width = a.size()
	v.Columns = eachColumn(v.Width, func(j int) column.Column {
		return singles(v.Rows, func(row int) *array { return a.items[j*v.Rows+row] })
	})
	if v.Width > 1 { // like a spreadsheet, it may have its names in a row
		v.Table = func() (grid.Table, error) { return sheet.Of(in, a.records()).Table(in) }
	}
	return v
}

func (a *array) records() []*sheet.Record {
	var records []*sheet.Record
	rows, width := a.size()
	for row := range rows {
		r := &sheet.Record{Line: row + 1, Cells: make([]string, width), Quoted: make([]bool, width)}
		for j := range r.Cells {
			r.Cells[j] = a.items[j*rows+row].text()
		}
		if r.Extent() > 0 {
			records = append(records, r)
		}
	}
	return records
}

// cellGroup is for cells that hold more than single values. Structs with the same fields count as an array of them.
func (a *array) cellGroup(in source.File, v variable.Variable) variable.Variable {
	joined := &array{class: structClass, shape: a.shape, count: a.count, fields: a.items[0].fields}
	for _, item := range a.items {
		if item.class == structClass && item.count == 1 && slices.Equal(item.fields, joined.fields) {
			joined.items = append(joined.items, item.items...)
		}
	}
	if len(joined.items) > 0 && len(joined.items) == a.count*len(joined.fields) {
		return joined.structVariable(in, v)
	}
	for i, item := range a.items {
		if !item.isSingle() {
			v.Fields = append(v.Fields, item.variable(in, "", within(v.Path, "{"+strconv.Itoa(i+1)+"}")))
		}
	}
	return v
}

// within is the path of a part. Paths are cut short, or a hostile file's long names would be copied without end.
func within(path, part string) string {
	const longest = 200
	return path[:min(len(path), longest)] + part[:min(len(part), longest)]
}
