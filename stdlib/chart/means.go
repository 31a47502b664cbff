package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/internal/participant"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/within"
)

// A counting says what a layer's means and error bars count.
type counting int

const (
	automatic   counting = iota // people, if a column plainly names them, and otherwise rows
	overRows                    // every row
	overUnits                   // the values of a column, with ordinary intervals
	withinUnits                 // the values of a column, with within-subject intervals
)

// findParticipants names the column of a layer that was not told what to count.
func (l layer) findParticipants() layer {
	if l.counting == automatic && slices.Contains(ofMeans, l.kind) && l.low == "" {
		l.per, _ = participant.Column(l.data)
	}
	return l
}

// A cell is the rows behind one point.
type cell struct {
	sample int
	rows   []row
	scores []within.Score // of each unit, or each row
}

// cellsOf divides samples by their values of x.
func cellsOf(samples []sample) (cells []cell) {
	for i, s := range samples {
		rows := s.rows
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.x, b.x) })
		for len(rows) > 0 {
			n := 1
			for n < len(rows) && rows[n].x-rows[0].x <= 1e-14*math.Abs(rows[0].x) { // 0.1+0.2 is 0.3
				n++
			}
			cells, rows = append(cells, cell{sample: i, rows: rows[:n]}), rows[n:]
		}
	}
	return cells
}

// unitScores lists each known unit's mean of the rows.
func unitScores(rows []row) (scores []within.Score) {
	var counts []float64
	place := map[int]int{}
	for _, r := range rows {
		if math.IsNaN(r.y) || r.unit == absent {
			continue
		}
		i, seen := place[r.unit]
		if !seen {
			i, place[r.unit] = len(scores), len(scores)
			scores, counts = append(scores, within.Score{Person: r.unit}), append(counts, 0)
		}
		scores[i].Value, counts[i] = scores[i].Value+r.y, counts[i]+1
	}
	for i, n := range counts {
		scores[i].Value /= n
	}
	return scores
}

// rowScores lists the rows' values, each as if from a stranger. Strangers are numbered below zero.
func rowScores(rows []row, strangers *int) (scores []within.Score) {
	for _, r := range rows {
		if !math.IsNaN(r.y) {
			*strangers++
			scores = append(scores, within.Score{Person: -*strangers, Value: r.y})
		}
	}
	return scores
}

// score fills in the cells' scores, and returns the layer with its counting decided.
func (b *builder) score(l layer, cells []cell) layer {
	for i := range cells {
		if l.per != "" {
			cells[i].scores = unitScores(cells[i].rows)
		}
	}
	if l.counting == automatic {
		l.counting = withinUnits
		if !slices.ContainsFunc(cells, func(c cell) bool { return len(c.scores) > 1 }) {
			l.counting, l.per = overRows, "" // each point is about one person, whose trials are what vary
		}
	}
	strangers, nameless := 0, 0
	for i, c := range cells {
		switch {
		case l.per == "":
			cells[i].scores = rowScores(c.rows, &strangers)
		case c.scores == nil: // such as a model's trials, stacked with people's
			if cells[i].scores = rowScores(c.rows, &strangers); len(cells[i].scores) > 1 {
				b.note(words(fmt.Sprintf("Where no %s is named, means are over rows.", l.per)))
			}
		default:
			for _, r := range c.rows {
				if r.unit == absent && !math.IsNaN(r.y) {
					nameless++
				}
			}
		}
	}
	if nameless > 0 {
		b.warn("the %s leaves out %d of %d rows, in which %q is missing", l.kind, nameless, l.data.Len(), l.per)
	}
	return l
}

// means averages the rows at each x of each sample. If asked, it also gives each sample's individuals.
func (b *builder) means(l layer, samples []sample) (means, individuals [][]figure.Point, err error) {
	cells := cellsOf(samples)
	if l.individuals && l.per == "" {
		return nil, nil, errors.New("Individuals needs to know the participants; name their column with Within or Per")
	}
	l = b.score(l, cells)
	scores := make([][]within.Score, len(cells))
	for i, c := range cells {
		scores[i] = c.scores
	}
	estimate := within.Ordinary
	if l.counting == withinUnits {
		estimate = within.Means
	}
	estimates := estimate(scores)
	means, individuals = make([][]figure.Point, len(samples)), make([][]figure.Point, len(samples))
	for i, c := range cells {
		p := figure.Point{X: c.rows[0].x, Y: c.rows[0].y, Low: c.rows[0].low, High: c.rows[0].high}
		switch e := estimates[i]; {
		case len(c.rows) > 1 && l.low != "":
			return nil, nil, fmt.Errorf("error bars from column %q need one row for each point, "+
				"but %d rows share a value of %q; tell them apart with By or Split", l.low, len(c.rows), l.x)
		case len(c.rows) > 1:
			half := b.halfWidth(l.spread, e)
			p.Y, p.Low, p.High = e.Mean, e.Mean-half, e.Mean+half
			if e.N > 1 {
				b.note(l.caption(e.Kind))
			}
		}
		means[c.sample] = append(means[c.sample], p)
	}
	b.notePeople(l, estimates)
	if l.individuals && l.per != "" {
		individuals = individualLines(cells, len(samples))
		b.note(words("Faint marks show each " + l.per + "."))
	}
	return means, individuals, nil
}

// notePeople says who was left out of the means, and what their error bars are no good for.
func (b *builder) notePeople(l layer, estimates []within.Estimate) {
	dropped, groups := map[int]bool{}, map[int]bool{}
	for _, e := range estimates {
		for _, person := range e.Dropped {
			dropped[person] = true
		}
		if e.Kind == within.Within {
			groups[e.Group] = true
		}
	}
	if len(groups) > 1 && l.spread <= SE {
		b.note("The error bars are for comparing conditions, not groups of different people.")
	}
	if len(dropped) > 0 {
		people := column.Counted(len(dropped), "participant")
		b.note(words(fmt.Sprintf("%s leave out %s without every condition.", l.subject("The means"), people)))
		b.warn("the %s leaves out %s without every condition, as a repeated-measures analysis does; Per(%q) keeps them",
			l.kind, people, l.per)
	}
}

// individualLines has, for each sample, every person's points, with a break between one person and the next.
func individualLines(cells []cell, samples int) [][]figure.Point {
	type mark struct {
		sample, person int
		x, y           float64
	}
	var marks []mark
	for _, c := range cells {
		for _, score := range c.scores {
			if score.Person >= 0 {
				marks = append(marks, mark{c.sample, score.Person, c.rows[0].x, score.Value})
			}
		}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Or(a.sample-b.sample, a.person-b.person) })
	lines, none := make([][]figure.Point, samples), math.NaN()
	for i, m := range marks {
		if lines[m.sample] != nil && marks[i-1].person != m.person {
			lines[m.sample] = append(lines[m.sample], figure.Point{X: m.x, Y: none, Low: none, High: none})
		}
		lines[m.sample] = append(lines[m.sample], figure.Point{X: m.x, Y: m.y, Low: none, High: none})
	}
	return lines
}

func (b *builder) halfWidth(spread Spread, e within.Estimate) float64 {
	switch spread {
	case CI:
		return b.criticals.Margin(e.SE, e.N)
	case SE:
		return e.SE
	case SD:
		return e.SD
	}
	return math.NaN()
}

// caption says what a layer's means and error bars are.
func (l layer) caption(kind within.Kind) string {
	bars := [...]string{
		CI: ", with 95% confidence intervals", SE: " ± one standard error", SD: " ± one standard deviation", None: "",
	}[l.spread]
	switch {
	case l.spread == CI && kind == within.Within:
		bars = ", with 95% within-subject confidence intervals (Cousineau and Morey)"
	case l.spread == SE && kind == within.Within:
		bars = " ± one within-subject standard error (Cousineau and Morey)"
	case l.spread <= SE && kind == within.Patchy:
		bars += " (not within-subject, as too few have every condition)"
	}
	return words(l.subject("Means") + " over " + cmp.Or(l.per, "rows") + bars + ".")
}

// subject starts a sentence of the caption, after the layer's name if it has one.
func (l layer) subject(text string) string {
	if l.name == "" {
		return text
	}
	return l.name + ": " + strings.ToLower(text)
}
