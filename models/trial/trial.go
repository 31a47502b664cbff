package trial

import (
	"fmt"
	"math"
	"unique"
)

// A Response is how a trial ended.
type Response struct {
	Choice string  // one of the stimulus's options, or "" for no response: a time-out
	RT     float64 // the time, in milliseconds for people; 0 if there is none; for a time-out, the deadline or 0
}

func (r Response) check(s Stimulus) error {
	if !s.allows(r.Choice) {
		return fmt.Errorf(`the Choice is %q; expected one of %q, or "" for a time-out`, r.Choice, s.Options())
	}
	if r.Choice != "" && !(r.RT >= 0 && finite(r.RT)) {
		return fmt.Errorf("the RT is %v; expected a finite time of 0 or more, or no choice for a time-out", r.RT)
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// A Trial is one response, a person's or a model's.
type Trial struct {
	Participant string      // who responded; may be empty
	Condition   string      // the condition's name; may be empty
	Stimulus    `table:"-"` // what was shown
	Response                // the choice and its time

	window  unique.Handle[Window]
	trimmed *[]Trial // the participant's trials just before this one that were left out, from which they still learnt
}

// Correct reports whether the trial has a response and it is the right one.
func (t Trial) Correct() bool { return t.Choice != "" && t.Choice == t.Answer() }

// String describes the trial in a line.
func (t Trial) String() string {
	switch {
	case t.Choice == "":
		return fmt.Sprintf("%v: no response", t.Stimulus)
	case t.RT == 0:
		return fmt.Sprintf("%v: %s", t.Stimulus, t.Choice)
	}
	return fmt.Sprintf("%v: %s at %.6g", t.Stimulus, t.Choice, t.RT)
}

// Columns gives tables and files the trial as a row, with a column for each covariate.
func (t Trial) Columns(yield func(name string, value any) bool) {
	var correct, rt any
	if t.Choice != "" {
		correct = t.Correct()
	}
	if t.RT != 0 {
		rt = t.RT
	}
	after := []column{{"Choice", t.Choice}}
	if t.Answer() != "" {
		after = append(after, column{"Correct", correct})
	}
	t.columnsBetween(labels(t.Participant, t.Condition), append(after, column{"RT", rt}), yield)
}

// labels leaves out the empty ones.
func labels(participant, condition string) (columns []column) {
	if participant != "" {
		columns = append(columns, column{"Participant", participant})
	}
	if condition != "" {
		columns = append(columns, column{"Condition", condition})
	}
	return columns
}

// Correct returns the correct trials, to which studies of people usually confine their mean times.
func Correct(trials []Trial) []Trial { return trim(trials, Window{CorrectOnly: true}) }

func checkTrials(trials []Trial) error {
	for i := range trials {
		if err := trials[i].Response.check(trials[i].Stimulus); err != nil {
			return fmt.Errorf("trials[%d]: %w", i, err)
		}
	}
	return nil
}
