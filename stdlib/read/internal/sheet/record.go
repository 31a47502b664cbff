package sheet

import (
	"iter"
	"slices"
)

// The separators of padded text.
const (
	Spaces = ' '  // any run of spaces and tabs
	Gaps   = '\f' // the same, except a single space
)

// NoSeparator splits nothing, for a table of one column: cells end at line ends anyway.
const NoSeparator = '\n'

// IsPadding reports whether a separator is Spaces or Gaps.
func IsPadding(separator byte) bool { return separator == Spaces || separator == Gaps }

// A Record is one row of a file that is not blank.
type Record struct {
	Line     int
	Cells    []string
	Quoted   []bool
	AfterGap bool // a blank row comes before it
	Hashed   bool // it starts with #, % or //, and may be a comment
	// Swallows marks a quoted cell that runs over lines which all look like rows.
	Swallows bool
}

// Records can be ranged over more than once. A record is valid until the next.
type Records = iter.Seq2[*Record, error]

func (r *Record) clone() *Record {
	c := *r
	c.Cells, c.Quoted = slices.Clone(r.Cells), slices.Clone(r.Quoted)
	return &c
}

// Cell is "" past the end of the record.
func (r *Record) Cell(j int) string {
	if j < len(r.Cells) {
		return r.Cells[j]
	}
	return ""
}

// Filled is the number of cells that are not empty.
func (r *Record) Filled() int {
	n := 0
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// Extent is the number of cells up to the last that is not empty.
func (r *Record) Extent() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1] == "" {
		n--
	}
	return n
}

// Sample copies the first records, among which the header is. Lines of one cell may be a long
// preamble, so it reads further through those. It stops at an error, which reading the whole file will meet again.
func Sample(rows Records) []*Record {
	const enoughRows, enoughCells, longestPreamble = 300, 300_000, 5000
	var first []*Record
	plain, cells := 0, 0
	for r, err := range rows {
		if err != nil || plain == enoughRows || cells > enoughCells && plain > 10 {
			break
		}
		if !r.Hashed {
			if cells += len(r.Cells); len(r.Cells) > 1 || len(first) > longestPreamble {
				plain++
			}
		} else if n := len(first); n > 0 && first[n-1].Hashed { // only the last of a run can be a header
			r.AfterGap = r.AfterGap || first[n-1].AfterGap
			first = first[:n-1]
		}
		first = append(first, r.clone())
	}
	return first
}

// WithoutComments leaves out the records that may be comments.
func WithoutComments(first []*Record) []*Record {
	return slices.DeleteFunc(slices.Clone(first), func(r *Record) bool { return r.Hashed })
}

// Widths counts rows by their numbers of cells.
type Widths struct {
	// Usual is the number of cells in the rows that hold most of the cells.
	Usual  int
	counts []int
	rows   int
}

// Add counts a row.
func (w *Widths) Add(r *Record) {
	n := len(r.Cells)
	w.counts = append(w.counts, make([]int, max(n+1-len(w.counts), 0))...)
	if w.counts[n]++; w.counts[n]*n >= w.counts[w.Usual]*w.Usual {
		w.Usual = n
	}
	w.rows++
}

// Share is that of the rows which have the usual width.
func (w *Widths) Share() float64 {
	if w.rows == 0 {
		return 0
	}
	return float64(w.counts[w.Usual]) / float64(w.rows)
}

// UsualWidth is the Usual of some rows' Widths.
func UsualWidth(rows []*Record) int {
	var w Widths
	for _, r := range rows {
		w.Add(r)
	}
	return w.Usual
}
