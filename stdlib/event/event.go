// Package event says what happens in a session, in terms that any front end can draw or record: a terminal, a notebook,
// a sweep's folder.
package event

import "cogpad/stdlib/disk"

// An Event is one thing that happened. Its Kind says which of the other fields are set.
type Event struct {
	Kind        Kind
	Text        string
	Done, Total int
	Value       *Value
	Touch       *disk.Touch
	Rows        *Rows
}

// A Kind says what sort of Event one is.
type Kind int

// The kinds of event. Text is a script's own, and a front end must keep it from acting as anything but text;
// only Output and ErrorOutput are passed to a terminal as they are.
const (
	Began       Kind = iota + 1 // an entry starts to run
	Ended                       // it has ended, so its progress is over
	Output                      // Text was written to standard output
	ErrorOutput                 // Text was written to standard error
	Shown                       // Value is to be displayed
	Progress                    // Done of Total steps of the task in Text are finished; a Total of 0 is unknown
	Warning                     // Text says that something deserves a second look
	Message                     // Text is one or more lines from cogpad to the user
	Error                       // Text reports a failure that belongs to no running entry
	File                        // Touch was learnt from the file system, or done to it
	Recorded                    // Rows were given to Record
)

// A Front is a front end.
type Front interface {
	// Wants is asked before each entry.
	Wants() Wants
	// Take is called from one goroutine at a time, or from several.
	Take(Event)
}

// Wants says in which forms a front end can use values. Plain text is always made.
type Wants struct {
	Width     int  // of text, in characters; 0 is the layout for a pipe
	Styled    bool // whether text may have ANSI colours
	HTML      bool
	PNG       int  // if set, pictures are drawn with so many pixels for each character of Width
	Canonical bool // the form that saved files record
	Rows      bool // whether Record gives Recorded events, where it would otherwise show its value
}

// A Value is something to display, in the forms that were wanted and that suit it.
type Value struct {
	Text      string   // always; a chart is sketched
	HTML      string   // a fragment, with all of the script's text escaped
	PNG       []byte   // for a chart
	Columns   int      // the characters across which the PNG should be shown
	Caption   []string // sentences that go under a chart in any form
	Canonical string   // one fixed plain layout, which does not depend on Wants
}

// Rows are what one call of Record adds to a sweep's results.
type Rows struct {
	Columns []string
	Rows    [][]string // quoted as a CSV file needs
}
