package read

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/table"
)

// Table reads a table: text with commas, tabs, semicolons, bars or spaces
// between its cells, an Excel workbook (.xlsx), JSON records, an E-Prime log or
// a NumPy matrix.
//
// It finds the header below any title, comments or smaller table, and names the
// columns V1, V2 and so on if there is none. NA, None, NaN and empty cells are
// missing. A column with a cell that is no number is text, and its Floats then
// gives that cell's file and line. Options settles what a file leaves in doubt.
//
// The limits are 1 GB of text or 256 MB of unzipped workbook, 100,000 columns
// and 250 million cells.
func Table(h *host.Host, path string) (*table.Table, error) { return Options{}.Table(h, path) }

// Table is read.Table with these options.
func (o Options) Table(h *host.Host, path string) (*table.Table, error) {
	columns, err := inputOf(h, path, o).table()
	if err != nil {
		return nil, err
	}
	return table.From(columns)
}

func (o Options) check() error {
	switch {
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return fmt.Errorf(`the Decimal mark is %q; expected "." or ","`, o.Decimal)
	case o.Header < 0 || o.FirstRow < 0 || o.LastRow < 0:
		return errors.New("the lines Header, FirstRow and LastRow count from 1; for a file with no header, use NoHeader: true")
	case o.Header > 0 && o.NoHeader:
		return errors.New("the options have both Header and NoHeader; expected one of them")
	case o.FirstRow > 0 && o.FirstRow <= o.Header:
		return fmt.Errorf("FirstRow is %d; expected a line below the Header, which is %d", o.FirstRow, o.Header)
	case o.LastRow > 0 && o.LastRow < max(o.Header, o.FirstRow):
		return fmt.Errorf("LastRow is %d; expected a line below Header and FirstRow", o.LastRow)
	case slices.Contains(o.Names, ""):
		return errors.New("one of the Names is empty")
	}
	return nil
}

// exportAdvice says how to get a table out of the formats that we do not read.
var exportAdvice = map[string]string{
	".xls":      "in Excel, save it as .xlsx",
	".ods":      "save it as .xlsx or CSV",
	".sav":      "in SPSS, export it as CSV",
	".dta":      "in Stata, use export delimited",
	".rds":      "in R, use write.csv",
	".rdata":    "in R, use write.csv",
	".mat":      "in MATLAB, use writetable",
	".edat":     "in E-DataAid, export it as text, or read the .txt log beside it",
	".edat2":    "in E-DataAid, export it as text, or read the .txt log beside it",
	".edat3":    "in E-DataAid, export it as text, or read the .txt log beside it",
	".psydat":   "read the .csv file that PsychoPy saved beside it",
	".rda":      "in R, use write.csv",
	".sas7bdat": "in SAS, export it as CSV",
	".jasp":     "in JASP, export the data as CSV",
	".omv":      "in jamovi, export it as CSV",
	".numbers":  "in Numbers, export it as CSV or .xlsx",
	".parquet":  "in pandas, use to_csv",
	".feather":  "in pandas, use to_csv",
	".pkl":      "in pandas, use to_csv",
	".npz":      "unzip it, and read the .npy files in it",
	".zip":      "unzip it first",
	".md":       "Markdown is for reading by eye; save the data as CSV",
	".tex":      "LaTeX is for typesetting; save the data as CSV",
	".facts":    "use read.Facts",
}

func (in input) table() ([]column.Column, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	if in.extension() == ".npy" {
		return in.arrayColumns()
	}
	if in.isWorkbook() {
		s, err := in.workbook()
		if err != nil {
			return nil, err
		}
		return in.columns(s)
	}
	text, err := in.tableText()
	switch start := strings.TrimSpace(text[:min(len(text), 200)]); {
	case err != nil:
		return nil, err
	case strings.HasPrefix(start, ePrimeHeaderStart):
		return in.ePrimeLog(text)
	case in.isJSON() || strings.HasPrefix(start, `[{"`) || strings.HasPrefix(start, `{"`):
		return in.json(text)
	}
	s, err := in.textSheet(text)
	if err != nil {
		return nil, err
	}
	return in.columns(s)
}

func (in input) isWorkbook() bool { return in.extension() == ".xlsx" || in.extension() == ".xlsm" }

func (in input) isJSON() bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, in.extension())
}

func (in input) tableText() (string, error) {
	advice, foreign := exportAdvice[in.extension()]
	if foreign && in.extension() != ".xls" { // many programs call tab-separated text .xls
		return "", in.errorf("this is not a kind of table that cogpad reads; %s", advice)
	}
	if in.Sheet != "" {
		return "", in.errorf("Sheet is %q, but only an .xlsx file has sheets", in.Sheet)
	}
	text, err := in.text(tableLimit)
	if foreign && errors.Is(err, errNotText) {
		return "", in.errorf("this is not a kind of table that cogpad reads; %s", advice)
	}
	return text, err
}

func (in input) textSheet(text string) (sheet, error) {
	rows, separator, err := in.delimited(text)
	// Blank lines must not reserve more room than the text could fill.
	width, _ := usualWidth(withoutComments(sample(in.scan(text, separator))))
	return sheet{rows, separator, min(strings.Count(text, "\n")+1, len(text)/max(width, 1)), len(text)}, err
}
