package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/models/trial"
)

// A source is all the data of a call, with what only the whole can tell.
type source struct {
	trials     []trial.Trial
	means      []mean // if the data are a table of means: one for each trial, which then has no response
	conditions []string
	choices    []string // all that were made
	// alike gives the stimulus under which a mean time or a held-out item is
	// counted. It may join stimuli that differ only in their layout.
	alike func(trial.Stimulus) trial.Stimulus
	pairs bool // they came as number pairs

	timed       bool // most responses have a time
	hasErrors   bool
	hasAnswers  bool
	typicalTime float64            // the median
	slowTime    float64            // the 0.9 quantile
	deadlines   map[string]float64 // of each condition that has time-outs but records no deadline
}

// A mean sums up the trials of one stimulus.
type mean struct {
	responses, errors, timeouts float64
	time                        float64
	variance                    float64 // of single times; NaN if it is unknown
}

func itself(s trial.Stimulus) trial.Stimulus { return s }

func (o Options) readTrials(trials any) (*source, error) {
	s := &source{alike: itself}
	if general, ok := trials.([]trial.Trial); ok {
		s.trials = general
	} else if err := s.readPairs(trials, o); err != nil {
		return nil, err
	}
	return s, s.survey()
}

func (o Options) readMeans(cells any) (*source, error) {
	s := &source{alike: itself}
	general, ok := cells.([]trial.Cell)
	if !ok {
		var err error
		if general, err = s.readPairMeans(cells, o); err != nil {
			return nil, err
		}
	}
	for i, c := range general {
		errorRate := c.ErrorRate
		if math.IsNaN(errorRate) {
			errorRate = 0
		}
		if c.Trials < 1 || !(errorRate >= 0 && c.TimeoutRate >= 0 && errorRate+c.TimeoutRate <= 1+1e-9) {
			return nil, fmt.Errorf("cells[%d] has Trials %d, ErrorRate %v and TimeoutRate %v; expected at least "+
				"1 trial, "+
				"and rates from 0 to 1", i, c.Trials, c.ErrorRate, c.TimeoutRate)
		}
		m := mean{time: c.MeanRT, errors: errorRate * float64(c.Trials), variance: math.NaN()}
		m.timeouts = math.Round(c.TimeoutRate * float64(c.Trials))
		if m.responses = float64(c.Trials) - m.timeouts; m.responses == 0 {
			continue
		}
		if !(m.time >= 0 && finite(m.time)) {
			return nil, fmt.Errorf("cells[%d]: its time is %v; expected a finite one of 0 or more", i, m.time)
		}
		if c.SDRT > 0 {
			m.variance = c.SDRT * c.SDRT
		}
		s.means, s.hasErrors = append(s.means, m), s.hasErrors || m.errors > 0
		s.trials = append(s.trials, trial.Trial{Participant: c.Participant, Condition: c.Condition,
			Stimulus: c.Stimulus})
	}
	return s, s.survey()
}

var errNoResponses = errors.New("there are no responses to fit")

func (s *source) survey() error {
	var times []float64
	conditions, choices := map[string]bool{}, map[string]bool{"": true}
	for _, known := range s.conditions {
		conditions[known] = true
	}
	responses := len(s.means)
	for _, m := range s.means {
		if m.time > 0 {
			times = append(times, m.time)
		}
	}
	for i := range s.trials {
		t := &s.trials[i]
		if !conditions[t.Condition] {
			conditions[t.Condition], s.conditions = true, append(s.conditions, t.Condition)
		}
		if !choices[t.Choice] {
			choices[t.Choice], s.choices = true, append(s.choices, t.Choice)
		}
		if s.hasAnswers = s.hasAnswers || t.Answer() != ""; t.Choice == "" {
			continue
		}
		if options := t.Options(); len(options) > 0 && !slices.Contains(options, t.Choice) {
			return fmt.Errorf("trials[%d]: its Choice is %q; expected one of %q", i, t.Choice, options)
		}
		if !(t.RT >= 0 && finite(t.RT)) {
			return fmt.Errorf("trials[%d]: its time is %v; expected a finite one of 0 or more", i, t.RT)
		}
		if responses++; t.RT > 0 {
			times = append(times, t.RT)
		}
		s.hasErrors = s.hasErrors || t.Answer() != "" && !t.Correct()
	}
	if responses == 0 {
		return errNoResponses
	}
	if s.timed = 2*len(times) > responses; s.timed {
		slices.Sort(times)
		s.typicalTime, s.slowTime = times[len(times)/2], times[len(times)*9/10]
		s.findDeadlines()
	}
	return nil
}

// findDeadlines takes the time at which a condition's time-outs ended, or else its slowest response.
func (s *source) findDeadlines() {
	ends, slowest := map[string][]float64{}, map[string]float64{}
	for i := range s.trials {
		switch t := &s.trials[i]; {
		case t.Choice != "":
			slowest[t.Condition] = max(slowest[t.Condition], t.RT)
		case s.means == nil && t.Window() == (trial.Window{MinRT: t.Window().MinRT}):
			ends[t.Condition] = append(ends[t.Condition], endOf(t))
		}
	}
	s.deadlines = map[string]float64{}
	for condition, times := range ends {
		slices.Sort(times)
		s.deadlines[condition] = cmp.Or(max(times[len(times)/2], slowest[condition]), s.slowTime)
	}
}

// endOf is when a time-out ended, or 0 if that is unknown.
func endOf(t *trial.Trial) float64 {
	if t.RT > 0 && finite(t.RT) {
		return t.RT
	}
	return 0
}

// window is a trial's own, with any deadline that only the data show.
func (s *source) window(t *trial.Trial) trial.Window {
	w := t.Window()
	if w.MaxRT == 0 && w.Deadline == 0 {
		w.Deadline = s.deadlines[t.Condition]
	}
	return w
}

// everyTrial lists the trials' indexes.
func (s *source) everyTrial() []int {
	all := make([]int, len(s.trials))
	for i := range all {
		all[i] = i
	}
	return all
}

// participants gives their names, and the indexes of each one's trials.
func (s *source) participants() (names []string, own [][]int) {
	places := map[string]int{}
	for i := range s.trials {
		name := s.trials[i].Participant
		if _, ok := places[name]; !ok {
			places[name], names, own = len(names), append(names, name), append(own, nil)
		}
		own[places[name]] = append(own[places[name]], i)
	}
	return names, own
}
