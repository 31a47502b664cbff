package read

import (
	"errors"
	"slices"
	"strings"

	"cogpad/stdlib/read/internal/delimited"
	"cogpad/stdlib/read/internal/eprime"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/jsontable"
	"cogpad/stdlib/read/internal/matlab"
	"cogpad/stdlib/read/internal/npy"
	"cogpad/stdlib/read/internal/rdata"
	"cogpad/stdlib/read/internal/source"
	"cogpad/stdlib/read/internal/workbook"
)

// exportAdvice says how to get a table out of the formats that we do not read.
var exportAdvice = map[string]string{
	".xls":      "in Excel, save it as .xlsx",
	".ods":      "save it as .xlsx or CSV",
	".sav":      "in SPSS, export it as CSV",
	".dta":      "in Stata, use export delimited",
	".edat":     "in E-DataAid, export it as text, or read the .txt log beside it",
	".edat2":    "in E-DataAid, export it as text, or read the .txt log beside it",
	".edat3":    "in E-DataAid, export it as text, or read the .txt log beside it",
	".psydat":   "read the .csv file that PsychoPy saved beside it",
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

// table hands the file to the package for its format, which it tells by the extension and the first bytes.
func (in input) table() (grid.Table, error) {
	if err := in.check(); err != nil {
		return grid.Table{}, err
	}
	switch in.Extension() {
	case ".npy":
		return in.as("NumPy", npy.Table)
	case ".mat":
		return in.as("MATLAB", matlab.Table)
	case ".rds", ".rda", ".rdata":
		return in.as("R", rdata.Table)
	case ".xlsx", ".xlsm":
		return in.as("Excel", func(in source.File) (grid.Table, error) {
			s, err := workbook.Open(in)
			if err != nil {
				return grid.Table{}, err
			}
			return s.Table(in)
		})
	}
	text, err := in.tableText()
	if err != nil {
		return grid.Table{}, err
	}
	text, unwrapped := jsontable.Unwrap(text)
	switch start := strings.TrimSpace(text[:min(len(text), 200)]); {
	case eprime.IsLog(start) && in.Sheet == "":
		return in.as("E-Prime log", func(in source.File) (grid.Table, error) { return eprime.Table(in, text) })
	case in.isJSON() && !unwrapped || jsontable.Starts(start):
		return in.as("JSON", func(in source.File) (grid.Table, error) { return jsontable.Table(in, text) })
	case in.Sheet != "":
		return grid.Table{}, in.Errorf("Sheet is %q, but a text file has only one table", in.Sheet)
	}
	return in.as("text", func(in source.File) (grid.Table, error) {
		s, err := delimited.Open(in, text)
		if err != nil {
			return grid.Table{}, err
		}
		return s.Table(in)
	})
}

func (in input) as(format string, read func(source.File) (grid.Table, error)) (grid.Table, error) {
	t, err := read(in.File)
	t.Layout.Format = format
	return t, err
}

func (in input) isWorkbook() bool { return in.Extension() == ".xlsx" || in.Extension() == ".xlsm" }

func (in input) isJSON() bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, in.Extension())
}

func (in input) tableText() (string, error) {
	advice, foreign := exportAdvice[in.Extension()]
	if !foreign || in.Extension() == ".xls" { // many programs call tab-separated text .xls
		if text, err := in.ReadText(source.TableLimit); !foreign || !errors.Is(err, source.ErrNotText) {
			return text, err
		}
	}
	return "", in.Errorf("this is not a kind of table that cogpad reads; %s", advice)
}
