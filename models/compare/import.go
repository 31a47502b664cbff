package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"cogpad/internal/suggest"
)

// Imported is the trials of a table, and an account of its other rows.
type Imported struct {
	Trials  []Trial // in the table's order, with times in milliseconds
	Rows    int     // in the table: the trials plus all that were dropped
	Dropped []Drop  // each row counts under the first reason that applies
}

// A Drop counts the rows that were left out for one reason.
type Drop struct {
	Reason string // such as "faster than 200 ms"
	Rows   int    // how many
	First  int    // the first of them, counting from 0
}

// String says how many rows were kept, and why the others were dropped.
func (im Imported) String() string {
	text := fmt.Sprintf("kept %d of %d rows", len(im.Trials), im.Rows)
	for _, d := range im.Dropped {
		text += fmt.Sprintf("\n  dropped %d: %s", d.Rows, d.Reason)
	}
	return text
}

// Import turns a table's named columns into trials, and counts every row that
// it drops. In order, it drops rows that fail Where, lack a number, hold equal
// numbers, lack a participant or condition, lack a response, are too fast or too
// slow, or, if asked, are errors. A cell that it cannot read is an error.
//
//	data := Must(compare.Import(t, compare.Columns{
//		Pair: "problem", Correct: "correctness", RT: "rt", Unit: compare.Seconds,
//		Participant: "participant", Condition: "congruency", MinRT: 200, MaxRT: 2000,
//	}))
//	compare.ByCondition(compare.Summarize(data.Trials))
func Import(t Table, c Columns) (Imported, error) {
	if t == nil {
		return Imported{}, errors.New("the table is nil; want one from read.Table")
	}
	if t.Len() == 0 {
		return Imported{}, errors.New("the table has no rows")
	}
	if err := c.check(); err != nil {
		return Imported{}, err
	}
	s := &sieve{table: t, columns: c, rows: make([]int, t.Len())}
	for i := range s.rows {
		s.rows[i] = i
	}
	if err := s.filter(); err != nil {
		return Imported{}, err
	}
	s.trials = make([]Trial, t.Len())
	for _, step := range []func() error{s.readPairs, s.readLabels, s.readChoices, s.readTimes} {
		if err := step(); err != nil {
			return Imported{}, err
		}
	}
	if c.DropErrors {
		s.drop("a wrong response", func(row int) bool { return !s.trials[row].Correct() })
	}
	for i, row := range s.rows {
		s.trials[i] = s.trials[row]
	}
	im := Imported{slices.Clip(s.trials[:len(s.rows)]), t.Len(), s.dropped}
	if len(im.Trials) == 0 {
		return Imported{}, fmt.Errorf("no trials are left: %v", im)
	}
	return im, nil
}

// A sieve fills in a trial for each row that is still kept.
type sieve struct {
	table   Table
	columns Columns
	rows    []int
	trials  []Trial // by row
	dropped []Drop
}

func (s *sieve) drop(reason string, applies func(row int) bool) {
	d := Drop{Reason: reason}
	s.rows = slices.DeleteFunc(s.rows, func(row int) bool {
		if !applies(row) {
			return false
		}
		if d.Rows++; d.Rows == 1 {
			d.First = row
		}
		return true
	})
	if d.Rows > 0 {
		s.dropped = append(s.dropped, d)
	}
}

func (s *sieve) filter() error {
	for _, name := range slices.Sorted(maps.Keys(s.columns.Where)) {
		cells, err := s.table.Strings(name)
		if err != nil {
			return err
		}
		want := s.columns.Where[name]
		matches := matcher(want)
		if !slices.ContainsFunc(cells, matches) {
			levels := slices.Compact(slices.Sorted(slices.Values(cells)))
			return fmt.Errorf("no row has %q in column %q%s", want, name,
				cmp.Or(suggest.Clause(want, levels), fmt.Sprintf("; its values include %q", levels[:min(len(levels), 8)])))
		}
		for _, row := range s.rows {
			if !matches(cells[row]) && sameCell(strings.TrimRight(cells[row], ". "), want) {
				return badCell(name, row, cells[row], fmt.Sprintf("one spelling of %q, to know whether Where means that row; mend the cell, or pick the rows with the table's own Where", want))
			}
		}
		s.drop(fmt.Sprintf("%s is not %q", name, want), func(row int) bool { return !matches(cells[row]) })
	}
	return nil
}

func (s *sieve) readPairs() error {
	c := s.columns
	var left, right []float64
	var err error
	switch {
	case c.Pair != "":
		left, right, err = s.bothNumbers(c.Pair)
	case c.Number != "":
		left, err = s.numbers(c.Number)
		right = slices.Repeat([]float64{c.Standard}, len(left))
	default:
		if left, err = s.numbers(c.Left); err == nil {
			right, err = s.numbers(c.Right)
		}
	}
	if err != nil {
		return err
	}
	s.drop("a number is missing", func(row int) bool { return math.IsNaN(left[row]) || math.IsNaN(right[row]) })
	s.drop("the numbers are equal", func(row int) bool { return left[row] == right[row] })
	for _, row := range s.rows {
		s.trials[row].Pair, s.trials[row].Goal = Pair{left[row], right[row]}, c.Goal
		if err := s.trials[row].Pair.check(); err != nil {
			return fmt.Errorf("row %d: %w", row, err)
		}
	}
	if c.Number != "" && c.Standard == 0 && !slices.ContainsFunc(s.rows, func(row int) bool { return left[row] < 0 }) {
		return fmt.Errorf("column %q is compared with a Standard of 0, but holds no smaller number; set Standard", c.Number)
	}
	return nil
}

func (s *sieve) readLabels() error {
	c := s.columns
	for i, name := range append([]string{c.Participant, c.Condition}, c.CrossedWith...) {
		if name == "" {
			continue
		}
		cells, err := s.table.Strings(name)
		if err != nil {
			return err
		}
		s.drop(name+" is missing", func(row int) bool { return strings.TrimSpace(cells[row]) == "" })
		for _, row := range s.rows {
			switch t, cell := &s.trials[row], strings.TrimSpace(cells[row]); {
			case i == 0:
				t.Participant = cell
			case t.Condition == "":
				t.Condition = cell
			default:
				t.Condition += ", " + cell
			}
		}
	}
	return nil
}

func (s *sieve) readChoices() error {
	if s.columns.Choice != "" {
		return s.readKeys()
	}
	name, right := s.columns.Correct, 1.0
	if name == "" {
		name, right = s.columns.Error, 0
	}
	flags, err := s.flags(name, right)
	if err != nil {
		return err
	}
	for _, row := range s.rows {
		switch t, flag := &s.trials[row], flags[row]; {
		case math.IsNaN(flag):
		case flag != 0 && flag != 1:
			return badCell(name, row, flag, flagSpellings)
		case flag == right:
			t.Choice = t.Goal.Answer(t.Pair)
		default:
			t.Choice = t.Goal.Answer(t.Pair).opposite()
		}
	}
	return nil
}

func (s *sieve) readKeys() error {
	c := s.columns
	cells, err := s.table.Strings(c.Choice)
	if err != nil {
		return err
	}
	isLeft, isRight, isNone := matcher(strings.ToLower(c.leftKey())), matcher(strings.ToLower(c.rightKey())), matcher(None.String())
	for _, row := range s.rows {
		switch cell := strings.ToLower(cells[row]); {
		case isLeft(cell):
			s.trials[row].Choice = Left
		case isRight(cell):
			s.trials[row].Choice = Right
		case cell != "" && !isNone(cell):
			return badCell(c.Choice, row, cells[row], fmt.Sprintf("the LeftKey %q or the RightKey %q", c.leftKey(), c.rightKey()))
		}
	}
	return nil
}

// No task has a median time outside these milliseconds, so one that does is in another unit.
const shortestMedian, longestMedian = 15, 60_000

func (s *sieve) readTimes() error {
	c := s.columns
	times := make([]float64, s.table.Len())
	if c.RT != "" {
		var err error
		if times, err = s.floats(c.RT); err != nil {
			return err
		}
	}
	s.drop("no response", func(row int) bool { return s.trials[row].Choice == None || math.IsNaN(times[row]) })
	s.drop("the time is negative or infinite", func(row int) bool { return times[row] < 0 || !finite(times[row]) })
	if c.RT == "" || len(s.rows) == 0 {
		return nil
	}
	var short, long int
	for _, row := range s.rows {
		ms := times[row]
		if c.Unit == Seconds {
			// Rounded, so that 1.001 s is not below a limit of 1001 ms.
			ms = math.Round(ms*1e12) / 1e9
		}
		s.trials[row].RT = ms
		if ms < shortestMedian {
			short++
		} else if ms > longestMedian {
			long++
		}
	}
	if max(short, long) > len(s.rows)/2 {
		return fmt.Errorf("read as %v, most times in column %q are outside %d ms to %d s, as in %v; set Unit to compare.Seconds or compare.Milliseconds, whichever the column holds",
			c.Unit, c.RT, shortestMedian, longestMedian/1000, times[s.rows[len(s.rows)/2]])
	}
	s.drop(fmt.Sprintf("faster than %v ms", c.MinRT), func(row int) bool { return s.trials[row].RT < c.MinRT })
	s.drop(fmt.Sprintf("slower than %v ms", c.MaxRT), func(row int) bool { return c.MaxRT > 0 && s.trials[row].RT > c.MaxRT })
	return nil
}
