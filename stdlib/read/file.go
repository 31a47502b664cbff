package read

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/stdlib/host"
)

// Limits, in bytes once decompressed.
const (
	tableLimit    = 1 << 30
	workbookLimit = 256 << 20
	factsLimit    = 64 << 20
	arrayLimit    = 1 << 30
)

// An input is one file being read.
type input struct {
	Options
	host *host.Host
	path string
	// allText keeps every column of a table as it is written.
	allText bool
}

// inputOf is no method of Options, or the readers' types would join those that every session loads.
func inputOf(h *host.Host, path string, o Options) input {
	return input{Options: o, host: h, path: path}
}

func (in input) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", in.path, fmt.Errorf(format, args...))
}

func (in input) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", in.path, line, fmt.Errorf(format, args...))
}

func (in input) warn(format string, args ...any) {
	report.Warnf(in.host.Context(), "%s: %s", in.path, fmt.Sprintf(format, args...))
}

func (in input) warnAt(line int, format string, args ...any) {
	report.Warnf(in.host.Context(), "%s:%d: %s", in.path, line, fmt.Sprintf(format, args...))
}

// extension is in lower case, and looks past .gz.
func (in input) extension() string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(in.path), ".gz"))
}

// A stream is a file's bytes, up to a limit and until the entry is interrupted.
type stream struct {
	io.Closer
	in          input
	source      io.Reader
	size        int64 // on disk
	read, limit int64
}

var errNotText = errors.New("this is not UTF-8 text")

func (s *stream) tooLarge() error {
	return fmt.Errorf("the file is too large: the limit for its kind is %d MB", s.limit>>20)
}

func (s *stream) Read(p []byte) (int, error) {
	if err := s.in.host.Context().Err(); err != nil {
		return 0, err
	}
	n, err := s.source.Read(p)
	if s.read += int64(n); s.read > s.limit {
		return n, s.tooLarge()
	}
	return n, err
}

func (in input) open(limit int64) (*stream, error) {
	file, err := in.host.Open(in.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, in.errorf("%w%s", fs.ErrNotExist, in.nearestFile())
	} else if err != nil {
		return nil, err
	}
	s := &stream{Closer: file, in: in, source: file, limit: limit}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = fmt.Errorf("this is a folder; to read its tables as one, use read.Tables(%q)", filepath.ToSlash(filepath.Join(in.path, "*.csv")))
	case info.Size() > limit:
		err = s.tooLarge()
	case strings.EqualFold(filepath.Ext(in.path), ".gz"):
		s.source, err = gzip.NewReader(file)
	}
	if err != nil {
		file.Close()
		return nil, in.errorf("%w", err)
	}
	s.size = info.Size()
	return s, nil
}

func (in input) nearestFile() string {
	folder, name := filepath.Split(in.path)
	entries, _ := in.host.ReadDir(filepath.Clean(folder)) // only for a hint
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if nearest := suggest.Nearest(name, names); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", folder+nearest)
	}
	return ""
}

func (in input) bytes(limit int64) ([]byte, error) {
	s, err := in.open(limit)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	content := bytes.NewBuffer(make([]byte, 0, s.size+bytes.MinRead))
	if _, err := content.ReadFrom(s); err != nil {
		return nil, in.errorf("%w", err)
	}
	return content.Bytes(), nil
}

// decode turns a file's bytes into UTF-8.
func (in input) decode(r io.Reader) (io.Reader, error) {
	var named transform.Transformer = transform.Nop
	if in.Encoding != "" {
		encoding, err := htmlindex.Get(in.Encoding)
		if err != nil {
			return nil, fmt.Errorf(`unknown Encoding %q; expected a name such as "windows-1252", "macintosh" or "utf-16le"`, in.Encoding)
		}
		named = encoding.NewDecoder()
	}
	return transform.NewReader(bufio.NewReaderSize(r, 1<<16), unicode.BOMOverride(named)), nil
}

// text is the whole file, with accents composed so that equal words compare equal.
func (in input) text(limit int64) (string, error) {
	s, err := in.open(limit)
	if err != nil {
		return "", err
	}
	defer s.Close()
	decoded, err := in.decode(s)
	if err != nil {
		return "", err
	}
	var content strings.Builder
	content.Grow(int(s.size))
	if _, err := io.Copy(&content, decoded); err != nil {
		return "", in.errorf("%w", err)
	}
	if err := in.checkText(content.String(), 1); err != nil {
		return "", err
	}
	return norm.NFC.String(content.String()), nil
}

// checkText refuses what is not UTF-8 text. The text starts on the given line.
func (in input) checkText(text string, line int) error {
	if strings.HasPrefix(text, "PK\x03\x04") {
		return in.errorAt(line, "%w but a zip archive; if it is an Excel workbook, end its name in .xlsx", errNotText)
	}
	if start := text[:min(len(text), 64)]; strings.Count(start, "\x00") > len(start)/4 && strings.Trim(start, "\x00") != "" {
		return in.errorAt(line, `%w; if it is UTF-16, use read.Options{Encoding: "utf-16le"}`, errNotText)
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
	return in.errorAt(line+lineBreaks(text[:at]), `%w; save the file as UTF-8, or name its encoding, `+
		`as in read.Options{Encoding: "windows-1252"} for Excel on Windows in western Europe and the Americas`, errNotText)
}

func lineBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// cutLine splits text after its first line, which may end in LF, CRLF or CR.
func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	switch {
	case end < 0:
		return text, ""
	case strings.HasPrefix(text[end:], "\r\n"):
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}

// isFence reports whether a line is the ``` that comes along with text copied
// from a web page.
func isFence(line string) bool { return strings.HasPrefix(line, "```") }
