// Package source opens a file for any reader: within a limit, decompressed and
// decoded, with messages that say where in it a fault lies.
package source

import (
	"fmt"
	"path/filepath"
	"strings"

	"cogpad/internal/report"
	"cogpad/stdlib/host"
)

// TableLimit is the most bytes, once decompressed, in a file that holds a table or an array.
const TableLimit = 1 << 30

// Options is read.Options, which documents the fields.
type Options struct {
	Encoding, Separator, Decimal string
	Header                       int
	NoHeader                     bool
	FirstRow, LastRow            int
	Comment                      string
	NoComments                   bool
	Names, Missing, Text         []string
	Sheet, Orient                string
	Words                        int
}

// IsPast reports whether the options leave out a line and all below it.
func (o Options) IsPast(line int) bool { return o.LastRow > 0 && line > o.LastRow }

// FirstLine is the first line that the options leave to be read.
func (o Options) FirstLine() int {
	if o.NoHeader {
		return o.FirstRow
	}
	return o.Header
}

// A File is one file being read, with what the user has said about it.
type File struct {
	Options
	Host *host.Host
	Path string
	// AllText keeps every column of a table as it is written.
	AllText bool
}

// Errorf makes an error that starts with the file's name.
func (in File) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", in.Path, fmt.Errorf(format, args...))
}

// ErrorAt makes an error that starts with the file's name and a line.
func (in File) ErrorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", in.Path, line, fmt.Errorf(format, args...))
}

// Warn gives a warning about the file.
func (in File) Warn(format string, args ...any) {
	report.Warnf(in.Host.Context(), "%s: %s", in.Path, fmt.Sprintf(format, args...))
}

// WarnAt gives a warning about a line.
func (in File) WarnAt(line int, format string, args ...any) {
	report.Warnf(in.Host.Context(), "%s:%d: %s", in.Path, line, fmt.Sprintf(format, args...))
}

// Extension is in lower case, and looks past that of a compression.
func (in File) Extension() string {
	name := strings.ToLower(in.Path)
	if last := filepath.Ext(name); last == ".gz" || last == ".bz2" || last == ".xz" {
		name = strings.TrimSuffix(name, last)
	}
	return filepath.Ext(name)
}
