package trial

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/internal/suggest"
	"cogpad/models/internal/cells"
)

// Imported is the trials of a table, and an account of its other rows.
type Imported struct {
	Trials  []Trial  // in the table's order, with times in milliseconds
	Rows    int      // in the table: the trials plus all that were dropped
	Dropped []Drop   // each row counts under the first reason that applies
	Notes   []string // what deserves a second look, such as a participant who is mostly wrong
}

// A Drop counts the rows that were left out for one reason.
type Drop struct {
	Reason string // such as "faster than 200 ms"
	Rows   int    // how many
	First  int    // the first of them, counting from 0
}

// String says how many rows were kept, and why the others were dropped.
func (im Imported) String() string {
	kept := im.Rows
	var text string
	for _, d := range im.Dropped {
		kept -= d.Rows
		text += fmt.Sprintf("\n  dropped %d: %s", d.Rows, d.Reason)
	}
	for _, note := range im.Notes {
		text += "\n  note: " + note
	}
	return fmt.Sprintf("kept %d of %d rows", kept, im.Rows) + text
}

// Import turns a table's named columns into trials, and counts every row that it drops. In order, it drops rows that
// fail Where; lack a covariate, a participant or a condition; lack a response; have an impossible time; are too fast or
// too slow; or, if asked, are errors. A cell that it cannot read is an error. It warns of each of its Notes.
//
//	data := Must(trial.Import(t, trial.Columns{
//		Participant: "subject", Covariates: []string{"frequency"},
//		Choice: "response", Answer: "kind", RT: "rt", MinRT: 200, MaxRT: 3000,
//	}))
//	trial.Summarize(data.Trials, "frequency")
func Import(t Table, c Columns) (Imported, error) {
	s, err := newSieve(t, c)
	if err != nil {
		return Imported{}, err
	}
	if err := c.check(); err != nil {
		return Imported{}, err
	}
	if err := s.run(s.filter, s.readStimuli, s.readLabels, s.readTimes, s.readOutcomes, s.applyWindow); err != nil {
		return Imported{}, err
	}
	im := Imported{s.keptTrials(), t.Len(), s.dropped, s.notes}
	if len(im.Trials) == 0 {
		return Imported{}, fmt.Errorf("no trials are left: %v", im)
	}
	for _, note := range im.Notes {
		report.Warnf(report.Caller(), "%s", note)
	}
	return im, nil
}

// Stimuli returns a stimulus for each row of a table that passes Where, for a Design. Of the other Columns it uses
// Covariates, Options, OptionColumns, Answer, Keys and Stimulus. A missing covariate is an error.
func Stimuli(t Table, c Columns) ([]Stimulus, error) {
	s, err := newSieve(t, c)
	if err != nil {
		return nil, err
	}
	if err := s.run(s.filter); err != nil {
		return nil, err
	}
	filtered := len(s.dropped)
	if err := s.run(s.readStimuli, func() error { return s.readAnswers(nil) }); err != nil {
		return nil, err
	}
	if lost := s.dropped[filtered:]; len(lost) > 0 {
		return nil, fmt.Errorf("row %d (counting from 0) makes no stimulus: %s", lost[0].First, lost[0].Reason)
	}
	stimuli := make([]Stimulus, len(s.rows))
	for i, row := range s.rows {
		stimuli[i] = s.trials[row].Stimulus
	}
	return stimuli, nil
}

// A sieve fills in a trial for each row that is still kept.
type sieve struct {
	Columns
	table   Table
	rows    []int
	trials  []Trial // by row, with an RT of NaN until the end where a row has no time
	done    []int   // the rows that are trials, whether or not they are kept
	median  float64 // of the times
	kept    Window
	dropped []Drop
	notes   []string
}

func newSieve(t Table, c Columns) (*sieve, error) {
	if t == nil {
		return nil, errors.New("the table is nil; expected one from read.Table")
	}
	if t.Len() == 0 {
		return nil, errors.New("the table has no rows")
	}
	s := &sieve{Columns: c, table: t, rows: make([]int, t.Len()), trials: make([]Trial, t.Len())}
	for i := range s.rows {
		s.rows[i] = i
	}
	return s, nil
}

func (s *sieve) run(steps ...func() error) error {
	ctx := report.Caller()
	for _, step := range steps {
		if err := cmp.Or(step(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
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

// present returns a column's text without the spaces round it, and drops the rows in which it is empty.
func (s *sieve) present(name string) ([]string, error) {
	column, err := s.text(name)
	if err == nil {
		s.drop(name+" is missing", func(row int) bool { return column[row] == "" })
	}
	return column, err
}

func (s *sieve) text(name string) ([]string, error) {
	column, err := s.table.Strings(name)
	column = slices.Clone(column)
	for i := range column {
		column[i] = strings.TrimSpace(column[i])
	}
	return column, err
}

func (s *sieve) filter() error {
	for _, name := range slices.Sorted(maps.Keys(s.Where)) {
		column, err := s.table.Strings(name)
		if err != nil {
			return err
		}
		value := s.Where[name]
		canonical := cells.Canonical(value)
		matches := func(cell string) bool { return cell == canonical || cells.Canonical(cell) == canonical }
		if !slices.ContainsFunc(column, matches) {
			levels := slices.Compact(slices.Sorted(slices.Values(column)))
			return fmt.Errorf("no row has %q in column %q%s", value, name,
				cmp.Or(suggest.Clause(value, levels), fmt.Sprintf("; its values include %q", few(levels))))
		}
		for _, row := range s.rows {
			if cell := column[row]; !matches(cell) && cells.Folded(strings.TrimRight(cell,
				". ")) == cells.Folded(value) {
				return cells.Bad(name, row, cell, fmt.Sprintf("one spelling of %q, to know whether Where means that "+
					"row; mend the cell, or pick the rows with the table's own Where", value))
			}
		}
		s.drop(fmt.Sprintf("%s is not %q", name, value), func(row int) bool { return !matches(column[row]) })
	}
	return nil
}

// few is as much of a list as a message has room for.
func few(names []string) []string { return names[:min(len(names), 8)] }

func (s *sieve) readLabels() error {
	if s.Participant != "" {
		if err := s.readParticipants(); err != nil {
			return err
		}
	}
	for _, name := range append([]string{s.Condition}, s.CrossedWith...) {
		if name == "" {
			continue
		}
		column, err := s.readCovariate(name)
		if err != nil {
			return err
		}
		for _, row := range s.rows {
			if t := &s.trials[row]; t.Condition == "" {
				t.Condition = column[row]
			} else {
				t.Condition += ", " + column[row]
			}
		}
	}
	return nil
}

func (s *sieve) readParticipants() error {
	ids, err := s.present(s.Participant)
	if err != nil {
		return err
	}
	if s.NumberedWithin != "" {
		groups, err := s.present(s.NumberedWithin)
		if err != nil {
			return err
		}
		for _, row := range s.rows {
			ids[row] = groups[row] + "/" + ids[row]
		}
	}
	for _, row := range s.rows {
		s.trials[row].Participant = ids[row]
	}
	s.noteSharedIDs()
	return nil
}

// keptTrials marks the kept trials with their window, and with the trials before them that were left out.
func (s *sieve) keptTrials() []Trial {
	kept, left := s.trials[:0], leftOut{}
	window, rows := Trial{}.WithWindow(s.kept).window, s.rows
	for _, row := range s.done {
		t := s.trials[row]
		if t.window = window; !finite(t.RT) {
			t.RT = 0
		}
		if len(rows) > 0 && rows[0] == row {
			kept, rows = append(kept, left.before(t)), rows[1:]
		} else {
			left.add(t)
		}
	}
	return slices.Clip(kept)
}
