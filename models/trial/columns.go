package trial

import (
	"errors"
	"fmt"
	"strconv"
)

// A Table is rows of named columns, such as read.Table returns.
type Table interface {
	// Len is the number of rows.
	Len() int
	// Strings returns a column as text, with "" for a missing value.
	Strings(name string) ([]string, error)
	// Floats returns a column as numbers, with NaN for a missing value.
	Floats(name string) ([]float64, error)
}

// Columns tells Import where a table holds each part of a trial, and which rows to keep. Name at least one of Choice,
// Correct, Error and RT.
type Columns struct {
	Covariates    []string // the columns that models and formulas may ask for, numbers or text
	Options       []string // what could be chosen; nil means whatever Keys, or else Choice and Answer, hold
	OptionColumns []string // or the columns that hold each trial's own options
	Answer        string   // the column of right answers; may be ""
	// Stimulus, which may be nil, makes a row's stimulus, to which the columns above are added. It may return Skip.
	Stimulus func(row int) (Stimulus, error)

	Choice     string            // the column that says what was chosen
	Keys       map[string]string // the option that each cell of Choice or Answer stands for; nil if they are options
	Correct    string            // a column that is 1, true, yes or "correct" for a correct response
	Error      string            // a column that is 1, true, yes or "error" for a wrong response
	NoResponse []string          // cells of those columns or of RT that mean no response, besides the usual codes

	RT       string  // the column of response times; "" gives every trial an RT of 0
	Unit     Unit    // of that column; trials are always in milliseconds
	Deadline float64 // in milliseconds; if it is set, trials with no response by then are kept, as time-outs

	Participant    string   // the column of participants; may be ""
	NumberedWithin string   // a column, such as "file", in each of whose values the same id is another person
	Condition      string   // the column of conditions, which is also a covariate; may be ""
	CrossedWith    []string // further factors, joined to the condition's name by ", "

	Where      map[string]string // keep only the rows that have these values in these columns
	MinRT      float64           // drop faster responses; in milliseconds, whatever the Unit
	MaxRT      float64           // drop slower responses; in milliseconds, and 0 for no limit
	DropErrors bool              // keep only correct responses
}

// Skip is the error by which Columns.Stimulus drops a row, for a reason such as "the item is unknown".
type Skip string

// Error gives the reason.
func (s Skip) Error() string { return string(s) }

// A Unit is a unit of time.
type Unit int

// The units.
const (
	Milliseconds Unit = iota // the default
	Seconds                  // as PsychoPy saves
)

// String gives "milliseconds" or "seconds".
func (u Unit) String() string {
	switch u {
	case Milliseconds:
		return "milliseconds"
	case Seconds:
		return "seconds"
	}
	return strconv.Itoa(int(u))
}

func (c Columns) window() Window { return Window{c.MinRT, c.MaxRT, c.Deadline, c.DropErrors} }

func (c Columns) check() error {
	switch {
	case c.Choice+c.Correct+c.Error+c.RT == "":
		return errors.New("name a column for the outcome: Choice, Correct or Error, or RT alone")
	case c.Correct != "" && c.Error != "":
		return errors.New("name one column for the outcome, Correct or Error, and not both")
	case c.Keys != nil && c.Choice+c.Answer == "":
		return errors.New("a map of Keys goes with a Choice or Answer column")
	case c.NumberedWithin != "" && c.Participant == "":
		return errors.New("NumberedWithin goes with a Participant column")
	case c.Unit != Milliseconds && c.Unit != Seconds:
		return fmt.Errorf("the Unit is %d; expected Milliseconds or Seconds", int(c.Unit))
	case c.RT == "" && (c.MinRT != 0 || c.MaxRT != 0 || c.Deadline != 0):
		return errors.New("a MinRT, MaxRT or Deadline needs an RT column")
	case c.MinRT > 0 && c.MinRT < 1 && c.Unit == Seconds || c.MaxRT > 0 && c.MaxRT < shortestMedian:
		return fmt.Errorf("the MinRT is %v and the MaxRT %v, which look like seconds; "+
			"give them in milliseconds, whatever the Unit", c.MinRT, c.MaxRT)
	case c.Deadline > 0 && c.Deadline < shortestMedian:
		return fmt.Errorf("the Deadline is %v, which looks like seconds; give it in milliseconds, whatever the Unit",
			c.Deadline)
	}
	return c.window().check()
}
