package sweep

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"cogpad/internal/escape"
	"cogpad/stdlib/record"
)

// mostNamed bounds a list of missing or failed points.
const mostNamed = 100

// ErrIncomplete says that some points failed or have not run. They have been named.
var ErrIncomplete = errors.New("the sweep is incomplete")

// Merge writes the rows of a folder's finished points as one CSV, in the grid's
// order, each led by its parameters. It names any other points on stderr.
func Merge(dir string, stdout, stderr io.Writer) error {
	f, err := openFolder(dir)
	if info, statErr := os.Stat(dir); statErr != nil {
		return fmt.Errorf("there is no folder %q", dir)
	} else if !info.IsDir() || errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s holds no sweep: expected the folder that cogpad sweep was given as --out", dir)
	} else if err != nil {
		return err
	}
	x, err := f.readIndex()
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(stdout, 1<<16)
	rows, err := f.writeRows(x, out)
	if err := errors.Join(err, out.Flush()); err != nil {
		return err
	}
	return f.account(x, rows, stderr)
}

func (f *folder) writeRows(x *index, out *bufio.Writer) (rows int, err error) {
	header, places := f.header(x)
	writeRow := func(cells []string) { out.WriteString(strings.Join(cells, ",") + "\n") }
	for i, name := range header {
		if header[i], err = record.Cell(name); err != nil {
			return 0, err
		}
	}
	writeRow(header)
	leads := make([][]string, len(f.Grid))
	for i, a := range f.Grid {
		if leads[i], err = a.cells(); err != nil {
			return 0, err
		}
	}
	cells := make([]string, len(header))
	for point, e := range x.points {
		if !e.finished() {
			continue
		}
		r, err := x.load(point)
		if err != nil {
			return rows, err
		}
		for i, place := range f.Grid.places(point) {
			cells[i] = leads[i][place]
		}
		for _, block := range r.Blocks {
			for i := len(f.Grid); i < len(cells); i++ {
				cells[i] = record.Missing
			}
			for _, row := range block.Rows {
				for j, cell := range row {
					cells[places[block.Columns[j]]] = cell
				}
				writeRow(cells)
				rows++
			}
		}
	}
	return rows, nil
}

// header lists the parameters, then the recorded columns in the order that the
// grid meets them, and gives the place of each recorded one.
func (f *folder) header(x *index) (header []string, places map[string]int) {
	for _, a := range f.Grid {
		header = append(header, a.Name)
	}
	places = map[string]int{}
	for _, e := range x.points {
		for _, name := range e.columns {
			if _, known := places[name]; !known {
				places[name], header = len(header), append(header, name)
			}
		}
	}
	for _, a := range f.Grid {
		if place, clashes := places[a.Name]; clashes {
			name := a.Name
			for slices.Contains(header, name) {
				name = "recorded." + name
			}
			header[place] = name
		}
	}
	return header, places
}

// cells spells an axis's values for a CSV file.
func (a Axis) cells() (cells []string, err error) {
	cells = slices.Clone(a.Values)
	for i, value := range cells {
		switch _, notNumber := strconv.ParseFloat(value, 64); {
		case a.Type == "bool":
			cells[i], err = record.Cell(value == "true")
		case a.Type == "string" || notNumber != nil:
			cells[i], err = record.Cell(value)
		}
		if err != nil {
			return nil, err
		}
	}
	return cells, nil
}

func (f *folder) account(x *index, rows int, stderr io.Writer) error {
	say := func(format string, args ...any) { fmt.Fprintln(stderr, escape.Line(fmt.Sprintf(format, args...))) }
	var missing, failed int
	for point, e := range x.points {
		switch {
		case e.missing():
			if missing++; missing <= mostNamed {
				say("missing: %s", f.Grid.describe(point))
			}
		case e.failure != "":
			if failed++; failed <= mostNamed {
				first, _, _ := strings.Cut(e.failure, "\n")
				say("failed: %s: %s", f.Grid.describe(point), first)
			}
		}
	}
	if missing+failed == 0 {
		if rows == 0 {
			say("warning: no point recorded a row; the script must call Record")
		}
		return nil
	}
	if unnamed := max(missing-mostNamed, 0) + max(failed-mostNamed, 0); unnamed > 0 {
		say("and %d more", unnamed)
	}
	for _, place := range x.damaged[:min(len(x.damaged), mostNamed)] {
		say("%s is damaged, so its point counts as missing", place)
	}
	advice := "Run the same sweep again to finish it"
	if failed > 0 {
		advice += ", with --retry for the failed points"
	}
	say("The rows are incomplete: of %s, %d missing and %d failed. %s.", counted(len(x.points), "point"), missing,
		failed, advice)
	return ErrIncomplete
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
