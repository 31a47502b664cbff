package read

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"

	"cogpad/internal/suggest"
	"cogpad/stdlib/internal/column"
)

func (in input) workbook() (s sheet, err error) {
	content, err := in.bytes(workbookLimit)
	if err != nil {
		return sheet{}, err
	}
	defer in.recoverDamage("Excel workbook", &err)
	// Equal limits keep the sheets in memory: a script may not write temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: workbookLimit, UnzipXMLSizeLimit: workbookLimit})
	if err != nil {
		return sheet{}, in.errorf("cannot open this as an Excel workbook, of at most %d MB unzipped and with no password: %w", workbookLimit>>20, err)
	}
	defer book.Close()
	name, err := in.chooseSheet(book)
	if err != nil {
		return sheet{}, err
	}
	rows, err := in.sheetRows(book, name)
	if err == nil && mentions(book, `mergeCell\s`) { // asking where they are loads the whole sheet
		err = fillMergedCells(book, name, rows)
	}
	if err != nil {
		return sheet{}, in.errorf("sheet %q: %w", name, err)
	}
	return sheet{lines: len(rows), rows: func(yield func(*record, error) bool) {
		for _, r := range rows {
			if r.line >= in.firstLine() && !in.isPast(r.line) && !yield(r, nil) {
				return
			}
		}
	}}, nil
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

// recoverDamage turns a library's panic on a malformed file into an error.
func (in input) recoverDamage(kind string, err *error) {
	if cause := recover(); cause != nil {
		*err = in.errorf("this %s is damaged (%v)", kind, cause)
	}
}

func (in input) chooseSheet(book *excelize.File) (string, error) {
	names := book.GetSheetList()
	if in.Sheet != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, in.Sheet) }); i >= 0 {
			return names[i], nil
		}
		return "", in.errorf("there is no sheet %q among %q%s", in.Sheet, names, suggest.Clause(in.Sheet, names))
	}
	wideRows := map[string]int{}
	names = slices.DeleteFunc(names, func(name string) bool {
		visible, err := book.GetSheetVisible(name)
		filled, wide := glance(book, name)
		wideRows[name] = wide
		return err != nil || !visible || filled == 0
	})
	if len(names) == 0 {
		return "", in.errorf("there is no table: the workbook is empty")
	}
	chosen := max(slices.IndexFunc(names, func(name string) bool { return wideRows[name] > 1 }), 0) // past a cover sheet
	if len(names) > 1 {
		in.warn("reading sheet %q of %q; choose one with read.Options{Sheet: %q}", names[chosen], names, names[(chosen+1)%len(names)])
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
func (in input) sheetRows(book *excelize.File, name string) ([]*record, error) {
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

	// The second reading takes the longer, and is needless with no number format and no truth value.
	formatted := mentions(book, `numFmtId=.[1-9]`) || mentions(book, `t=["']b["']`)

	var rows []*record
	gap, total := false, 0
	for line := 1; stored.Next(); line++ {
		if err := in.host.Context().Err(); err != nil {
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
		if total += len(cells); total > mostCells/10 {
			return nil, fmt.Errorf("it has more than %d million cells, which is the limit", mostCells/10_000_000)
		}
		if len(cells) == 0 {
			cells = []string{""}
		}
		r := &record{line: line, cells: cells, quoted: make([]bool, len(cells)), afterGap: gap}
		for j, cell := range cells {
			if j < len(looks) {
				cell = cellValue(cell, looks[j], from1904)
			} else if x, number := column.Point.Parse(cell); number && len(cell) > 16 && strings.Contains(cell, ".") {
				cell = column.Format(x) // Excel stores 1.1 as 1.1000000000000001
			}
			if r.quoted[j] = literal && (line == 1 || !isValue(cell)); !literal {
				cell = trim(cell)
			}
			cells[j] = norm.NFC.String(cell)
		}
		if gap = r.extent() == 0 && !literal; !gap {
			r.hashed = !literal && r.extent() == 1 && strings.HasPrefix(cells[0], "# ")
			rows = append(rows, r)
		}
	}
	return rows, stored.Error()
}

func cellValue(stored, shown string, from1904 bool) string {
	x, number := column.Point.Parse(stored)
	switch {
	case !number || stored == shown:
		return stored
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case isDate(shown):
		if moment, err := excelize.ExcelDateToTime(x, from1904); err == nil {
			return spellDate(moment, x)
		}
	}
	return column.Format(x)
}

// isDate looks for digits on both sides of a date's marks, or a month's name.
func isDate(shown string) bool {
	shown = strings.Trim(shown, "-() ")
	if isNumber(shown) || strings.ContainsAny(shown, "%$€£") {
		return false
	}
	for month := time.January; month <= time.December; month++ {
		if strings.Contains(shown, month.String()[:3]) {
			return true
		}
	}
	return strings.Contains(shown, ":") || strings.Count(shown, "/") == 2 || strings.Count(shown, "-") == 2 || strings.Count(shown, ".") == 2
}

func spellDate(moment time.Time, days float64) string {
	switch {
	case days < 1:
		return time.Time{}.Add(time.Duration(math.Round(days*86_400_000)) * time.Millisecond).Format("15:04:05.999")
	case days == math.Trunc(days):
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}
