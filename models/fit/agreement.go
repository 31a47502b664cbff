package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/fit/internal/search"
	"cogpad/models/internal/tally"
	"cogpad/models/trial"
)

// An Agreement is one figure of the data, beside the fitted model's.
type Agreement struct {
	Group    trial.Stimulus // the covariates that its trials share
	Response string         // "correct" or "error"; the choice if none is right; "none" for a time-out
	// "share" of the group's trials, a quantile of their times such as "0.1", or under MeanRT the "mean" of all
	Measure string
	Trials  int     // with that response, in the data
	Data    float64 // NaN for a quantile of too few trials
	Model   float64 // from simulated trials, trimmed as the data were
}

// Agreement sets the data beside the fitted model, for each combination of the
// named covariates, among which may be "Condition" and "Participant": the share
// of each response, and the quantiles of its times. It is what chart.Fit draws.
//
// With no names it takes those that the model's formulas read, and the
// condition. A number with more than 12 values is cut into groups of equal size.
func (r Result) Agreement(by ...string) ([]Agreement, error) {
	s := r.solution
	if s == nil || r.Interrupted {
		return nil, errors.New("the Result holds no finished fit; expected one from fit.Run or fit.Means")
	}
	if len(by) == 0 {
		by = s.usualGroupings()
	}
	groups, err := s.groupsBy(by)
	if err != nil {
		return nil, err
	}
	tallies, err := s.tallyBy(report.Caller(), groups)
	if err != nil {
		return nil, err
	}
	var rows []Agreement
	for i := range tallies.Values {
		rows = append(rows, tallies.Values[i].rows(s.options.Target)...)
	}
	slices.SortStableFunc(rows, func(a, b Agreement) int { return compareStimuli(a.Group, b.Group) })
	return rows, nil
}

// mostLevels is how many values a number may have and not be cut into groups.
const mostLevels = 12

// usualGroupings puts the covariate with the most values first, since a chart gives that its axis.
func (s *solution) usualGroupings() []string {
	levels := func(name string) int {
		column, err := covariates(s.trials).Column(name)
		if err != nil {
			return 0
		}
		return len(column.Factor().Levels)
	}
	by := slices.DeleteFunc(s.reads(), func(name string) bool {
		return name == participantColumn || name == conditionColumn
	})
	candidates := s.trials[0].Names()
	if s.trials[0].Has("distance") {
		candidates = slices.Insert(candidates, 0, "distance")
	}
	for _, name := range candidates {
		if count := levels(name); len(by) == 0 && count > 1 && (count <= mostLevels || s.trials[0].IsNumber(name)) {
			by = []string{name}
		}
	}
	slices.SortStableFunc(by, func(a, b string) int { return levels(b) - levels(a) })
	if len(by) == 0 || !s.settlesCondition(by) {
		by = append(by, conditionColumn)
	}
	return by[:min(len(by), 3)]
}

// settlesCondition reports whether trials that agree in some covariates are all of one condition.
func (s *solution) settlesCondition(by []string) bool {
	seen := map[string]string{}
	for _, c := range s.data.cells {
		var key string
		for _, name := range by {
			key += c.Text(name) + "\x00"
		}
		if condition, ok := seen[key]; ok && condition != c.Condition {
			return false
		}
		seen[key] = c.Condition
	}
	return true
}

// groupsBy gives each of the source's trials its group.
func (s *solution) groupsBy(by []string) ([]trial.Stimulus, error) {
	groups, all := make([]trial.Stimulus, len(s.trials)), covariates(s.trials)
	for place, name := range by {
		name = all.spelling(name)
		column, err := all.Column(name)
		if err != nil {
			return nil, err
		}
		if !column.IsFactor() && len(column.Factor().Levels) > mostLevels {
			column.Numbers = inParts(column.Numbers, max(2, 6-3*place))
		}
		type step struct {
			from  trial.Stimulus
			value any
		}
		made := map[step]trial.Stimulus{}
		for i, group := range groups {
			next := step{from: group}
			if column.IsFactor() {
				next.value = cmp.Or(column.Levels[column.Codes[i]], "all")
			} else {
				next.value = column.Numbers[i]
			}
			if _, ok := made[next]; !ok {
				made[next] = group.With(name, next.value)
			}
			groups[i] = made[next]
		}
	}
	return groups, nil
}

// inParts replaces each number by the mean of its part, where the parts are of about equal size.
func inParts(numbers []float64, count int) []float64 {
	sorted, parts, places := newSample(slices.Clone(numbers)), make([]mean, count), make([]int, len(numbers))
	for i, x := range numbers {
		places[i] = int(sorted.below(x) * float64(count) / float64(len(numbers)))
		parts[places[i]].add(mean{responses: 1, time: x})
	}
	means := make([]float64, len(numbers))
	for i, place := range places {
		means[i] = significant(parts[place].time, 3)
	}
	return means
}

// A groupTally holds a group's times, by the kind of response.
type groupTally struct {
	group trial.Stimulus
	kinds tally.Groups[string, kindTally]
	// The means are of all its responses, and the fitted one is that of the predictions.
	seen, fitted mean
}

type kindTally struct {
	seen      float64 // trials
	times     []float64
	simulated []weighted
	expected  float64 // trials
}

type weighted struct{ time, weight float64 }

const noResponse = "none"

func (s *solution) tallyBy(ctx context.Context,
	groups []trial.Stimulus) (tallies tally.Groups[trial.Stimulus, groupTally], err error) {
	p, models, err := s.fitted()
	if err != nil {
		return tallies, err
	}
	how := sampling{search.Precise, reportStream, min(4000, max(20, 100_000/len(s.data.cells)))}
	simulations, _, err := p.simulateInMilliseconds(ctx, models, nil, how)
	for i := range simulations {
		c := &s.data.cells[i]
		var weights tally.Groups[trial.Stimulus, float64]
		for _, member := range c.members {
			m, t := s.meanOf(member), tallies.Of(groups[member])
			t.group = groups[member]
			t.observe(c, s.trials[member].Choice, m)
			t.seen.add(m)
			t.fitted.add(mean{responses: m.responses, time: s.expected[c.group].FittedRT})
			*weights.Of(groups[member]) += m.responses + m.timeouts
		}
		for j, group := range weights.Keys {
			tallies.Of(group).expect(c, &simulations[i], weights.Values[j])
		}
	}
	return tallies, err
}

func (t *groupTally) observe(c *cell, choice string, m mean) {
	for option := range c.options { // so that the kinds keep the options' order, with "correct" first
		if t.kinds.Of(c.kind(max(0, c.answer))); !c.window.correctOnly {
			t.kinds.Of(c.kind(option))
		}
	}
	if m.timeouts > 0 && c.window.timeouts {
		t.kinds.Of(noResponse).seen += m.timeouts
	}
	switch {
	case choice != "":
		k := t.kinds.Of(c.kind(slices.Index(c.options, choice)))
		k.seen, k.times = k.seen+1, append(k.times, m.time)
	case m.responses > 0 && c.answer >= 0: // a table's cell
		t.kinds.Of("correct").seen += m.responses - m.errors
		if m.errors > 0 {
			t.kinds.Of("error").seen += m.errors
		}
	}
}

func (t *groupTally) expect(c *cell, sim *simulation, trials float64) {
	w, weight := c.window, trials/(c.kept(sim)*float64(sim.size))
	for option := range c.options {
		if w.correctOnly && option != c.answer {
			continue
		}
		k := t.kinds.Of(c.kind(option))
		for _, time := range sim.times[option] {
			if time >= w.from && time <= w.to {
				k.simulated, k.expected = append(k.simulated, weighted{time, weight}), k.expected+weight
			}
		}
	}
	if w.timeouts {
		t.kinds.Of(noResponse).expected += float64(weight * float64(sim.size) * sim.outside(0, w.to))
	}
}

func (t *groupTally) rows(target Target) (rows []Agreement) {
	var trials float64
	for _, k := range t.kinds.Values {
		trials += k.seen
	}
	for i, k := range t.kinds.Values {
		add := func(measure string, data, model float64) {
			rows = append(rows, Agreement{t.group, t.kinds.Keys[i], measure, int(math.Round(k.seen)),
				significant(data, 7), significant(model, 7)})
		}
		add("share", k.seen/trials, k.expected/trials)
		if target == MeanRT && i == 0 {
			add("mean", t.seen.time, t.fitted.time)
		}
		slices.SortFunc(k.simulated, func(a, b weighted) int { return cmp.Compare(a.time, b.time) })
		for j := 0; j < len(fiveShares) && target >= Quantiles && len(k.simulated) >= 20; j++ {
			data := math.NaN()
			if len(k.times) >= 10 || len(k.times) >= 3 && fiveShares[j] == 0.5 {
				data = newSample(k.times).quantile(fiveShares[j])
			}
			add(fmt.Sprint(fiveShares[j]), data, k.quantile(fiveShares[j]))
		}
	}
	return rows
}

func (k *kindTally) quantile(share float64) float64 {
	rest, i := share*k.expected, 0
	for ; i < len(k.simulated)-1 && rest > k.simulated[i].weight; i++ {
		rest -= k.simulated[i].weight
	}
	return k.simulated[i].time
}
