package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/models/compare"
)

// A dataset is what a model is fitted to.
type dataset struct {
	groups     []group
	conditions []string
	responses  int
	unanswered int     // trials with no response, which are left out
	hasErrors  bool    // so that mean times include errors
	timeRange  float64 // the slowest time less the fastest
}

// A group is the data of one condition, goal and pair.
type group struct {
	groupKey
	orders    [2]compare.Pair // to simulate; the same twice if the data hold one order
	responses int
	errorRate float64
	meanRT    float64
	trials    []compare.Trial // none if only means were given
	times     [2]distribution // of correct and of wrong responses
}

type groupKey struct {
	condition int
	goal      compare.Goal
	pair      compare.Pair
}

func ascending(p compare.Pair) compare.Pair {
	return compare.Pair{Left: min(p.Left, p.Right), Right: max(p.Left, p.Right)}
}

// A collector sorts data into groups.
type collector struct {
	dataset
	keepSides bool
	index     map[groupKey]int
	named     map[string]int
}

func newCollector(o Options, conditions []string) *collector {
	c := &collector{keepSides: o.KeepSides, index: map[groupKey]int{}, named: map[string]int{}}
	for _, name := range conditions {
		c.condition(name)
	}
	return c
}

func (c *collector) condition(name string) int {
	if _, ok := c.named[name]; !ok {
		c.named[name], c.conditions = len(c.conditions), append(c.conditions, name)
	}
	return c.named[name]
}

func (c *collector) add(condition string, goal compare.Goal, pair compare.Pair, responses int, meanRT, errors float64) (*group, error) {
	switch {
	case !finite(pair.Left) || !finite(pair.Right) || pair.Left == pair.Right:
		return nil, fmt.Errorf("its pair is %v against %v; want two different finite numbers", pair.Left, pair.Right)
	case !(meanRT >= 0 && finite(meanRT)):
		return nil, fmt.Errorf("its time is %v; want a finite one of 0 or more", meanRT)
	case goal != compare.Larger && goal != compare.Smaller:
		return nil, fmt.Errorf("its Goal is %v; want compare.Larger or compare.Smaller", goal)
	}
	key := groupKey{c.condition(condition), goal, pair}
	if !c.keepSides {
		key.pair = ascending(pair)
	}
	if _, ok := c.index[key]; !ok {
		c.index[key] = len(c.groups)
		c.groups = append(c.groups, group{groupKey: key, orders: [2]compare.Pair{pair, pair}})
	}
	g := &c.groups[c.index[key]]
	if pair != g.orders[0] {
		g.orders = [2]compare.Pair{key.pair, {Left: key.pair.Right, Right: key.pair.Left}}
	}
	// Until finish, these two hold sums.
	g.meanRT += meanRT * float64(responses)
	g.errorRate += errors
	g.responses += responses
	c.responses += responses
	c.hasErrors = c.hasErrors || errors > 0
	return g, nil
}

func (c *collector) finish() (*dataset, error) {
	if len(c.groups) == 0 {
		return nil, errors.New("there are no responses to fit")
	}
	for i := range c.groups {
		g := &c.groups[i]
		g.meanRT, g.errorRate = g.meanRT/float64(g.responses), g.errorRate/float64(g.responses)
	}
	slices.SortFunc(c.groups, func(a, b group) int {
		return cmp.Or(a.condition-b.condition, int(a.goal-b.goal), cmp.Compare(a.pair.Left, b.pair.Left), cmp.Compare(a.pair.Right, b.pair.Right))
	})
	return &c.dataset, nil
}

// fromTrials numbers the given conditions first, so that parts of one dataset agree.
func fromTrials(ctx context.Context, o Options, trials []compare.Trial, conditions []string) (*dataset, error) {
	c := newCollector(o, conditions)
	fastest, slowest := math.Inf(1), 0.0
	for i, t := range trials {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if t.Choice == compare.None {
			c.unanswered++
			continue
		}
		if t.Choice != compare.Left && t.Choice != compare.Right {
			return nil, fmt.Errorf("trials[%d]: its Choice is %v; want compare.Left, compare.Right or compare.None", i, t.Choice)
		}
		g, err := c.add(t.Condition, t.Goal, t.Pair, 1, t.RT, float64(outcome(t)))
		if err != nil {
			return nil, fmt.Errorf("trials[%d]: %w", i, err)
		}
		g.trials = append(g.trials, t)
		fastest, slowest = min(fastest, t.RT), max(slowest, t.RT)
	}
	c.timeRange = slowest - fastest
	if o.Target == Quantiles {
		for i := range c.groups {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			c.groups[i].times = distributionsOf(c.groups[i].trials)
		}
	}
	return c.finish()
}

// The outcomes of a response.
const (
	correct = iota
	wrong
)

func outcome(t compare.Trial) int {
	if t.Correct() {
		return correct
	}
	return wrong
}

func fromCells(o Options, cells []compare.Cell) (*dataset, error) {
	c := newCollector(o, nil)
	for i, cell := range cells {
		if cell.Trials < 1 || !(cell.ErrorRate >= 0 && cell.TimeoutRate >= 0 && cell.ErrorRate+cell.TimeoutRate <= 1+1e-9) {
			return nil, fmt.Errorf("cells[%d] has Trials %d, ErrorRate %v and TimeoutRate %v; want at least 1 trial of two different numbers, and rates from 0 to 1", i, cell.Trials, cell.ErrorRate, cell.TimeoutRate)
		}
		unanswered := int(math.Round(cell.TimeoutRate * float64(cell.Trials)))
		if c.unanswered += unanswered; unanswered == cell.Trials {
			continue
		}
		if _, err := c.add(cell.Condition, o.Goal, cell.Pair, cell.Trials-unanswered, cell.MeanRT, cell.ErrorRate*float64(cell.Trials)); err != nil {
			return nil, fmt.Errorf("cells[%d]: %w", i, err)
		}
	}
	return c.finish()
}

func (d *dataset) longestMean() (longest float64) {
	for i := range d.groups {
		longest = max(longest, d.groups[i].meanRT)
	}
	return longest
}
