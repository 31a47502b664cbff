// Package read opens researchers' files: tables of trials, facts, word vectors,
// analogy questions and NumPy arrays.
//
// The short call works out the layout: read.Table("rt.csv"). Where a file can
// be read in two ways, the error names the field of Options that settles it:
// read.Options{Decimal: ","}.Table("rt.csv").
//
// Text files are UTF-8, or UTF-16 with a byte-order mark, and any file may be
// compressed as .gz.
package read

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
	// Names names all the columns, in order, in place of the file's names.
	Names []string
	// Missing lists further marks of a missing value, such as "-999".
	Missing []string
	// Text lists columns to keep as text, just as they are written: 1.10 is
	// then a label and None a word.
	Text []string
	// Sheet names the sheet of a workbook. The default is the first with a table.
	Sheet string
	// Words makes Vectors stop after so many words. 0 reads them all.
	Words int
}
