package sheet

import (
	"slices"
	"sync"

	"cogpad/stdlib/read/internal/source"
)

// A layout says where in a sheet the table is, and what its rows look like.
type layout struct {
	names      []string // nil if no line names the columns
	header     []string // the header as written, which may come again further down
	headerLine int
	firstLine  int
	width      int
	numeric    []bool // for each column, whether it holds numbers
	hasNumbers bool
	bare       bool                   // every row below the header may be a comment, so numeric says nothing
	leads      func() map[string]bool // the rows' first cells
	quotesAll  bool                   // quotes then say nothing about a cell
	padded     bool                   // spaces separate the cells
	ePrime     bool
}

// findLayout seeks the header among a sheet's first rows, and judges them by all the rest.
func findLayout(in source.File, all Records, separator byte) (layout, error) {
	first := Sample(all)
	typedAbove := belowEPrimeTypes(first)
	if in.Header == 0 && !in.NoHeader {
		in.Header = typedAbove
	}
	if in.Header > 0 {
		first = slices.DeleteFunc(first, func(r *Record) bool { return r.Line < in.Header })
		if len(first) == 0 || first[0].Line != in.Header {
			return layout{}, in.ErrorAt(in.Header, "Header points to this line, which is empty")
		}
	}
	rows := WithoutComments(first)
	if in.Header > 0 && first[0].Hashed {
		rows = append([]*Record{first[0]}, rows...)
	}
	if len(rows) == 0 && len(first) > 0 {
		return layout{}, in.Errorf("there is no table: the file has no rows but comments; " +
			"if those are data, use read.Options{NoComments: true}")
	} else if len(rows) == 0 {
		return layout{}, in.Errorf("there is no table: the file has no rows")
	}
	if in.Header == 0 && !in.NoHeader {
		rows = joinLevels(rows)
	}
	s := newSurvey(rows, all)
	start, named := 0, in.Header > 0
	if !named && !(in.NoHeader && in.FirstRow > 0) {
		var err error
		if start, err = top(in, s); err == nil && !in.NoHeader {
			named, err = isHeader(in, s, start)
		}
		if err != nil {
			return layout{}, err
		}
	}
	l := s.layoutFrom(start)
	l.padded, l.ePrime = IsPadding(separator), typedAbove > 0 || isEPrimeExport(rows[:start+1])
	switch top, body := rows[start], rows[start+1:]; {
	case named && top.Hashed:
		if len(body) > 0 {
			l.names = commentedNames([]*Record{top, body[0]}, body[0])
		}
		if l.names == nil {
			l.names = top.Cells
		}
		l.headerLine, l.firstLine, l.width = top.Line, top.Line+1, len(l.names)
	case named:
		l.header, l.names, l.headerLine, l.firstLine = top.Cells, top.Cells, top.Line, top.Line+1
		if hasRowNames(top, s.below(start), separator) {
			l.names, l.width = append([]string{""}, top.Cells...), l.width+1
		}
		if in.FirstRow == 0 {
			l.firstLine = belowLabels(in, s, start, separator)
		}
	default:
		if l.width = max(l.width, UsualWidth(rows[start:])); !in.NoHeader {
			l.names = commentedNames(first, top)
		}
		if l.names != nil {
			l.headerLine = first[slices.Index(first, top)-1].Line
		}
	}
	l.firstLine = max(l.firstLine, in.FirstRow)
	return l, nil
}

// layoutFrom describes the table whose first row, header or not, is row start.
func (s survey) layoutFrom(start int) layout {
	rows := s.rows[start:]
	l := layout{
		firstLine: rows[0].Line, width: len(rows[0].Cells), bare: len(rows) == 1,
		numeric: s.numeric, hasNumbers: slices.Contains(s.numeric, true),
	}
	l.quotesAll = l.hasNumbers
	for r := range s.below(start - 1) {
		if l.quotesAll = l.quotesAll && !slices.Contains(r.Quoted[:r.Extent()], false); !l.quotesAll {
			break
		}
	}
	l.leads = sync.OnceValue(func() map[string]bool {
		leads := map[string]bool{}
		for r := range s.below(start - 1) {
			leads[r.Cells[0]] = true
		}
		return leads
	})
	return l
}

// belowLabels is the first line past the header, which is row start, and any units or labels that go with it.
func belowLabels(in source.File, s survey, start int, separator byte) int {
	header, body := s.rows[start], s.rows[start+1:]
	switch {
	case len(body) > 0 && (isQualtrics(header, body) || s.isUnits(body[0])):
		if len(body) > 1 && isImportIDs(body[1]) {
			return body[1].Line + 1
		}
		return body[0].Line + 1
	case len(body) > 1 && s.isLabels(start+1) && (separator != 0 || !header.Quoted[0]):
		in.WarnAt(body[0].Line, "this row has words over every column of numbers, and is left out as labels; "+
			"to keep it, use read.Options{FirstRow: %d}", body[0].Line)
		return body[0].Line + 1
	}
	return header.Line + 1
}
