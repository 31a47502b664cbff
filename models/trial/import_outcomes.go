package trial

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"cogpad/models/internal/cells"
)

// The options of trials that say only whether they were correct, and of those that have only a time.
const rightChoice, wrongChoice, anyResponse = "correct", "error", "response"

// noResponseWords are what experiments' programs and their users write for no response, in lower case and without
// spaces, hyphens or underscores.
var noResponseWords = []string{
	"none", "null", "nil", "na", "n/a", "nan", "undefined", "[]", ".", "", "nr", "noresp", "noresponse", "noanswer",
	"nokey", "timeout", "timedout", "miss", "missed", "missing", "omission", "tooslow", "toolate",
}

var joinWords = strings.NewReplacer(" ", "", "-", "", "_", "")

func isNoResponseWord(cell string) bool {
	return slices.Contains(noResponseWords, joinWords.Replace(strings.ToLower(cell)))
}

// isNoResponseCode reports whether a cell may mean no response: one of the words, or −1, −9, 99, 999 and the like.
func isNoResponseCode(cell string) bool {
	n := cells.Canonical(cell)
	return isNoResponseWord(cell) || n == "-1" || n != "9" && strings.Trim(strings.TrimPrefix(n, "-"), "9") == ""
}

// outcomes reads a column in which the user's own codes for no response are made empty.
func (s *sieve) outcomes(name string) ([]string, error) {
	column, err := s.text(name)
	if err != nil {
		return nil, err
	}
	for _, code := range s.NoResponse {
		for _, row := range s.rows {
			if cells.Folded(column[row]) == cells.Folded(code) {
				column[row] = ""
			}
		}
	}
	return column, nil
}

// blankCodes empties the cells of an outcome that are not sure to be responses, and whose times say that they were
// none: every row with that cell has no time, or one later than any sure response's.
func (s *sieve) blankCodes(column []string, sure func(row int) bool) {
	slowest := math.Inf(-1)
	for _, row := range s.rows {
		if rt := s.trials[row].RT; column[row] != "" && rt > slowest && !s.impossible(rt) && sure(row) {
			slowest = rt
		}
	}
	inTime := map[string]bool{}
	for _, row := range s.rows {
		if rt := s.trials[row].RT; !sure(row) && (rt < slowest || math.IsInf(slowest, -1) && !math.IsNaN(rt)) {
			inTime[column[row]] = true
		}
	}
	for _, row := range s.rows {
		if math.IsNaN(s.trials[row].RT) || !sure(row) && !inTime[column[row]] {
			column[row] = ""
		}
	}
}

func (s *sieve) readOutcomes() error {
	var choices []string
	var err error
	if s.Choice != "" {
		if choices, err = s.outcomes(s.Choice); err != nil {
			return err
		}
	}
	if err := s.readAnswers(choices); err != nil {
		return err
	}
	switch {
	case s.Correct+s.Error != "":
		return s.readScores()
	case s.Choice == "":
		s.offer([]string{anyResponse})
		for _, row := range s.rows {
			t := &s.trials[row]
			if t.Choice = anyResponse; !t.allows(t.Choice) || t.Answer() != "" {
				return fmt.Errorf("the trials have options, but no column says which was chosen; " +
					"name one as Choice, Correct or Error")
			}
		}
	}
	return nil
}

// spellChoices sets each trial's choice. answers is those that the Answer column holds, where there are no options.
func (s *sieve) spellChoices(sp speller, column, answers []string) error {
	type meaning struct{ option, code bool }
	type sight struct {
		cell     string
		stimulus *content
	}
	known := map[sight]meaning{}
	meaningOf := func(row int) meaning {
		t, cell := &s.trials[row], column[row]
		m, ok := known[sight{cell, t.content}]
		if !ok {
			_, keyed := sp.key(cell)
			m.code = !keyed && isNoResponseCode(cell)
			if len(t.Options()) > 0 {
				_, m.option = sp.option(cell, t.Stimulus)
			} else {
				_, answer := sp.first[cells.Folded(cell)]
				m.option = !m.code || answer
			}
			known[sight{cell, t.content}] = m
		}
		return m
	}
	// With no times to go by, −1 is a choice only beside 1.
	signed := s.RT == "" && !slices.ContainsFunc(s.rows, func(row int) bool {
		n := cells.Canonical(column[row])
		return n != "1" && n != "-1" && !isNoResponseWord(n)
	})
	if s.RT != "" {
		s.blankCodes(column, func(row int) bool { return meaningOf(row).option })
	}
	scored := len(answers) == 0
	for _, row := range s.rows {
		t, cell := &s.trials[row], column[row]
		if m := meaningOf(row); !m.option && m.code && (len(t.Options()) > 0 || s.RT == "" && !signed ||
			s.RT == "" && isNoResponseWord(cell)) {
			continue
		}
		var ok bool
		if t.Choice, ok = sp.option(cell, t.Stimulus); !ok {
			expected := t.Options()
			if len(s.Keys) > 0 {
				expected = slices.Sorted(maps.Keys(s.Keys))
			}
			return cells.Bad(s.Choice, row, cell, fmt.Sprintf("one of %q; if it means no response, or a stray key, "+
				"list it in NoResponse", few(expected)))
		}
		scored = scored || slices.Contains(answers, t.Choice)
	}
	if !scored {
		slices.Sort(answers)
		return fmt.Errorf("no cell of column %q is among the answers in column %q, such as %q; "+
			"say in Keys which answer each stands for", s.Choice, s.Answer, few(answers))
	}
	return nil
}

const scoreSpellings = "1 or 0, true or false, yes or no, or correct or incorrect; " +
	"if it means no response, list it in NoResponse"

// readScores reads the Correct or Error column, and from it finds each trial's choice or its answer, or checks both.
func (s *sieve) readScores() error {
	name, yes := cmp.Or(s.Correct, s.Error), s.Correct != ""
	column, err := s.outcomes(name)
	if err != nil {
		return err
	}
	scores := map[string]bool{
		"1": yes, "true": yes, "yes": yes, "0": !yes, "false": !yes, "no": !yes,
		"correct": true, "incorrect": false, "wrong": false, "error": false,
	}
	numbers, notNumbers := s.table.Floats(name)
	seen := map[bool]bool{}
	folded := make([]string, len(column))
	for _, row := range s.rows {
		if folded[row] = cells.Folded(column[row]); notNumbers == nil && column[row] != "" {
			folded[row] = fmt.Sprint(numbers[row])
		}
		if right, ok := scores[folded[row]]; ok {
			seen[right] = true
		}
	}
	if s.RT != "" {
		s.blankCodes(folded, func(row int) bool {
			_, ok := scores[folded[row]]
			return ok
		})
	}
	if s.Choice == "" && !slices.ContainsFunc(s.rows, func(row int) bool { return s.trials[row].Answer() != "" }) {
		s.extend(func(int) string { return "" }, func(old Stimulus, _ int) Stimulus {
			return old.WithOptions(rightChoice, wrongChoice).WithAnswer(rightChoice)
		})
	}
	answers := make([]string, len(column))
	for _, row := range s.rows {
		t := &s.trials[row]
		answers[row] = t.Answer()
		right, ok := scores[folded[row]]
		switch cell := folded[row]; {
		case ok:
			if answers[row], err = s.score(row, name, right); err != nil {
				return err
			}
		// Beside only one of the scores, −1 or "miss" may be the other.
		case cell == "" || isNoResponseCode(cell) && (len(seen) == 2 || isNoResponseWord(cell) && cell != "miss"):
			if t.Answer() == "" {
				t.Choice = ""
			}
		default:
			return cells.Bad(name, row, column[row], scoreSpellings)
		}
	}
	s.setAnswers(answers)
	return nil
}

// score makes a trial right or wrong, and returns its answer.
func (s *sieve) score(row int, column string, right bool) (answer string, err error) {
	t := &s.trials[row]
	switch {
	case s.Choice != "" && t.Choice == "":
		return t.Answer(), nil
	case s.Choice != "" && t.Answer() != "":
		if t.Correct() != right {
			return "", fmt.Errorf("columns %q and %q disagree in row %d (counting from 0): "+
				"for %v the choice %q is %s, "+
				"but is scored as %s; check the keys and the instruction, or name only the column that you trust",
				s.Choice, column, row, t.Stimulus, t.Choice, verdict(t.Correct()), verdict(right))
		}
		return t.Answer(), nil
	}
	known := cmp.Or(t.Choice, t.Answer())
	if known == "" {
		return "", fmt.Errorf("row %d (counting from 0) is scored in column %q, but has no answer", row, column)
	}
	other := known
	if !right {
		if len(t.Options()) != 2 {
			return "", fmt.Errorf("row %d (counting from 0) is wrong, and without just two options that does not tell "+
				"both the choice and the answer; name a Choice and an Answer column, or column %q alone", row, column)
		}
		other = t.Options()[1-slices.Index(t.Options(), known)]
	}
	if s.Choice != "" {
		return other, nil
	}
	t.Choice = other
	return t.Answer(), nil
}

func verdict(right bool) string {
	if right {
		return "right"
	}
	return "wrong"
}
