// Package workbook reads a sheet of an Excel workbook as rows of cells.
package workbook

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/sheet"
	"cogpad/stdlib/read/internal/source"
)

const (
	limit     = 256 << 20 // bytes, unzipped
	mostCells = 25_000_000
)

// Open reads the sheet that the options name, or else the first that has a table.
func Open(in source.File) (s sheet.Sheet, err error) {
	content, err := in.Bytes(limit)
	if err != nil {
		return s, err
	}
	defer func() { // the library panics on some malformed files
		if cause := recover(); cause != nil {
			err = in.Errorf("this Excel workbook is damaged (%v)", cause)
		}
	}()
	// Equal limits keep the sheets in memory: a script may not write temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(content),
		excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return s, in.Errorf("cannot open this as an Excel workbook, of at most %d MB unzipped and with no password: %w",
			limit>>20, err)
	}
	defer book.Close()
	name, err := chooseSheet(in, book)
	if err != nil {
		return s, err
	}
	rows, err := sheetRows(in, book, name)
	if err == nil && mentions(book, `mergeCell\s`) { // asking where they are loads the whole sheet
		err = fillMergedCells(book, name, rows)
	}
	if err != nil {
		return s, in.Errorf("sheet %q: %w", name, err)
	}
	s = sheet.Of(in, rows)
	s.Name, s.Sheets = name, book.GetSheetList()
	return s, nil
}

// mentions reports whether any of a workbook's XML matches a pattern.
func mentions(book *excelize.File, pattern string) (found bool) {
	wanted := regexp.MustCompile(pattern)
	book.Pkg.Range(func(_, part any) bool {
		xml, _ := part.([]byte)
		found = wanted.Match(xml)
		return !found
	})
	return found
}

func chooseSheet(in source.File, book *excelize.File) (string, error) {
	names := book.GetSheetList()
	if in.Sheet != "" {
		i, err := grid.Chosen(in, names)
		if err != nil {
			return "", err
		}
		return names[i], nil
	}
	wideRows := map[string]int{}
	names = slices.DeleteFunc(names, func(name string) bool {
		visible, err := book.GetSheetVisible(name)
		filled, wide := glance(book, name)
		wideRows[name] = wide
		return err != nil || !visible || filled == 0
	})
	if len(names) == 0 {
		return "", in.Errorf("there is no table: the workbook is empty")
	}
	// past a cover sheet
	chosen := max(slices.IndexFunc(names, func(name string) bool { return wideRows[name] > 1 }), 0)
	if len(names) > 1 {
		in.Warn("reading sheet %q of %q; choose one with read.Options{Sheet: %q}", names[chosen], names,
			names[(chosen+1)%len(names)])
	}
	return names[chosen], nil
}

// glance counts a sheet's first rows that have any cell, and that have several.
func glance(book *excelize.File, name string) (filled, wide int) {
	rows, err := book.Rows(name)
	if err != nil {
		return 0, 0 // a chart's sheet
	}
	defer rows.Close()
	for filled < 20 && rows.Next() {
		cells, err := rows.Columns()
		if err != nil || len(cells) > 0 { // reading the sheet reports the error
			filled++
		}
		if len(cells) > 1 {
			wide++
		}
	}
	return filled, wide
}

// sheetRows reads each cell both as stored, which has all its digits, and as
// shown, which alone tells a date or a truth value from a number.
func sheetRows(in source.File, book *excelize.File, name string) ([]*sheet.Record, error) {
	stored, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	shown, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer shown.Close()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904
	// Save leaves a missing value empty, so in its files NA is a word and an empty row a row.
	maker, err := book.GetAppProps()
	literal := err == nil && maker.Application == "cogpad"

	timed, err := labelFormats(book)
	if err != nil {
		return nil, err
	}
	// The second reading takes the longer, and is needless with no date, time or truth value.
	formatted := timed || mentions(book, `t=["']b["']`)

	var rows []*sheet.Record
	gap, total := false, 0
	for line := 1; stored.Next(); line++ {
		if err := in.Host.Context().Err(); err != nil {
			return nil, err
		}
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		var looks []string
		if formatted && shown.Next() {
			if looks, err = shown.Columns(); err != nil {
				return nil, err
			}
		}
		if total += len(cells); total > mostCells {
			return nil, fmt.Errorf("it has more than %d million cells, which is the limit", mostCells/1_000_000)
		}
		if len(cells) == 0 {
			cells = []string{""}
		}
		r := &sheet.Record{Line: line, Cells: cells, Quoted: make([]bool, len(cells)), AfterGap: gap}
		for j, cell := range cells {
			look := cell
			if j < len(looks) {
				look = looks[j]
			}
			cell = cellValue(cell, look, from1904)
			if r.Quoted[j] = literal && (line == 1 || !column.IsValue(cell)); !literal {
				cell = source.Trim(cell)
			}
			cells[j] = norm.NFC.String(cell)
		}
		if gap = r.Extent() == 0 && !literal; !gap {
			r.Hashed = !literal && r.Extent() == 1 && strings.HasPrefix(cells[0], "# ") && !in.NoComments
			rows = append(rows, r)
		}
	}
	return rows, stored.Error()
}
