package compare

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cogpad/models/internal/cells"
	"cogpad/models/trial"
)

// Imported is the trials of a table, and an account of its other rows.
type Imported struct {
	Trials  []Trial  // in the table's order, with times in milliseconds
	Rows    int      // in the table: the trials plus all that were dropped
	Dropped []Drop   // each row counts under the first reason that applies
	Notes   []string // what deserves a second look, such as a participant who is mostly wrong
}

// A Drop counts the rows that were left out for one reason.
type Drop = trial.Drop

// String says how many rows were kept, and why the others were dropped.
func (im Imported) String() string {
	return trial.Imported{Rows: im.Rows, Dropped: im.Dropped, Notes: im.Notes}.String()
}

// Import is trial.Import for this task. It also drops the rows that lack a number or hold equal numbers.
//
//	data := Must(compare.Import(t, compare.Columns{
//		Pair: "problem", Correct: "correctness", RT: "rt", Unit: compare.Seconds,
//		Participant: "participant", Condition: "congruency", MinRT: 200, MaxRT: 2000,
//	}))
//	compare.ByCondition(compare.Summarize(data.Trials))
func Import(t Table, c Columns) (Imported, error) {
	if t == nil {
		return Imported{}, errors.New("the table is nil; expected one from read.Table")
	}
	if err := c.check(); err != nil {
		return Imported{}, err
	}
	read, err := c.pairReader(t)
	if err != nil {
		return Imported{}, err
	}
	// The numbers' names are unlike a column's, since a condition's column becomes a covariate beside them.
	const left, right = "the left number", "the right number"
	stimuli := map[Pair]trial.Stimulus{}
	general := c.general()
	general.Stimulus = func(row int) (trial.Stimulus, error) {
		pair, err := read(row)
		switch s, known := stimuli[pair]; {
		case known || err != nil:
			return s, err
		case math.IsNaN(pair.Left) || math.IsNaN(pair.Right):
			return s, trial.Skip("a number is missing")
		case pair.Left == pair.Right:
			return s, trial.Skip("the numbers are equal")
		case pair.check() != nil:
			return s, fmt.Errorf("row %d: %w", row, pair.check())
		}
		stimuli[pair] = sides.With(left, pair.Left).With(right, pair.Right).WithAnswer(c.Goal.Answer(pair).option())
		return stimuli[pair], nil
	}
	im, err := trial.Import(t, general)
	if c.Number != "" && c.Standard == 0 && len(stimuli) > 0 &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(stimuli)), func(p Pair) bool { return p.Left < 0 }) {
		err = fmt.Errorf("column %q is compared with a Standard of 0, but holds no smaller number; set Standard",
			c.Number)
	}
	if err != nil {
		return Imported{}, err
	}
	trials, window := make([]Trial, len(im.Trials)), mark(im.Trials[0].Window())
	for i, t := range im.Trials {
		pair := Pair{t.Number(left), t.Number(right)}
		trials[i] = Trial{t.Participant, t.Condition, c.Goal, pair, responseOf(t.Response), window}
	}
	return Imported{trials, im.Rows, im.Dropped, im.Notes}, nil
}

// pairReader returns a function that gives a row's numbers, with NaN for a missing one.
func (c Columns) pairReader(t Table) (func(row int) (Pair, error), error) {
	if c.Pair != "" {
		return bothNumbers(t, c.Pair)
	}
	left, err := c.numberReader(t, c.Left+c.Number)
	if err != nil {
		return nil, err
	}
	right := func(int) (float64, error) { return c.Standard, nil }
	if c.Right != "" {
		if right, err = c.numberReader(t, c.Right); err != nil {
			return nil, err
		}
	}
	return func(row int) (pair Pair, err error) {
		if pair.Left, err = left(row); err == nil {
			pair.Right, err = right(row)
		}
		return pair, err
	}, nil
}

func (c Columns) numberReader(t Table, name string) (func(row int) (float64, error), error) {
	if c.Recode == nil {
		// The rows that Where drops, such as those of another task, may hold anything.
		if numbers, err := t.Floats(name); err == nil || len(c.Where) == 0 {
			return func(row int) (float64, error) { return numbers[row], nil }, err
		}
	}
	column, err := t.Strings(name)
	if c.Recode == nil {
		return func(row int) (float64, error) { return cells.Number(name, row, column[row]) }, err
	}
	keys := slices.Sorted(maps.Keys(c.Recode))
	codes := map[string]float64{"": math.NaN()}
	for _, key := range keys {
		codes[cells.Canonical(key)] = c.Recode[key]
	}
	return func(row int) (float64, error) {
		n, ok := c.Recode[column[row]]
		if !ok {
			n, ok = codes[cells.Canonical(column[row])]
		}
		if !ok {
			return 0, cells.Bad(name, row, column[row], fmt.Sprintf("a key of Recode, such as %q",
				keys[:min(len(keys), 8)]))
		}
		return n, nil
	}, err
}

// twoNumbers takes as short a separator as it can, so "2-7" is 2 and 7, and "2 | -7" is 2 and −7.
var twoNumbers = regexp.MustCompile(
	`^[\s\p{Zs}(\[]*(-?\d*\.?\d+)(?:\s*vs\.\s*|[^\d.]+?)(-?\d*\.?\d+)[\s\p{Zs})\]]*$`)

func bothNumbers(t Table, name string) (func(row int) (Pair, error), error) {
	column, err := t.Strings(name)
	parsed := map[string]Pair{"": {math.NaN(), math.NaN()}}
	dashes := strings.NewReplacer("−", "-", "–", "-")
	return func(row int) (Pair, error) {
		pair, ok := parsed[column[row]]
		if !ok {
			match := twoNumbers.FindStringSubmatch(dashes.Replace(column[row]))
			if match == nil {
				return pair, cells.Bad(name, row, column[row], `two numbers, such as "2 | 7"`)
			}
			// The pattern admits only numerals, and one too long becomes an infinity that is refused later.
			pair.Left, _ = strconv.ParseFloat(match[1], 64)
			pair.Right, _ = strconv.ParseFloat(match[2], 64)
			parsed[column[row]] = pair
		}
		return pair, nil
	}, err
}
