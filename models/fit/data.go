package fit

import (
	"cmp"
	"math"
	"slices"

	"cogpad/models/trial"
)

// A dataset is the part of a source that one fit explains.
type dataset struct {
	cells  []cell
	groups []group
	times  sample // of all its responses
	// history is the trials of its participants, for a model that learns, and
	// cellAt the cell of each, or −1 for one that is only learnt from.
	history []trial.Trial
	cellAt  []int

	trials     float64 // that count in the loss
	unanswered int     // time-outs that were left out
	untimed    int     // responses that were left out for having no time
}

// A cell is the trials that a model cannot tell apart: those of one condition,
// stimulus and window. For a model that learns, it is a single trial.
type cell struct {
	trial.Trial       // with no response and no window
	members     []int // in the source
	options     []string
	answer      int // among the options; −1 if none is right
	window      window
	group       int
	mean
	bins      []bin
	firstTerm int // where its bins, or its trials under the likelihood, begin among all
}

// A window says which trials the data could hold.
type window struct {
	from, to    float64 // of the responses; to may be infinite
	timeouts    bool    // trials unanswered by then are counted, as time-outs
	correctOnly bool
}

func (w window) unlimited() bool { return w.from == 0 && math.IsInf(w.to, 1) }

// A group is the cells that share a mean time.
type group struct {
	condition int
	stimulus  trial.Stimulus
	cells     []int
	mean
}

// add keeps a running mean and variance.
func (m *mean) add(other mean) {
	m.errors, m.timeouts = m.errors+other.errors, m.timeouts+other.timeouts
	if other.responses == 0 {
		return
	}
	n, gap := m.responses+other.responses, other.time-m.time
	squares := float64(m.variance*max(0, m.responses-1)) + float64(other.variance*(other.responses-1)) +
		gap*gap*m.responses*other.responses/n
	m.responses, m.time, m.variance = n, m.time+gap*other.responses/n, squares/max(1, n-1)
}

func (s *study) meanOf(i int) mean {
	switch t := &s.trials[i]; {
	case s.means != nil:
		return s.means[i]
	case t.Choice == "":
		return mean{timeouts: 1}
	case t.Answer() != "" && !t.Correct():
		return mean{responses: 1, errors: 1, time: t.RT}
	default:
		return mean{responses: 1, time: t.RT}
	}
}

func (s *study) windowOf(t *trial.Trial) window {
	recorded := s.window(t)
	w := window{to: math.Inf(1), correctOnly: recorded.CorrectOnly && t.Answer() != ""}
	// Published means are of correct trials more often than they say.
	w.correctOnly = w.correctOnly || s.options.Target == MeanRT && !s.hasErrors && t.Answer() != ""
	if !s.ignoresTimes {
		w.from, w.to = recorded.MinRT, cmp.Or(recorded.MaxRT, recorded.Deadline, w.to)
		w.timeouts = recorded.Deadline > 0 && recorded.MaxRT == 0 && !w.correctOnly
	}
	return w
}

// newDataset gathers some of the source's trials, whose indexes must rise.
func (s *study) newDataset(used []int) (*dataset, error) {
	type key struct {
		participant, condition, stimulus string
		window                           window
		position                         int
	}
	d, places, keys := new(dataset), map[key]int{}, stimulusKeys{}
	personal := slices.Contains(s.reads(), participantColumn)
	var times []float64
	for _, i := range used {
		t, m := &s.trials[i], s.meanOf(i)
		k := key{condition: t.Condition, stimulus: keys.of(t.Stimulus), window: s.windowOf(t)}
		if m.timeouts > 0 && !k.window.timeouts {
			d.unanswered, m.timeouts = d.unanswered+int(m.timeouts), 0
		}
		if m.responses > 0 && m.time == 0 && s.options.Target != Choices {
			d.untimed, m = d.untimed+int(m.responses), mean{}
		}
		if m.responses+m.timeouts == 0 {
			continue
		}
		if personal {
			k.participant = t.Participant
		}
		if s.learns {
			k.position = i
		}
		if _, ok := places[k]; !ok {
			places[k], d.cells = len(d.cells), append(d.cells, s.newCell(t, k.participant, k.window))
		}
		c := &d.cells[places[k]]
		c.members = append(c.members, i)
		c.add(m)
		if d.trials += m.responses + m.timeouts; m.time > 0 {
			times = append(times, m.time)
		}
	}
	if !slices.ContainsFunc(d.cells, func(c cell) bool { return c.responses > 0 }) {
		return nil, errNoResponses
	}
	d.times = newSample(times)
	s.group(d)
	s.recall(d)
	s.cut(d)
	for i, terms := 0, 0; i < len(d.cells); i++ {
		c := &d.cells[i]
		if c.firstTerm, terms = terms, terms+len(c.bins); s.options.Target == Likelihood {
			terms += len(c.members)
		}
	}
	return d, nil
}

// stimulusKeys saves making the key of one stimulus again for each of its trials.
type stimulusKeys map[trial.Stimulus]string

func (keys stimulusKeys) of(s trial.Stimulus) string {
	if _, ok := keys[s]; !ok {
		keys[s] = s.Key()
	}
	return keys[s]
}

func (s *study) newCell(t *trial.Trial, participant string, w window) cell {
	c := cell{Trial: trial.Trial{Participant: participant, Condition: t.Condition, Stimulus: t.Stimulus}, window: w}
	if c.options = t.Options(); len(c.options) == 0 {
		c.options = s.choices
		if t.Answer() != "" && !slices.Contains(c.options, t.Answer()) {
			c.options = append(slices.Clip(c.options), t.Answer())
		}
	}
	c.answer = slices.Index(c.options, t.Answer())
	return c
}

// group sorts the groups by condition and then by their covariates.
func (s *study) group(d *dataset) {
	type key struct{ condition, stimulus string }
	places, keys := map[key]int{}, stimulusKeys{}
	for i := range d.cells {
		c := &d.cells[i]
		stimulus := s.alike(c.Stimulus)
		k := key{c.Condition, keys.of(stimulus)}
		if _, ok := places[k]; !ok {
			places[k] = len(d.groups)
			d.groups = append(d.groups, group{condition: slices.Index(s.conditions, c.Condition), stimulus: stimulus})
		}
		g := &d.groups[places[k]]
		g.cells = append(g.cells, i)
		g.add(c.mean)
	}
	slices.SortStableFunc(d.groups, func(a, b group) int {
		return cmp.Or(a.condition-b.condition, compareStimuli(a.stimulus, b.stimulus))
	})
	for place, g := range d.groups {
		for _, i := range g.cells {
			d.cells[i].group = place
		}
	}
}

func compareStimuli(a, b trial.Stimulus) (order int) {
	for _, name := range a.Names() {
		switch {
		case order != 0:
		case a.IsNumber(name) && b.IsNumber(name):
			order = cmp.Compare(a.Number(name), b.Number(name))
		case b.Has(name):
			order = cmp.Compare(a.Text(name), b.Text(name))
		}
	}
	return order
}

// recall keeps all that the participants did, since they also learnt from trials that are held out.
func (s *study) recall(d *dataset) {
	if !s.learns {
		return
	}
	cellOf, present := map[int]int{}, map[string]bool{}
	for place, c := range d.cells {
		cellOf[c.members[0]], present[s.trials[c.members[0]].Participant] = place, true
	}
	for i, t := range s.trials {
		place, ok := cellOf[i]
		if !ok {
			place = -1
		}
		if present[t.Participant] {
			d.history, d.cellAt = append(d.history, t), append(d.cellAt, place)
		}
	}
}

// rows are the trials for which a model is needed.
func (d *dataset) rows() []trial.Trial {
	if d.history != nil {
		return d.history
	}
	rows := make([]trial.Trial, len(d.cells))
	for i := range rows {
		rows[i] = d.cells[i].Trial
	}
	return rows
}
