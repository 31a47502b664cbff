// Package script is the .cog format: it splits source into entries, and reads
// and writes saved sessions.
package script

import (
	"fmt"
	"strings"
)

// Limits on source. An entry past one of them carries a Refusal.
const (
	MaxEntryBytes = 1 << 20
	MaxNesting    = 200    // of brackets
	MaxChain      = 10_000 // tokens of one expression, not counting finished items of its lists
)

// An Entry is one unit of input: Go source, or a line that starts with a colon.
type Entry struct {
	Source  string // whole lines, with no final line break
	Line    int    // where Source starts, counting from 1
	Above   string // the comment and blank lines since the previous entry, each with its line break
	Refusal error  // set if the entry is past a limit; Source is then empty
}

// IsCommand reports whether the entry is a command such as ":help".
func (e Entry) IsCommand() bool { return isCommand(e.Source) }

func isCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ":") }

// Split returns the entries of source. It only splits: text that can never
// parse is an entry too.
func Split(source string) []Entry {
	entries, _ := split(source)
	return entries
}

// Vet refuses source, which may be a whole Go file, if any entry or declaration
// in it is past a limit. The error starts with the name and the line.
func Vet(name, source string) error {
	for _, entry := range Split(source) {
		if entry.Refusal != nil {
			return fmt.Errorf("%s:%d: %w", name, entry.Line, entry.Refusal)
		}
	}
	return nil
}

// split also returns the comment lines after the last entry.
func split(source string) (entries []Entry, below string) {
	var s Splitter
	for line := range strings.Lines(source) {
		if entry, ok := s.Feed(line); ok {
			entries = append(entries, entry)
		}
	}
	if entry, ok := s.Flush(); ok {
		entries = append(entries, entry)
	}
	return entries, s.Below()
}

// A Splitter finds entries in lines as they arrive. The zero value is ready.
type Splitter struct {
	line    int // lines fed so far
	above   strings.Builder
	pending []string
	start   int // the line of pending[0]
	size    int
	shape   shape
	depths  []int // the number of open brackets before each line that still indents
	header  Entry // the previous entry, if it may be a header that lost its block
}

// Below returns the comment and blank lines since the last entry.
func (s *Splitter) Below() string { return s.above.String() }

// Pending reports whether an entry has begun and not ended.
func (s *Splitter) Pending() bool { return s.size > 0 }

// Indent is how many tabs the next line deserves: one for each line that has left brackets open.
func (s *Splitter) Indent() int {
	if s.InText() {
		return 0
	}
	return len(s.depths)
}

// InText reports whether the next line continues a raw string or a comment.
func (s *Splitter) InText() bool { return s.shape.closer != "" }

// Feed takes the next line, with or without its line break, and returns the
// entry that it ends, if any.
func (s *Splitter) Feed(line string) (Entry, bool) {
	line = strings.TrimRight(line, "\r\n")
	if s.line++; s.line == 1 {
		line = strings.TrimPrefix(line, "\uFEFF")
		if strings.HasPrefix(line, "#!") {
			s.above.WriteString(line + "\n")
			return Entry{}, false
		}
	}
	first := !s.Pending()
	if first {
		s.start = s.line
	}
	if s.size += len(line) + 1; s.size <= MaxEntryBytes {
		s.pending = append(s.pending, line)
	}
	if first && isCommand(line) {
		return s.Flush()
	}
	before := len(s.shape.open)
	s.shape.scan(line)
	if len(s.shape.open) > before {
		s.depths = append(s.depths, before)
	}
	for n := len(s.depths); n > 0 && s.depths[n-1] >= len(s.shape.open); n-- {
		s.depths = s.depths[:n-1]
	}
	switch {
	case s.InText():
		return Entry{}, false
	case s.shape.empty():
		for _, comment := range s.pending {
			s.above.WriteString(comment + "\n")
		}
		s.Discard()
		return Entry{}, false
	case s.shape.complete(), first && !s.shape.inBlock() && s.failsAlone(line):
		return s.Flush()
	}
	return Entry{}, false
}

func (s *Splitter) failsAlone(line string) bool {
	return s.refusal() != nil || s.shape.brokenQuote || neverParses(line[s.shape.statementStart:])
}

// Flush ends the pending entry, complete or not, as the end of input does.
func (s *Splitter) Flush() (Entry, bool) {
	if !s.Pending() {
		return Entry{}, false
	}
	entry := Entry{Line: s.start, Above: s.above.String(), Refusal: s.refusal()}
	if entry.Refusal == nil {
		entry.Source = strings.Join(s.pending, "\n")
	}
	// A block on the line after its "if" must fail with it, and not run unconditionally.
	if s.shape.startsWithBlock() && s.header.Source != "" && entry.Refusal == nil && !parses(s.header.Source) {
		entry = Entry{Source: s.header.Source + "\n" + entry.Above + entry.Source, Line: s.header.Line}
	}
	s.header = Entry{}
	if s.shape.startsWithHeader() {
		s.header = entry
	}
	s.above.Reset()
	s.Discard()
	return entry, true
}

// Discard drops the pending entry.
func (s *Splitter) Discard() { s.pending, s.size, s.shape, s.depths = nil, 0, shape{}, nil }

func (s *Splitter) refusal() error {
	switch {
	case s.size > MaxEntryBytes:
		return fmt.Errorf("this entry is longer than the limit of %d MB; "+
			"put data in a file and load it with the read package", MaxEntryBytes>>20)
	case s.shape.tooDeep:
		return fmt.Errorf("this entry nests brackets deeper than the limit of %d", MaxNesting)
	case s.shape.chain.tooLong:
		return fmt.Errorf("an expression in this entry is longer than the limit of %d names and operators; "+
			"split it, or use a loop", MaxChain)
	}
	return nil
}
