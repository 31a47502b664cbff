package trial

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/cells"
)

// maxOptions is the most different choices that are taken for a task's options, and not for free answers.
const maxOptions = 20

func (s *sieve) readStimuli() error {
	if s.Stimulus != nil {
		if err := s.makeStimuli(); err != nil {
			return err
		}
	}
	for _, name := range s.Covariates {
		if _, err := s.readCovariate(name); err != nil {
			return err
		}
	}
	return s.readOptions()
}

func (s *sieve) makeStimuli() error {
	skipped := map[int]Skip{}
	same := newInterner()
	for _, row := range s.rows {
		stimulus, err := s.Stimulus(row)
		if reason, ok := errors.AsType[Skip](err); ok {
			skipped[row] = reason
		} else if err != nil {
			return err
		}
		s.trials[row].Stimulus = same.of(stimulus)
	}
	for _, reason := range slices.Compact(slices.Sorted(maps.Values(skipped))) {
		s.drop(string(reason), func(row int) bool {
			why, ok := skipped[row]
			return ok && why == reason
		})
	}
	return nil
}

// extend changes each row's stimulus, once for all the rows that have the same stimulus and the same key.
func (s *sieve) extend(key func(row int) string, change func(old Stimulus, row int) Stimulus) {
	type step struct {
		from *content
		key  string
	}
	made := map[step]Stimulus{}
	for i, row := range s.rows {
		bulk.Heed(i)
		t := &s.trials[row]
		at := step{t.content, key(row)}
		changed, ok := made[at]
		if !ok {
			changed = change(t.Stimulus, row)
			made[at] = changed
		}
		t.Stimulus = changed
	}
}

// readCovariate adds a column to the stimuli, and returns its text.
func (s *sieve) readCovariate(name string) ([]string, error) {
	column, err := s.present(name)
	if err != nil {
		return nil, err
	}
	numbers, notNumbers := s.numbers(name, column)
	for i := 0; i < len(s.rows) && notNumbers == nil; i++ {
		if row := s.rows[i]; !finite(numbers[row]) {
			return nil, cells.Bad(name, row, column[row], "a finite number")
		}
	}
	s.extend(func(row int) string { return column[row] }, func(old Stimulus, row int) Stimulus {
		c := covariate{name: name, text: column[row], numeric: notNumbers == nil}
		if c.numeric {
			c.number, c.text = numbers[row], spelling(column[row], numbers[row])
		}
		return old.with(c)
	})
	return column, nil
}

// spelling is the text of a number that says more than its value does: a truth value, or a code such as 05.
func spelling(cell string, value float64) string {
	switch folded := cells.Folded(cell); {
	case folded == "true" || folded == "false":
		return folded
	case len(cell) > 1 && cell[0] == '0' && strings.Trim(cell, "0123456789") == "", math.Abs(value) >= 1e15:
		return cell
	}
	return ""
}

// numbers reads a column of numbers. The rows that are already dropped, such as another task's, may hold anything.
func (s *sieve) numbers(name string, column []string) ([]float64, error) {
	numbers, err := s.table.Floats(name)
	if err == nil || len(s.dropped) == 0 {
		return numbers, err
	}
	numbers = make([]float64, len(column))
	for _, row := range s.rows {
		if numbers[row], err = cells.Number(name, row, column[row]); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func (s *sieve) readOptions() error {
	if len(s.OptionColumns) > 0 {
		if len(s.Options) > 0 {
			return errors.New("name the options in one way: Options, or OptionColumns if they differ between trials")
		}
		return s.readOptionColumns()
	}
	options := s.Options
	if len(options) == 0 && s.Stimulus == nil {
		options = slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(s.Keys))), isEmpty)
	}
	if err := checkOptions(options); err != nil || len(options) == 0 {
		return err
	}
	s.offer(options)
	return nil
}

func isEmpty(cell string) bool { return cell == "" }

// offer gives these options to every stimulus that has none.
func (s *sieve) offer(options []string) {
	s.extend(func(int) string { return "" }, func(old Stimulus, _ int) Stimulus {
		if len(old.Options()) > 0 {
			return old
		}
		return old.WithOptions(options...)
	})
}

// readOptionColumns lets trials differ in their number of options, by empty cells.
func (s *sieve) readOptionColumns() error {
	options := make([][]string, len(s.trials))
	for _, name := range s.OptionColumns {
		column, err := s.text(name)
		if err != nil {
			return err
		}
		for _, row := range s.rows {
			if slices.Contains(options[row], column[row]) {
				return cells.Bad(name, row, column[row], "an option that the row does not already offer")
			}
			if column[row] != "" {
				options[row] = append(options[row], column[row])
			}
		}
	}
	s.drop("the options are missing", func(row int) bool { return len(options[row]) == 0 })
	s.extend(func(row int) string { return fmt.Sprintf("%q", options[row]) },
		func(old Stimulus, row int) Stimulus { return old.WithOptions(options[row]...) })
	return nil
}

// A speller finds the option that a cell stands for, through Keys and whatever its case.
type speller struct {
	keys  map[string]string // as given, and folded
	first map[string]string // for each folded cell, its first spelling, where there are no options
}

func (s *sieve) speller() speller {
	sp := speller{map[string]string{}, map[string]string{}}
	for _, key := range slices.Sorted(maps.Keys(s.Keys)) {
		sp.keys[cells.Folded(key)] = s.Keys[key]
	}
	maps.Copy(sp.keys, s.Keys)
	return sp
}

// key returns the option that Keys gives a cell.
func (sp speller) key(cell string) (option string, ok bool) {
	if option, ok = sp.keys[cell]; !ok {
		option, ok = sp.keys[cells.Folded(cell)]
	}
	return option, ok
}

// option returns "" for an empty cell, and false for one that is no option of the stimulus.
func (sp speller) option(cell string, s Stimulus) (string, bool) {
	if keyed, ok := sp.key(cell); ok {
		cell = keyed
	}
	if cell == "" || cell == s.Answer() || slices.Contains(s.Options(), cell) {
		return cell, true
	}
	folded := cells.Folded(cell)
	for _, option := range append(s.Options(), s.Answer()) {
		if cells.Folded(option) == folded {
			return option, true
		}
	}
	if len(s.Options()) > 0 {
		return "", false
	}
	if _, seen := sp.first[folded]; !seen {
		sp.first[folded] = cell
	}
	return sp.first[folded], true
}

// readAnswers gives the stimuli their right answers and, where they have no options, those that are found among the
// answers and the choices. It leaves each row's choice spelt as its option is.
func (s *sieve) readAnswers(choices []string) error {
	sp := s.speller()
	if s.Answer != "" {
		answers, err := s.text(s.Answer)
		if err != nil {
			return err
		}
		for _, row := range s.rows {
			option, ok := sp.option(answers[row], s.trials[row].Stimulus)
			if !ok {
				return cells.Bad(s.Answer, row, answers[row], fmt.Sprintf("one of %q", few(s.trials[row].Options())))
			}
			answers[row] = option
		}
		s.setAnswers(answers)
	}
	answered := slices.Collect(maps.Values(sp.first))
	if choices != nil {
		if err := s.spellChoices(sp, choices, answered); err != nil {
			return err
		}
	}
	if found := slices.Sorted(maps.Values(sp.first)); len(found) > 0 && len(found) <= maxOptions && s.Stimulus == nil {
		s.offer(found)
	}
	return nil
}

func (s *sieve) setAnswers(answers []string) {
	s.extend(func(row int) string { return answers[row] },
		func(old Stimulus, row int) Stimulus { return old.WithAnswer(answers[row]) })
}
