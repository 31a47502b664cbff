package read

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The separators of padded text.
const (
	spaces = ' '  // any run of spaces and tabs
	gaps   = '\f' // the same, except a single space
)

func isPadding(separator byte) bool { return separator == spaces || separator == gaps }

const mostColumns = 100_000

// A record is one row of a file that is not blank.
type record struct {
	line     int
	cells    []string
	quoted   []bool
	afterGap bool // a blank row comes before it
	hashed   bool // it starts with #, % or //, and may be a comment
	// swallows marks a quoted cell that runs over lines which all look like rows.
	swallows bool
}

// records can be ranged over more than once. A record is valid until the next.
type records = iter.Seq2[*record, error]

func (r *record) clone() *record {
	c := *r
	c.cells, c.quoted = slices.Clone(r.cells), slices.Clone(r.quoted)
	return &c
}

// cell is "" past the end of the record.
func (r *record) cell(j int) string {
	if j < len(r.cells) {
		return r.cells[j]
	}
	return ""
}

func (r *record) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// extent is the number of cells up to the last that is not empty.
func (r *record) extent() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// A scanner splits delimited text. Unlike encoding/csv it tells quoted cells
// from bare ones, and takes runs of spaces, lone CRs and R's \" too.
type scanner struct {
	in        input
	text      string
	at, line  int
	separator byte
}

func (in input) scan(text string, separator byte) records {
	return func(yield func(*record, error) bool) {
		s := scanner{in: in, text: text, line: 1, separator: separator}
		var r record
		for s.at < len(text) && !in.isPast(s.line) {
			if err := s.record(&r); err != nil {
				yield(nil, err)
				return
			}
			// A lone "" is how a table of one column writes a missing value.
			if r.extent() == 0 && (len(r.cells) != 1 || !r.quoted[0]) {
				r.afterGap = true
				continue
			}
			if !yield(&r, nil) {
				return
			}
			r.afterGap = false
		}
	}
}

func (s *scanner) record(r *record) error {
	r.line, r.cells, r.quoted, r.swallows = s.line, r.cells[:0], r.quoted[:0], false
	s.skipPadding()
	start := s.at
	rest := s.text[start:]
	r.hashed = s.mayBeComment(rest)
	if r.line < s.in.firstLine() || isFence(rest) {
		s.skipLine()
		return nil
	}
	if r.hashed { // a quotation mark in a comment must not reach past its line
		line, _ := cutLine(rest)
		within := scanner{in: s.in, text: line, line: s.line, separator: s.separator}
		if within.cells(r) != nil {
			r.cells, r.quoted = append(r.cells[:0], line), append(r.quoted[:0], false)
		}
		s.skipLine()
		return nil
	}
	if err := s.cells(r); err != nil {
		return err
	}
	if s.line > r.line && len(r.cells) > 1 {
		r.swallows = true
		for line := range strings.Lines(s.text[start:s.at]) {
			r.swallows = r.swallows && strings.Count(line, string(s.separator)) == len(r.cells)-1
		}
	}
	s.skipLine()
	return nil
}

func (s *scanner) mayBeComment(rest string) bool {
	if strings.HasPrefix(rest, "#") {
		return s.separator == spaces || len(rest) == 1 || rest[1] != s.separator
	}
	if !strings.HasPrefix(rest, "%") && !strings.HasPrefix(rest, "//") || s.separator == noSeparator {
		return false
	}
	// "% correct" may start a header, so MATLAB's comments must not look like rows.
	line, _ := cutLine(rest)
	return isPadding(s.separator) || strings.IndexByte(line, s.separator) < 0
}

func (o Options) isPast(line int) bool { return o.LastRow > 0 && line > o.LastRow }

// firstLine is the first line that the options leave to be read.
func (o Options) firstLine() int {
	if o.NoHeader {
		return o.FirstRow
	}
	return o.Header
}

func (s *scanner) skipLine() {
	if strings.HasPrefix(s.text[s.at:], "\n") {
		s.at, s.line = s.at+1, s.line+1
		return
	}
	_, rest := cutLine(s.text[s.at:])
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

func (s *scanner) cells(r *record) error {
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
		r.cells, r.quoted = append(r.cells, cell), append(r.quoted, quoted)
		if len(r.cells) > mostColumns {
			return s.in.errorAt(r.line, "this row has more than %d cells, which is the limit", mostColumns)
		}
		if s.skipPadding(); s.atLineEnd() {
			return nil
		}
		if !isPadding(s.separator) {
			s.at++
			s.skipPadding()
		}
	}
}

func (s *scanner) bareCell() string {
	text, end, also := s.text, s.at, s.separator
	if isPadding(also) {
		also = '\t'
	}
	for separator := s.separator; end < len(text); end++ {
		if c := text[end]; c == separator || c <= ' ' && (c == also || c == '\n' || c == '\r' || separator == gaps && strings.HasPrefix(text[end:], "  ")) {
			break
		}
	}
	cell := text[s.at:end]
	s.at = end
	return trim(cell)
}

// trim removes what cannot be seen from the ends of a cell.
func trim(cell string) string {
	visible := func(c byte) bool { return c > ' ' && c < utf8.RuneSelf }
	if cell == "" || visible(cell[0]) && visible(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\x1a' || r == '\ufeff' || r == '\u200b'
	})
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
			s.line += lineBreaks(cell)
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
	return "", false, s.in.errorAt(s.line, `a cell starts with a quotation mark that is not closed; a mark that is part of the text is written twice, inside quotes: """a"`)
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
	return after.atLineEnd() || rest[after.at] == s.separator || isPadding(s.separator) && after.at > 0
}
