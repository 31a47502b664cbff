package compare

import (
	"cmp"
	"errors"
	"fmt"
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

// Columns tells Import where a table holds each part of a trial, and which
// rows to keep. Name the numbers in one of three ways (Left and Right; Pair; or
// Number and Standard) and the outcome in one of three (Correct, Error or Choice).
type Columns struct {
	Left     string             // the column of the left number
	Right    string             // the column of the right number
	Pair     string             // a column with both numbers, such as "2 | 7"
	Number   string             // the column of a number that is compared with Standard; it becomes Left
	Standard float64            // the fixed number; it becomes Right
	Recode   map[string]float64 // the number that each cell of Left, Right or Number stands for; nil if they are numbers

	Correct  string // a column that is 1, true, yes or "correct" for a correct response
	Error    string // a column that is 1, true, yes or "error" for a wrong response
	Choice   string // a column that says which side was chosen
	LeftKey  string // the cell of Choice that means left; "" is "left"
	RightKey string // the cell of Choice that means right; "" is "right"
	Goal     Goal   // the instruction; Larger by default

	RT   string // the column of response times; "" gives every trial an RT of 0
	Unit Unit   // of that column; trials are always in milliseconds

	Participant string   // the column of participants; may be ""
	Condition   string   // the column of conditions; may be ""
	CrossedWith []string // further factors, joined to the condition's name by ", "

	Where      map[string]string // keep only the rows that have these values in these columns
	MinRT      float64           // drop faster responses; in milliseconds, whatever the Unit
	MaxRT      float64           // drop slower responses; in milliseconds, and 0 for no limit
	DropErrors bool              // keep only correct responses
}

// A Unit is a unit of time.
type Unit int

// The units.
const (
	Milliseconds Unit = iota // the default
	Seconds                  // as PsychoPy saves
)

// String gives "milliseconds" or "seconds".
func (u Unit) String() string { return nameOf(u, "milliseconds", "seconds") }

func (c Columns) check() error {
	switch {
	case named(c.Left+c.Right, c.Pair, c.Number) != 1 || named(c.Left, c.Right) == 1:
		return errors.New("name the numbers' columns in one way: Left and Right; Pair, if a cell holds both; or Number, with a fixed Standard")
	case c.Standard != 0 && c.Number == "":
		return errors.New("a Standard goes with a Number column, not with Left, Right or Pair")
	case c.Recode != nil && c.Pair != "":
		return errors.New("a Recode map applies to Left, Right or Number, not to Pair")
	case named(c.Correct, c.Error, c.Choice) != 1:
		return errors.New(`name one column for the outcome: Correct, Error or Choice; if every row is correct, add one with t.With("correct", true)`)
	case c.Choice == "" && named(c.LeftKey, c.RightKey) > 0:
		return errors.New("a LeftKey or RightKey goes with a Choice column")
	case sameCell(c.leftKey(), c.rightKey()):
		return fmt.Errorf("the LeftKey and the RightKey are both %q; want two different cells", c.leftKey())
	case c.Unit != Milliseconds && c.Unit != Seconds:
		return fmt.Errorf("the Unit is %d; want compare.Milliseconds or compare.Seconds", int(c.Unit))
	case c.RT == "" && (c.MinRT != 0 || c.MaxRT != 0):
		return errors.New("trimming by MinRT or MaxRT needs an RT column")
	case !(c.MinRT >= 0 && (c.MaxRT == 0 || c.MaxRT > c.MinRT)):
		return fmt.Errorf("the MinRT is %v and the MaxRT %v; want 0 ≤ MinRT < MaxRT, in milliseconds", c.MinRT, c.MaxRT)
	case c.Unit == Seconds && (c.MinRT > 0 && c.MinRT < 1 || c.MaxRT > 0 && c.MaxRT < shortestMedian):
		return fmt.Errorf("the MinRT is %v and the MaxRT %v, which look like seconds; give them in milliseconds, whatever the Unit", c.MinRT, c.MaxRT)
	}
	return cmp.Or(c.Goal.check(), Pair{c.Standard, c.Standard}.check())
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
