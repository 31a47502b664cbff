package compare

import (
	"cmp"
	"errors"
	"fmt"

	"cogpad/models/internal/cells"
	"cogpad/models/trial"
)

// A Table is rows of named columns, such as read.Table returns.
type Table = trial.Table

// Columns tells Import where a table holds each part of a trial, and which
// rows to keep. Name the numbers in one of three ways (Left and Right; Pair; or
// Number and Standard) and the outcome by Correct, Error or Choice. Given a Choice
// and one of the others, Import checks that they agree.
type Columns struct {
	Left     string             // the column of the left number
	Right    string             // the column of the right number
	Pair     string             // a column with both numbers, such as "2 | 7"
	Number   string             // the column of a number that is compared with Standard; it becomes Left
	Standard float64            // the fixed number; it becomes Right
	Recode   map[string]float64 // the number that each cell of Left, Right or Number stands for; may be nil

	Correct  string // a column that is 1, true, yes or "correct" for a correct response
	Error    string // a column that is 1, true, yes or "error" for a wrong response
	Choice   string // a column that says which side was chosen
	LeftKey  string // the cell of Choice that means left; "" is "left"
	RightKey string // the cell of Choice that means right; "" is "right"
	Goal     Goal   // the instruction; Larger by default
	// NoResponse lists cells of the outcome or of RT that mean no response, besides the usual codes.
	NoResponse []string

	RT       string  // the column of response times; "" gives every trial an RT of 0
	Unit     Unit    // of that column; trials are always in milliseconds
	Deadline float64 // in milliseconds; if it is set, trials with no response by then are kept, as time-outs

	Participant    string   // the column of participants; may be ""
	NumberedWithin string   // a column, such as "file", in each of whose values the same id is another person
	Condition      string   // the column of conditions; may be ""
	CrossedWith    []string // further factors, joined to the condition's name by ", "

	Where      map[string]string // keep only the rows that have these values in these columns
	MinRT      float64           // drop faster responses; in milliseconds, whatever the Unit
	MaxRT      float64           // drop slower responses; in milliseconds, and 0 for no limit
	DropErrors bool              // keep only correct responses
}

// A Unit is a unit of time.
type Unit = trial.Unit

// The units.
const (
	Milliseconds = trial.Milliseconds // the default
	Seconds      = trial.Seconds      // as PsychoPy saves
)

func (c Columns) check() error {
	switch {
	case named(c.Left+c.Right, c.Pair, c.Number) != 1 || named(c.Left, c.Right) == 1:
		return errors.New("name the numbers' columns in one way: Left and Right; Pair, if a cell holds both; " +
			"or Number, with a fixed Standard")
	case c.Standard != 0 && c.Number == "":
		return errors.New("a Standard goes with a Number column, not with Left, Right or Pair")
	case c.Recode != nil && c.Pair != "":
		return errors.New("a Recode map applies to Left, Right or Number, not to Pair")
	case named(c.Correct, c.Error, c.Choice) == 0:
		return errors.New(`name one column for the outcome: Correct, Error or Choice; ` +
			`if every row is correct, add one with t.With("correct", true)`)
	case c.Choice == "" && named(c.LeftKey, c.RightKey) > 0:
		return errors.New("a LeftKey or RightKey goes with a Choice column")
	case cells.Folded(c.leftKey()) == cells.Folded(c.rightKey()):
		return fmt.Errorf("the LeftKey and the RightKey are both %q; expected two different cells", c.leftKey())
	}
	return cmp.Or(c.Goal.check(), Pair{c.Standard, c.Standard}.check())
}

// general is all but the numbers.
func (c Columns) general() trial.Columns {
	general := trial.Columns{
		Choice: c.Choice, Correct: c.Correct, Error: c.Error, NoResponse: c.NoResponse,
		RT: c.RT, Unit: c.Unit, Deadline: c.Deadline,
		Participant: c.Participant, NumberedWithin: c.NumberedWithin,
		Condition: c.Condition, CrossedWith: c.CrossedWith,
		Where: c.Where, MinRT: c.MinRT, MaxRT: c.MaxRT, DropErrors: c.DropErrors,
	}
	if c.Choice != "" {
		general.Keys = map[string]string{c.leftKey(): Left.option(), c.rightKey(): Right.option()}
	}
	return general
}

func (c Columns) leftKey() string  { return cmp.Or(c.LeftKey, Left.String()) }
func (c Columns) rightKey() string { return cmp.Or(c.RightKey, Right.String()) }

func named(columns ...string) (count int) {
	for _, name := range columns {
		if name != "" {
			count++
		}
	}
	return count
}
