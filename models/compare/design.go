package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cogpad/models/internal/bulk"
	"cogpad/models/trial"
)

const maxNumbers = 1000 // in Pairs

// Pairs lists every ordered pair of two different whole numbers from lo to hi:
// Pairs(1, 9) is the paper's 72. It panics unless there are 2 to 1,000 numbers.
func Pairs(lo, hi int) []Pair {
	size := rangeSize("Pairs", lo, hi)
	pairs := make([]Pair, 0, size*(size-1))
	for left := range size {
		for right := range size {
			if left != right {
				pairs = append(pairs, Pair{float64(lo + left), float64(lo + right)})
			}
		}
	}
	return pairs
}

// Against sets each whole number from lo to hi, on the left, against a fixed
// standard on the right, leaving out the standard itself: Against(5, 1, 9).
// It panics unless there are 2 to 1,000 numbers.
func Against(standard float64, lo, hi int) []Pair {
	var pairs []Pair
	for i := range rangeSize("Against", lo, hi) {
		if n := float64(lo + i); n != standard {
			pairs = append(pairs, Pair{n, standard})
		}
	}
	return pairs
}

func rangeSize(caller string, lo, hi int) int {
	if hi <= lo || uint(hi-lo) >= maxNumbers {
		panic(fmt.Errorf("compare.%s was given the range %d to %d; expected a rising range of 2 to %d numbers",
			caller, lo, hi, maxNumbers))
	}
	return hi - lo + 1
}

// Numbered gives the names "1" to n, for Design.Participants.
func Numbered(n int) []string { return trial.Numbered(n) }

// A Design is an experiment: every participant does every condition.
type Design struct {
	Pairs        []Pair      // from Pairs, from Against, or any list; one listed twice gets twice the trials
	Trials       int         // for each pair, participant and condition; at least 1
	Seed         int         // the same seed gives the same trials
	Goal         Goal        // the instruction; Larger by default, and Smaller holds for every condition
	Conditions   []Condition // none means one, with no name
	Participants []string    // each gets independent noise; none means one, with no name
	// Workers is how many goroutines run trials; it never changes the result.
	// 0 means all cores, unless a model or hook of your own may change a variable that its calls share.
	Workers int
}

// A Condition is a named part of a design.
type Condition struct {
	Name  string // labels its trials and cells
	Pairs []Pair // nil means the design's
	Model Model  // nil means the model that is being run
	Goal  Goal   // Smaller asks for the smaller number in this condition
}

// general returns the design as package trial runs it, and the goal of each of a participant's rows.
func (d Design) general(ctx context.Context, model Model) (general trial.Design, goals []Goal, err error) {
	general = trial.Design{Trials: d.Trials, Seed: d.Seed, Participants: d.Participants, Workers: d.Workers}
	conditions := d.Conditions
	if len(conditions) == 0 {
		conditions = []Condition{{}}
	}
	// Larger is also the zero value, so only beside a Smaller is it plainly meant.
	differs := func(c Condition) bool { return c.Goal != conditions[0].Goal }
	if d.Goal == Smaller && slices.ContainsFunc(conditions, differs) {
		return general, nil, errors.New("the design's Goal is Smaller, which holds for every condition, " +
			"but the conditions' Goals differ; set Goal in the conditions only")
	}
	for _, c := range conditions {
		if err := cmp.Or(d.Goal.check(), c.Goal.check()); err != nil {
			return general, nil, err
		}
		c.Goal = max(c.Goal, d.Goal)
		if c.Pairs == nil {
			c.Pairs = d.Pairs
		}
		if c.Model == nil {
			c.Model = model
		}
		if err := c.check(); err != nil {
			return general, nil, c.explain(err)
		}
		if err := bulk.CheckRows((len(goals) + len(c.Pairs)) * max(1, len(d.Participants))); err != nil {
			return general, nil, err
		}
		stimuli, halves := make([]trial.Stimulus, len(c.Pairs)), maker{}
		for i, pair := range c.Pairs {
			if err := ctx.Err(); err != nil {
				return general, nil, err
			}
			stimuli[i] = halves.stimulus(pair, c.Goal)
		}
		goals = append(goals, slices.Repeat([]Goal{c.Goal}, len(c.Pairs))...)
		general.Conditions = append(general.Conditions,
			trial.Condition{Name: c.Name, Stimuli: stimuli, Model: AsModel(c.Model, c.Goal)})
	}
	return general, goals, nil
}

func (c Condition) check() error {
	if len(c.Pairs) == 0 {
		return errors.New("the design has no Pairs; expected a list such as compare.Pairs(1, 9)")
	}
	if c.Model == nil {
		return errors.New("the model is nil; expected a network from compare.Train, a rival model, " +
			"or a value with a Respond method")
	}
	for _, pair := range c.Pairs {
		if err := pair.check(); err != nil {
			return err
		}
	}
	return nil
}

func (c Condition) explain(err error) error {
	if c.Name == "" {
		return err
	}
	return fmt.Errorf("condition %q: %w", c.Name, err)
}
