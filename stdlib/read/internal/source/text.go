package source

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// ErrNotText is the cause when a file's bytes are not text in the encoding expected.
var ErrNotText = errors.New("this is not UTF-8 text")

// Decoder turns the Encoding of the options into UTF-8.
func (o Options) Decoder() (*encoding.Decoder, error) {
	if o.Encoding == "" {
		return encoding.Nop.NewDecoder(), nil
	}
	named, err := htmlindex.Get(o.Encoding)
	if err != nil {
		return nil, fmt.Errorf(`unknown Encoding %q; expected a name such as "windows-1252", "macintosh" or "utf-16le"`,
			o.Encoding)
	}
	return named.NewDecoder(), nil
}

// Decode turns a file's bytes into UTF-8.
func (in File) Decode(r io.Reader) (io.Reader, error) {
	named, err := in.Decoder()
	if err != nil {
		return nil, err
	}
	return transform.NewReader(r, utf.BOMOverride(named)), nil
}

// ReadText is the whole file, with accents composed so that equal words compare equal.
func (in File) ReadText(limit int64) (string, error) {
	s, err := in.measure(limit)
	if err != nil {
		return "", err
	}
	defer s.Close()
	decoded, err := in.Decode(s)
	if err != nil {
		return "", err
	}
	var content strings.Builder
	content.Grow(int(s.size))
	if _, err := io.Copy(&content, decoded); err != nil {
		return "", in.Errorf("%w", err)
	}
	if err := in.CheckText(content.String(), 1); err != nil {
		return "", err
	}
	return norm.NFC.String(content.String()), nil
}

// CheckText refuses what is not UTF-8 text. The text starts on the given line.
func (in File) CheckText(text string, line int) error {
	if strings.HasPrefix(text, "PK\x03\x04") {
		return in.ErrorAt(line, "%w but a zip archive; if it is an Excel workbook, end its name in .xlsx", ErrNotText)
	}
	start := text[:min(len(text), 64)]
	if strings.Count(start, "\x00") > len(start)/4 && strings.Trim(start, "\x00") != "" {
		return in.ErrorAt(line, `%w; if it is UTF-16, use read.Options{Encoding: "utf-16le"}`, ErrNotText)
	}
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return in.ErrorAt(line+LineBreaks(text[:at]), `%w; save the file as UTF-8, or name its encoding, as in `+
		`read.Options{Encoding: "windows-1252"} for Excel on Windows in western Europe and the Americas`, ErrNotText)
}

// LineBreaks counts the line ends in text.
func LineBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// CutLine splits text after its first line, which may end in LF, CRLF or CR.
func CutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	switch {
	case end < 0:
		return text, ""
	case strings.HasPrefix(text[end:], "\r\n"):
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}

// IsFence reports whether a line is the ``` that comes along with text copied from a web page.
func IsFence(line string) bool { return strings.HasPrefix(line, "```") }

// WithoutFences empties the first and last lines if they are fences.
func WithoutFences(text string) string {
	if !IsFence(text) {
		return text
	}
	line, _ := CutLine(text)
	return strings.TrimSuffix(strings.TrimRight(text[len(line):], " \r\n"), "```")
}

// Trim removes what cannot be seen from the ends of a cell.
func Trim(cell string) string {
	visible := func(c byte) bool { return c > ' ' && c < utf8.RuneSelf }
	if cell == "" || visible(cell[0]) && visible(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\x1a' || r == '\ufeff' || r == '\u200b'
	})
}
