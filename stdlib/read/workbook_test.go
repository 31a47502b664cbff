package read

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(book.SetCellValue("Sheet1", "A1", "A cover sheet"))
	must(book.NewSheet("Trials"))
	must(book.NewSheet("Notes"))
	for cell, row := range map[string][]any{
		"B1": {"Experiment 1"},
		"B3": {"id", "rt", "ok", "day"},
		"B4": {"007", 0.123456789012, true, time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)},
		"B6": {8, "NA", false},
		"B7": {9, 1234.5, true, time.Date(2024, 2, 1, 9, 30, 0, 0, time.UTC)},
	} {
		check(book.SetSheetRow("Trials", cell, &row))
	}
	check(book.SetCellStyle("Trials", "C4", "C7", must(book.NewStyle(&excelize.Style{NumFmt: 4})))) // #,##0.00
	for cell, value := range map[string]any{"A1": "rt", "A2": 1, "A3": "slow", "A4": 2, "B1": "typed", "B2": 1.234,
		"B3": "0,5", "C1": "grouped", "C2": "1.250", "C3": 980} {
		check(book.SetCellValue("Notes", cell, value))
	}
	f := newFolder(t)
	f.write("a.xlsx", must(book.WriteToBuffer()).String())

	const want = `id=[7 8 9] rt=[0.123456789012 NaN 1234.5] ok=bool[1 0 1] day=["2024-01-31" "" "2024-02-01 09:30:00"]`
	if got := dump(must(Table(f.Host, "a.xlsx"))); got != want {
		t.Errorf("got  %s\nexpected %s", got, want)
	}
	if len(f.warnings) != 1 || !strings.Contains(f.warnings[0], `Sheet: "Notes"`) {
		t.Errorf("warnings: %q", f.warnings)
	}
	_, err := must(Options{Sheet: "notes"}.Table(f.Host, "a.xlsx")).Floats("rt")
	wantError(t, err, `a.xlsx:3: column "rt" holds "slow"`)
	for _, decimal := range []string{"", ","} {
		if got := must(must(Options{Sheet: "Notes", Decimal: decimal}.Table(f.Host,
			"a.xlsx")).Floats("typed")); got[0] != 1.234 || got[1] != 0.5 {
			t.Errorf("with Decimal %q, got %v", decimal, got)
		}
	}
	_, err = must(Options{Sheet: "Notes"}.Table(f.Host, "a.xlsx")).Floats("grouped")
	wantError(t, err, "thousands")
	if got := must(must(Options{Sheet: "Notes", Decimal: ",", LastRow: 2}.Table(f.Host,
		"a.xlsx")).Floats("rt")); len(got) != 1 {
		t.Errorf("up to row 2, got %v", got)
	}
	if got := must(must(Options{Sheet: "Notes", Decimal: ","}.Table(f.Host,
		"a.xlsx")).Floats("grouped")); got[0] != 1250 {
		t.Errorf("got %v, expected 1250 first", got)
	}
	_, err = Options{Sheet: "Trails"}.Table(f.Host, "a.xlsx")
	wantError(t, err, `did you mean "Trials"`)
}

func TestMergedCells(t *testing.T) {
	book := excelize.NewFile()
	for cell, row := range map[string][]any{
		"A1": {"Experiment 1"},
		"A2": {"id", "Result"},
		"B3": {"rt", "block"},
		"A4": {"ann", 510, 1},
		"B5": {520},
		"A6": {"bob", 530},
		"B7": {540, 2},
	} {
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	for from, to := range map[string]string{"A1": "C1", "A2": "A3", "B2": "C2", "A4": "A5", "A6": "A7", "C4": "C6"} {
		if err := book.MergeCell("Sheet1", from, to); err != nil {
			t.Fatal(err)
		}
	}
	f := newFolder(t)
	const want = `id=["ann" "ann" "bob" "bob"] rt=[510 520 530 540] block=[1 1 1 2]`
	if got := dump(must(Table(f.Host, f.write("a.xlsx", must(book.WriteToBuffer()).String())))); got != want ||
		f.warnings != nil {
		t.Errorf("got  %s\nexpected %s\nwarnings: %q", got, want, f.warnings)
	}
}

func TestAWorkbookWithNoFormats(t *testing.T) {
	f := newFolder(t)
	for want, last := range map[string]any{"7": 7, "true": true,
		"2024-01-31": time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)} {
		book := excelize.NewFile()
		if err := errors.Join(book.SetSheetRow("Sheet1", "A1", &[]any{"x", "last"}),
			book.SetCellDefault("Sheet1", "A2", "1.1000000000000001"), book.SetCellValue("Sheet1", "B2",
				last)); err != nil {
			t.Fatal(err)
		}
		tab := must(Table(f.Host, f.write("a.xlsx", must(book.WriteToBuffer()).String())))
		if x, got := must(tab.Strings("x"))[0], must(tab.Strings("last"))[0]; x != "1.1" || got != want {
			t.Errorf("got %s and %s, expected 1.1 and %s", x, got, want)
		}
	}
}

func TestCellsByTheirNumberFormat(t *testing.T) {
	const moment = 45356 + (14*3600+7*60+9.25)/86400
	tests := []struct {
		format   string
		builtIn  int
		value    any
		expected string
	}{
		{"yyyymmdd", 0, 45356, "2024-03-05"}, {"[$-407]d. mmmm", 0, 45356, "2024-03-05"},
		{"mmm", 0, 45356, "2024-03-05"},
		{"dddd", 0, 59, "1900-02-28"}, {"", 31, 45356, "2024-03-05"}, {"", 14, "2024", "2024"}, {"", 14, true, "true"},
		{"d/m/yy", 0, moment, "2024-03-05 14:07:09.25"}, {"hh:mm", 0, moment, "2024-03-05 14:07:09.25"},
		{`hh"h"mm`, 0, 0.59375, "14:15:00"}, {"h AM/PM", 0, 0, "00:00:00"},
		{"mm:ss.000", 0, 1.25 / 86400, "00:00:01.25"},
		{"[h]:mm", 0, 1.5, "36:00:00"}, {"[mm]", 0, -0.25, "-06:00:00"}, {"", 46, 2, "48:00:00"},
		{`0.0" msec."`, 0, 512.25, "512.25"}, {`"May: "0`, 0, 3, "3"}, {`0\ \m\s`, 0, 3, "3"}, {"0.0 ms", 0, 3, "3"},
		{"[Red]0.0;[Blue]-0.0", 0, -1.25, "-1.25"}, {"0.0E+00", 0, 1234, "1234"}, {"# ?/?", 0, 1.5, "1.5"},
		{"", 10, 0.125, "0.125"}, {`General" days"`, 0, 2, "2"}, {"00-00-00", 0, 123456, "123456"}, {";;;", 0, 7, "7"},
	}
	book := excelize.NewFile()
	for j, test := range tests {
		style := &excelize.Style{NumFmt: test.builtIn}
		if test.format != "" {
			style.CustomNumFmt = &test.format
		}
		cell := must(excelize.CoordinatesToCellName(j+1, 1))
		err := errors.Join(book.SetCellValue("Sheet1", cell, test.value),
			book.SetCellStyle("Sheet1", cell, cell, must(book.NewStyle(style))))
		if err != nil {
			t.Fatal(err)
		}
	}
	f := newFolder(t)
	tab := must(Options{NoHeader: true}.Table(f.Host, f.write("a.xlsx", must(book.WriteToBuffer()).String())))
	for j, test := range tests {
		if got := must(tab.Strings(tab.Columns()[j]))[0]; got != test.expected {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
