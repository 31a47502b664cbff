package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

const (
	maxNumbers = 1000      // in Pairs
	maxCells   = 2_000_000 // participants × conditions × pairs
	maxTrials  = 1 << 40   // in a run
)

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
		panic(fmt.Errorf("compare.%s was given the range %d to %d; want a rising range of 2 to %d numbers", caller, lo, hi, maxNumbers))
	}
	return hi - lo + 1
}

// Numbered gives the names "1" to n, for Design.Participants.
func Numbered(n int) []string {
	if n < 1 || n > maxCells {
		panic(fmt.Errorf("compare.Numbered was asked for %d names; want 1 to %d", n, maxCells))
	}
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}

// A Design is an experiment: every participant does every condition.
type Design struct {
	Pairs        []Pair      // from Pairs, from Against, or any list; one listed twice gets twice the trials
	Trials       int         // for each pair, participant and condition; at least 1
	Seed         int         // the same seed gives the same trials
	Goal         Goal        // the instruction; Larger by default, and Smaller holds for every condition
	Conditions   []Condition // none means one, with no name
	Participants []string    // each gets independent noise; none means one, with no name
	// Workers is how many goroutines run trials; it never changes the result.
	// 0 means all cores for the built-in models, and one for a model or hook of
	// your own. Ask for more only if yours changes no shared variable.
	Workers int
}

// A Condition is a named part of a design.
type Condition struct {
	Name  string // labels its trials and cells
	Pairs []Pair // nil means the design's
	Model Model  // nil means the model that is being run
	Goal  Goal   // Smaller asks for the smaller number in this condition
}

// resolve checks the design, and returns its conditions with nothing left to default.
func (d Design) resolve(model Model) ([]Condition, error) {
	if d.Trials < 1 {
		return nil, fmt.Errorf("the design's Trials is %d; want at least 1 for each pair", d.Trials)
	}
	if d.Workers < 0 {
		return nil, fmt.Errorf("the design's Workers is %d; want 0 for the default, or more", d.Workers)
	}
	conditions := append([]Condition(nil), d.Conditions...)
	if len(conditions) == 0 {
		conditions = []Condition{{}}
	}
	// Larger is also the zero value, so only beside a Smaller is it plainly meant.
	if d.Goal == Smaller && slices.ContainsFunc(conditions, func(c Condition) bool { return c.Goal != conditions[0].Goal }) {
		return nil, errors.New("the design's Goal is Smaller, which holds for every condition, but the conditions' Goals differ; set Goal in the conditions only")
	}
	var names []string
	cells := 0
	for i := range conditions {
		c := &conditions[i]
		if err := cmp.Or(d.Goal.check(), c.Goal.check()); err != nil {
			return nil, err
		}
		c.Goal = max(c.Goal, d.Goal)
		if c.Pairs == nil {
			c.Pairs = d.Pairs
		}
		if c.Model == nil {
			c.Model = model
		}
		if err := c.check(); err != nil {
			return nil, c.explain(err)
		}
		names, cells = append(names, c.Name), cells+len(c.Pairs)
	}
	if cells *= max(1, len(d.Participants)); cells > maxCells {
		return nil, fmt.Errorf("the design has %d cells (participants × conditions × pairs); the limit is %d", cells, maxCells)
	}
	if d.Trials > maxTrials/cells {
		return nil, fmt.Errorf("the design has %d cells of %d trials; the limit is %d trials in all", cells, d.Trials, int64(maxTrials))
	}
	return conditions, cmp.Or(distinct("conditions", names), distinct("participants", d.Participants))
}

func (c Condition) check() error {
	if len(c.Pairs) == 0 {
		return errors.New("the design has no Pairs; want a list such as compare.Pairs(1, 9)")
	}
	if c.Model == nil {
		return errors.New("the model is nil; want a network from compare.Train, a rival model, or a value with a Respond method")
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

func distinct(what string, names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("two %s are named %q; want a different name for each", what, name)
		}
		seen[name] = true
	}
	return nil
}
