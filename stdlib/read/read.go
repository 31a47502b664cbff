// Package read opens researchers' files: tables of trials, facts, word vectors,
// analogy questions and NumPy arrays.
//
// The short call works out the layout: read.Table("rt.csv"). Where a file can
// be read in two ways, the error names the field of Options that settles it:
// read.Options{Decimal: ","}.Table("rt.csv"). LayoutOf shows what was decided.
//
// Text files are UTF-8, or UTF-16 with a byte-order mark, and any file may be
// compressed with gzip, bzip2 or xz.
package read

import (
	"errors"
	"fmt"
	"slices"

	"cogpad/stdlib/host"
	"cogpad/stdlib/read/internal/source"
)

// Options settles what a reader cannot work out from a file. The zero value
// works everything out. Lines count from 1, as in an editor or a spreadsheet.
type Options struct {
	// Encoding names a text file's encoding, such as "windows-1252", "macintosh"
	// or "shift_jis". The default is UTF-8; a byte-order mark overrides both.
	Encoding string
	// Separator is the character between cells. " " means any run of spaces and
	// tabs, and "  " a run of two or more, for cells that hold single spaces.
	Separator string
	// Decimal is the decimal mark, "." or ",". The other may then group thousands.
	Decimal string
	// Header is the line that holds the columns' names.
	Header int
	// NoHeader says that no line does. The columns are then V1, V2 and so on.
	NoHeader bool
	// FirstRow is the line on which the data start.
	FirstRow int
	// LastRow is the line on which they end, above any totals, notes or second table.
	LastRow int
	// Comment is what every comment starts with, such as "#". No other line is then one.
	Comment string
	// NoComments says that no line is a comment, whatever it starts with.
	NoComments bool
	// Names names all the columns, in order, in place of the file's names.
	Names []string
	// Missing lists further marks of a missing value, such as "-999".
	Missing []string
	// Text lists columns to keep as text, just as they are written: 1.10 is
	// then a label and NA a word.
	Text []string
	// Sheet chooses among a file's tables: a workbook's sheet, a variable of R or
	// MATLAB, or a list in JSON. LayoutOf lists them.
	Sheet string
	// Orient is "index" or "columns", as given to pandas's to_json. It says whether
	// the outer keys of a JSON object of objects name the rows or the columns.
	Orient string
	// Words makes Vectors stop after so many words. 0 reads them all.
	Words int
}

func (in input) check() error {
	switch o := in.Options; {
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return fmt.Errorf(`the Decimal mark is %q; expected "." or ","`, o.Decimal)
	case o.Header < 0 || o.FirstRow < 0 || o.LastRow < 0:
		return errors.New("the lines Header, FirstRow and LastRow count from 1; " +
			"for a file with no header, use NoHeader: true")
	case o.Header > 0 && o.NoHeader:
		return errors.New("the options have both Header and NoHeader; expected one of them")
	case o.FirstRow > 0 && o.FirstRow <= o.Header:
		return fmt.Errorf("FirstRow is %d; expected a line below the Header, which is %d", o.FirstRow, o.Header)
	case o.LastRow > 0 && o.LastRow < max(o.Header, o.FirstRow):
		return fmt.Errorf("LastRow is %d; expected a line below Header and FirstRow", o.LastRow)
	case o.Comment != "" && o.NoComments:
		return errors.New("the options have both Comment and NoComments; expected one of them")
	case o.Orient != "" && o.Orient != "index" && o.Orient != "columns":
		return fmt.Errorf(`the option Orient is %q; expected "index" or "columns", since the rest need no saying`,
			o.Orient)
	case slices.Contains(o.Names, ""):
		return errors.New("one of the Names is empty")
	}
	return nil
}

// An input is one file being read.
type input struct{ source.File }

// inputOf is no method of Options, or the readers' types would join those that every session loads.
func inputOf(h *host.Host, path string, o Options) input {
	return input{source.File{Options: source.Options(o), Host: h, Path: path}}
}
