// Package npy reads NumPy's .npy files: arrays of numbers, and as tables also arrays of text or of records.
package npy

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/packed"
	"cogpad/stdlib/read/internal/source"
)

const magic = "\x93NUMPY"

func open(in source.File) (array, error) {
	content, err := in.Bytes(source.TableLimit)
	if err != nil {
		return array{}, err
	}
	content, ok := bytes.CutPrefix(content, []byte(magic))
	if !ok {
		return array{}, in.Errorf("this is not a NumPy .npy file; numpy.save writes one, for a single array")
	}
	a, err := parse(content)
	if err != nil {
		return array{}, in.Errorf("this NumPy file is damaged: %w", err)
	}
	return a, nil
}

// count is the number of elements, which must fill the data at so many bytes each.
func (a array) count(in source.File, size int) (int, error) {
	count, ok := packed.Count(a.shape, len(a.data)/size)
	switch {
	case ok && bytes.HasPrefix(a.data[count*size:], []byte(magic)):
		return 0, in.Errorf("the file has several arrays, one after another; " +
			"expected one, so save each to its own file")
	case !ok || count*size != len(a.data):
		return 0, in.Errorf("this NumPy file is damaged: shape %v does not fit its %d bytes of data", a.shape,
			len(a.data))
	case count > grid.MostCells:
		return 0, in.Errorf("the array has more than %d million numbers, which is the limit", grid.MostCells/1_000_000)
	}
	return count, nil
}

func unreadable(in source.File, descr string) error {
	return in.Errorf("the array's dtype is %s; expected floats, integers or bools: convert it with astype(float)",
		column.Quote(descr))
}

// NotMatrix is the refusal of an array that is not rows and columns.
func NotMatrix(in source.File, shape []int) error {
	return in.Errorf("the array has shape %v; expected rows and columns. read.Npy takes any shape", shape)
}

// Numbers reads an array of any shape, with the last axis varying fastest.
func Numbers(in source.File) (shape []int, data []float64, err error) {
	a, err := open(in)
	if err != nil {
		return nil, nil, err
	}
	elements, ok := elementType(a.descr.text)
	switch {
	case a.descr.open != 0 || ok && (elements.Kind == unicodeKind || elements.Kind == bytesKind):
		return nil, nil, in.Errorf("the array has named fields or text; expected numbers alone. read.Table reads it")
	case !ok || elements.Kind == paddingKind:
		return nil, nil, unreadable(in, a.descr.text)
	}
	count, err := a.count(in, elements.Size)
	if err != nil {
		return nil, nil, err
	}
	elements.Data, data = a.data, make([]float64, count)
	axes := slices.DeleteFunc(slices.Clone(a.shape), func(length int) bool { return length == 1 })
	for from := range data {
		to := from
		if a.fortran {
			to = rowMajor(from, axes)
		}
		if data[to], ok = elements.At(from); !ok {
			return nil, nil, in.Errorf("the array has integers beyond 2⁵³, which a float64 would change")
		}
	}
	return a.shape, data, nil
}

// rowMajor converts an index from the order in which the first axis varies fastest.
func rowMajor(from int, shape []int) (to int) {
	for _, length := range shape {
		to, from = to*length+from%length, from/length
	}
	return to
}

// Table reads a matrix, or a list of values or of records.
func Table(in source.File) (grid.Table, error) {
	a, err := open(in)
	if err != nil {
		return grid.Table{}, err
	}
	if len(a.shape) == 0 || len(a.shape) > 2 || len(a.data) == 0 || a.descr.open != 0 && len(a.shape) > 1 {
		return grid.Table{}, NotMatrix(in, a.shape)
	}
	read := a.matrixColumns
	if a.descr.open != 0 {
		read = a.recordColumns
	}
	columns, err := read(in)
	if err != nil {
		return grid.Table{}, err
	}
	return grid.Typed(in, columns)
}

func (a array) matrixColumns(in source.File) ([]column.Column, error) {
	elements, ok := elementType(a.descr.text)
	if !ok || elements.Kind == paddingKind {
		return nil, unreadable(in, a.descr.text)
	}
	count, err := a.count(in, elements.Size)
	if err != nil {
		return nil, err
	}
	rows, width := a.shape[0], count/a.shape[0]
	if err := grid.CheckSize(rows, width); err != nil {
		return nil, in.Errorf("%w", err)
	}
	if elements.Data = a.data; elements.Kind == packed.Bool {
		elements.Kind = packed.Unsigned // a matrix is of numbers
	}
	columns := make([]column.Column, width)
	for j := range columns {
		if a.fortran {
			columns[j] = columnOf(elements, j*rows, 1, rows)
		} else {
			columns[j] = columnOf(elements, j, width, rows)
		}
	}
	return columns, nil
}

// recordColumns reads a structured array, such as pandas's to_records gives.
func (a array) recordColumns(in source.File) ([]column.Column, error) {
	var types []packed.Numbers
	size := 0
	for _, field := range a.descr.items {
		if len(field.items) != 2 || field.items[1].open != 0 {
			return nil, in.Errorf("a field of the array holds arrays or records; expected one number or text in each")
		}
		t, ok := elementType(field.items[1].text)
		if !ok {
			return nil, unreadable(in, field.items[1].text)
		}
		types, size = append(types, t), size+t.Size
	}
	rows, err := a.count(in, max(size, 1))
	if err != nil {
		return nil, err
	}
	if err := grid.CheckSize(rows, len(types)); err != nil {
		return nil, in.Errorf("%w", err)
	}
	var columns []column.Column
	offset := 0
	for j, t := range types {
		for row := range rows {
			t.Data = append(t.Data, a.data[row*size+offset:][:t.Size]...)
		}
		if offset += t.Size; t.Kind != paddingKind {
			columns = append(columns, columnOf(t, 0, 1, rows).Named(a.descr.items[j].items[0].text))
		}
	}
	return columns, nil
}

func columnOf(elements packed.Numbers, first, step, count int) column.Column {
	if elements.Kind != unicodeKind && elements.Kind != bytesKind {
		return elements.Column(first, step, count)
	}
	return column.Spelled(count, func(row int) string {
		cell := elements.Data[(first+row*step)*elements.Size:][:elements.Size]
		text := strings.ToValidUTF8(string(cell), "\ufffd")
		if elements.Kind == unicodeKind {
			var letters []rune
			for letter := range slices.Chunk(cell, 4) {
				letters = append(letters, rune(elements.Order.Uint32(letter)))
			}
			text = string(letters)
		}
		return norm.NFC.String(strings.TrimRight(text, "\x00"))
	})
}
