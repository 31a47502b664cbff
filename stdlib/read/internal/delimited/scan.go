package delimited

import (
	"strings"

	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/sheet"
	"cogpad/stdlib/read/internal/source"
)

// A scanner splits delimited text. Unlike encoding/csv it tells quoted cells
// from bare ones, and takes runs of spaces, lone CRs and R's \" too.
type scanner struct {
	in        *source.File
	text      string
	at, line  int
	firstLine int
	separator byte
	commented bool // the last record was a comment, by the options
}

// scan splits a text that comes in parts, each starting on the line where the one before ended.
func scan(in source.File, parts []string, separator byte) sheet.Records {
	return func(yield func(*sheet.Record, error) bool) {
		s := scanner{in: &in, line: 2, firstLine: in.FirstLine(), separator: separator}
		var r sheet.Record
		for i, text := range parts {
			continued, from := i > 0, s.line-1
			for s.text, s.at, s.line = text, 0, from; s.at < len(s.text) && (in.LastRow == 0 || s.line <= in.LastRow); {
				if err := s.record(&r); err != nil {
					yield(nil, err)
					return
				}
				// A lone "" is how a table of one column writes a missing value.
				if r.Extent() == 0 && (len(r.Cells) != 1 || !r.Quoted[0]) {
					r.AfterGap = r.AfterGap || !s.commented && !(continued && r.Line == from)
					continue
				}
				if !yield(&r, nil) {
					return
				}
				r.AfterGap = false
			}
		}
	}
}

// Split gives the cells of one line, up to the last that is not empty. It is nil if their quotes do not pair up.
func Split(line string, separator byte) []string {
	var r sheet.Record
	if s := (scanner{in: new(source.File), text: line, separator: separator}); s.cells(&r) != nil {
		return nil
	}
	return r.Cells[:r.Extent()]
}

func (s *scanner) record(r *sheet.Record) error {
	r.Line, r.Cells, r.Quoted, r.Swallows = s.line, r.Cells[:0], r.Quoted[:0], false
	s.skipPadding()
	start := s.at
	rest := s.text[start:]
	r.Hashed = s.mayBeComment(rest) && s.in.Comment == "" && !s.in.NoComments
	s.commented = s.in.Comment != "" && strings.HasPrefix(rest, s.in.Comment) && r.Line != s.in.Header
	if s.commented || r.Line < s.firstLine || source.IsFence(rest) {
		s.skipLine()
		return nil
	}
	if r.Hashed { // a quotation mark in a comment must not reach past its line
		line, _ := source.CutLine(rest)
		within := scanner{in: s.in, text: line, line: s.line, separator: s.separator}
		if within.cells(r) != nil {
			r.Cells, r.Quoted = append(r.Cells[:0], line), append(r.Quoted[:0], false)
		}
		s.skipLine()
		return nil
	}
	if err := s.cells(r); err != nil {
		return err
	}
	if s.line > r.Line && len(r.Cells) > 1 {
		r.Swallows = true
		for line := range strings.Lines(s.text[start:s.at]) {
			r.Swallows = r.Swallows && strings.Count(line, string(s.separator)) == len(r.Cells)-1
		}
	}
	s.skipLine()
	return nil
}

func (s *scanner) mayBeComment(rest string) bool {
	if strings.HasPrefix(rest, "#") {
		return s.separator == sheet.Spaces || len(rest) == 1 || rest[1] != s.separator
	}
	if !strings.HasPrefix(rest, "%") && !strings.HasPrefix(rest, "//") || s.separator == sheet.NoSeparator {
		return false
	}
	// "% correct" may start a header, so MATLAB's comments must not look like rows.
	line, _ := source.CutLine(rest)
	return sheet.IsPadding(s.separator) || strings.IndexByte(line, s.separator) < 0
}

func (s *scanner) skipLine() {
	if strings.HasPrefix(s.text[s.at:], "\n") {
		s.at, s.line = s.at+1, s.line+1
		return
	}
	_, rest := source.CutLine(s.text[s.at:])
	s.at, s.line = len(s.text)-len(rest), s.line+1
}

func (s *scanner) skipPadding() {
	for s.at < len(s.text) && (s.text[s.at] == ' ' || s.text[s.at] == '\t' && s.separator != '\t') {
		s.at++
	}
}

func (s *scanner) atLineEnd() bool {
	return s.at == len(s.text) || s.text[s.at] == '\n' || s.text[s.at] == '\r'
}

func (s *scanner) cells(r *sheet.Record) error {
	for {
		cell, quoted := "", false
		if s.at < len(s.text) && s.text[s.at] == '"' {
			var err error
			if cell, quoted, err = s.quotedCell(); err != nil {
				return err
			}
		}
		if !quoted {
			cell = s.bareCell()
		}
		r.Cells, r.Quoted = append(r.Cells, cell), append(r.Quoted, quoted)
		if len(r.Cells) > grid.MostColumns {
			return s.in.ErrorAt(r.Line, "this row has more than %d cells, which is the limit", grid.MostColumns)
		}
		if s.skipPadding(); s.atLineEnd() {
			return nil
		}
		if !sheet.IsPadding(s.separator) {
			s.at++
			s.skipPadding()
		}
	}
}

func (s *scanner) bareCell() string {
	text, end, also := s.text, s.at, s.separator
	if sheet.IsPadding(also) {
		also = '\t'
	}
	for separator := s.separator; end < len(text); end++ {
		if c := text[end]; c == separator || c <= ' ' &&
			(c == also || c == '\n' || c == '\r' || separator == sheet.Gaps && strings.HasPrefix(text[end:], "  ")) {
			break
		}
	}
	cell := text[s.at:end]
	s.at = end
	return source.Trim(cell)
}

// quotedCell reads from an opening quotation mark. It reports false, having
// read nothing, if the mark is just part of a bare cell, as in "yes" or "no".
func (s *scanner) quotedCell() (string, bool, error) {
	body := s.text[s.at+1:]
	end, doubled := closingQuote(body)
	if end >= 0 && s.endsCell(body[end+1:]) {
		cell := body[:end]
		s.at += end + 2
		if strings.ContainsAny(cell, "\r\n") {
			s.line += source.LineBreaks(cell)
			cell = strings.ReplaceAll(cell, "\r\n", "\n")
		}
		if doubled {
			cell = strings.ReplaceAll(cell, `""`, `"`)
		}
		return cell, true, nil
	}
	if end := closingEscapedQuote(body); end >= 0 && s.endsCell(body[end+1:]) {
		s.at += end + 2
		return strings.ReplaceAll(body[:end], `\"`, `"`), true, nil
	}
	if end >= 0 && !strings.ContainsAny(body[:end], "\r\n") {
		return "", false, nil
	}
	return "", false, s.in.ErrorAt(s.line, `a cell starts with a quotation mark that is not closed; `+
		`a mark that is part of the text is written twice, inside quotes: """a"`)
}

// closingQuote finds the first mark that is not written twice, or gives -1.
func closingQuote(body string) (end int, doubled bool) {
	for {
		next := strings.IndexByte(body[end:], '"')
		if next < 0 {
			return -1, doubled
		}
		if end += next; !strings.HasPrefix(body[end:], `""`) {
			return end, doubled
		}
		end, doubled = end+2, true
	}
}

// closingEscapedQuote finds the line's first mark with no \ before it, or gives -1.
func closingEscapedQuote(body string) int {
	for i := 0; i < len(body) && body[i] != '\n' && body[i] != '\r'; i++ {
		if body[i] == '"' && (i == 0 || body[i-1] != '\\') {
			return i
		}
	}
	return -1
}

func (s *scanner) endsCell(rest string) bool {
	after := scanner{text: rest, separator: s.separator}
	after.skipPadding()
	return after.atLineEnd() || rest[after.at] == s.separator || sheet.IsPadding(s.separator) && after.at > 0
}
