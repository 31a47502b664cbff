package trial

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"cogpad/models/internal/tally"
)

func (s *sieve) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// listed joins as many items as a message has room for.
func listed(items []string) string {
	text := strings.Join(few(items), ", ")
	if more := len(items) - len(few(items)); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// noteSharedIDs names the ids that several files hold, in a table that read.Tables stacked. Files whose names
// differ only after the id are that person's sessions.
func (s *sieve) noteSharedIDs() {
	files, err := s.table.Strings("file")
	if err != nil || s.NumberedWithin != "" || s.Participant == "file" || !stacked(files) {
		return
	}
	var people tally.Groups[string, map[string]bool]
	for _, row := range s.rows {
		own := people.Of(s.trials[row].Participant)
		if *own == nil {
			*own = map[string]bool{}
		}
		(*own)[files[row]] = true
	}
	var shared, example []string
	for i, id := range people.Keys {
		own := slices.Sorted(maps.Keys(people.Values[i]))
		if len(own) > 1 && !areSessions(own, id) {
			if shared = append(shared, fmt.Sprintf("%q", id)); example == nil {
				example = own
			}
		}
	}
	if shared != nil {
		s.note(`several files hold the same participant, %s, as %q and %q do, and each id is taken for one person; `+
			`if they are different people, set NumberedWithin: "file"`, listed(shared), example[0], example[1])
	}
}

// stacked tells the files that rows came from, each in one run, from a column of pictures or sounds.
func stacked(files []string) bool {
	runs := slices.Compact(slices.Clone(files))
	return distinct("files", runs) == nil
}

var token = regexp.MustCompile(`\pL+|0*(\d+)`)

// tokens spells out a name's words and numbers, so that the id 7 is found in sub-007_run2.
func tokens(name string) string {
	joined := " "
	for _, match := range token.FindAllStringSubmatch(strings.ToLower(name), -1) {
		joined += cmp.Or(match[1], match[0]) + " "
	}
	return joined
}

func areSessions(files []string, id string) bool {
	first, _, _ := strings.Cut(tokens(files[0]), tokens(id))
	return !slices.ContainsFunc(files, func(file string) bool {
		before, _, found := strings.Cut(tokens(file), tokens(id))
		return !found || before != first
	})
}

// noteAnticipations counts responses that came too soon to have seen the stimulus, in a task that is far slower.
func (s *sieve) noteAnticipations() {
	const soonest = 100
	var count, first int
	for _, row := range s.rows {
		if t := &s.trials[row]; t.RT < soonest && s.MinRT == 0 && s.median > 3*soonest {
			if count++; count == 1 {
				first = row
			}
		}
	}
	if count > 0 {
		s.note("times under %d ms are too fast to be answers, and %d are kept, such as %.6g ms in row %d; "+
			"set MinRT to drop them", soonest, count, s.trials[first].RT, first)
	}
}

// A record is some responses that have a right answer.
type record struct{ responses, correct, byChance float64 }

func (r *record) add(t *Trial) {
	r.responses++
	r.byChance += 1 / float64(len(t.Options()))
	if t.Correct() {
		r.correct++
	}
}

// reversed reports whether the responses are wrong so often that guessing would do as badly less than once in
// a thousand times, and by a wide margin.
func (r record) reversed() bool {
	if r.correct >= 0.7*r.byChance {
		return false
	}
	return distuv.Binomial{N: r.responses, P: r.byChance / r.responses}.CDF(r.correct) < 0.001
}

func (r record) errors() string {
	return fmt.Sprintf("%.0f%%", math.Round(100-100*r.correct/r.responses))
}

// noteReversals names those who are mostly wrong, throughout or in one condition, as people with swapped keys are.
func (s *sieve) noteReversals() {
	var all record
	var people tally.Groups[string, record]
	var blocks tally.Groups[[2]string, record]
	chanceIsKnown := true
	for _, row := range s.rows {
		if t := &s.trials[row]; t.Choice != "" && t.Answer() != "" && len(t.Options()) > 1 {
			all.add(t)
			people.Of(t.Participant).add(t)
			blocks.Of([2]string{t.Participant, t.Condition}).add(t)
			chanceIsKnown = chanceIsKnown && t.Options()[1] != wrongChoice
		}
	}
	// Trials that say only whether they were correct may have had many options, and the task may just be hard.
	easy := slices.ContainsFunc(people.Values, func(r record) bool { return r.correct > 0.8*r.responses })
	if !chanceIsKnown && all.correct < all.byChance && !easy {
		return
	}
	var names []string
	for i, name := range people.Keys {
		if people.Values[i].reversed() {
			names = append(names, fmt.Sprintf("%q (%s)", name, people.Values[i].errors()))
		}
	}
	if len(names) > 0 && len(names) == len(people.Keys) {
		s.note("%s of responses are wrong, far more than guessing gives; check the keys and the instruction",
			all.errors())
		return
	}
	for i, key := range blocks.Keys {
		if block := blocks.Values[i]; chanceIsKnown && block.reversed() && !people.Of(key[0]).reversed() {
			names = append(names, fmt.Sprintf("%q in condition %q (%s)", key[0], key[1], block.errors()))
		}
	}
	if len(names) > 0 {
		s.note("wrong far more often than guessing would be, as if the keys were swapped or the instruction "+
			"misread: participant %s", listed(names))
	}
}
