package fit

import (
	"context"
	"maps"
	"math"
	"slices"

	"cogpad/models/compare"
	"cogpad/models/fit/internal/search"
	"cogpad/models/trial"
)

// A Prediction is one condition and stimulus of the data, beside the fitted
// model's. The model's figures are of the trials that the data's trimming would keep.
type Prediction struct {
	Condition string         // may be empty
	Stimulus  trial.Stimulus // what was shown
	// for number pairs; the smaller is on the left, unless Options.KeepSides is set
	compare.Pair
	Responses         int                // in the data
	MeanRT            float64            // observed; NaN if the data have no times
	FittedRT          float64            // in milliseconds; NaN for Choices
	ErrorRate         float64            // observed, among the responses; NaN if no choice is right
	FittedErrorRate   float64            // the model's
	Shares            map[string]float64 // of each choice among the responses; nil for number pairs and means
	FittedShares      map[string]float64 // the model's
	FittedTimeoutRate float64            // the model's

	ofPair bool
}

// Columns gives tables and files the prediction as a row, with a column for each covariate.
func (p Prediction) Columns(yield func(name string, value any) bool) {
	type column struct {
		name  string
		value any
	}
	var columns []column
	if p.Condition != "" || p.ofPair {
		columns = append(columns, column{"Condition", p.Condition})
	}
	if p.ofPair {
		columns = append(columns, column{"Left", p.Left}, column{"Right", p.Right})
	} else {
		for name, value := range p.Stimulus.Columns {
			columns = append(columns, column{name, value})
		}
	}
	if columns = append(columns, column{"Responses", p.Responses}); !math.IsNaN(p.MeanRT) || p.ofPair {
		columns = append(columns, column{"MeanRT", p.MeanRT}, column{"FittedRT", p.FittedRT})
	}
	if !math.IsNaN(p.ErrorRate) || p.ofPair {
		columns = append(columns, column{"ErrorRate", p.ErrorRate}, column{"FittedErrorRate", p.FittedErrorRate})
	} else {
		for _, choice := range slices.Sorted(maps.Keys(p.Shares)) {
			columns = append(columns, column{"Share." + choice, p.Shares[choice]},
				column{"FittedShare." + choice, p.FittedShares[choice]})
		}
	}
	for _, c := range append(columns, column{"FittedTimeoutRate", p.FittedTimeoutRate}) {
		if !yield(c.name, c.value) {
			return
		}
	}
}

// fitted is the problem with what the fit settled held fixed, and its models.
func (s *solution) fitted() (*problem, cast, error) {
	p := *s.problem
	p.frozen = &s.best.calibration
	models, err := p.newCast(s.best.Reported)
	return &p, models, err
}

func (s *solution) predictions(ctx context.Context) ([]Prediction, error) {
	p, models, err := s.fitted()
	if err != nil {
		return nil, err
	}
	expected, predictions := make([]expectation, len(s.data.groups)), make([]Prediction, len(s.data.groups))
	for k := 0; k < len(predictions) && !s.pairs && s.means == nil; k++ {
		predictions[k].Shares, predictions[k].FittedShares = map[string]float64{}, map[string]float64{}
	}
	_, err = p.forecasts(ctx, models, nil, s.sampling(search.Precise, reportStream), func(i int, f summable) {
		c := &s.data.cells[i]
		expected[c.group].expect(c, f, predictions[c.group].FittedShares)
	})
	for k := range predictions {
		s.describe(&predictions[k], &s.data.groups[k], expected[k])
	}
	return predictions, err
}

func (s *solution) describe(p *Prediction, g *group, x expectation) {
	p.Condition, p.Stimulus, p.Responses = s.conditions[g.condition], g.stimulus, int(g.responses)
	p.MeanRT, p.FittedRT = g.time, significant(x.meanTime(), 9)
	p.ErrorRate, p.FittedErrorRate = g.errors/g.responses, significant(x.errors/x.responses, 7)
	p.FittedTimeoutRate = significant(x.timeouts/x.weight, 7)
	if s.options.Target == Choices {
		p.FittedRT = math.NaN()
	}
	if !s.timed || g.responses == 0 {
		p.MeanRT = math.NaN()
	}
	if g.stimulus.Answer() == "" {
		p.ErrorRate, p.FittedErrorRate = math.NaN(), math.NaN()
	}
	if s.pairs {
		p.Pair, p.ofPair = pairOf(g.stimulus), true
	}
	for choice, share := range p.FittedShares {
		p.Shares[choice], p.FittedShares[choice] = 0, significant(share/x.responses, 7)
	}
	for i := 0; i < len(g.cells) && p.Shares != nil; i++ {
		for _, member := range s.data.cells[g.cells[i]].members {
			if choice := s.trials[member].Choice; choice != "" {
				p.Shares[choice]++
			}
		}
	}
	for choice := range p.Shares {
		p.Shares[choice] /= g.responses
	}
}

func explained(predictions []Prediction) float64 {
	var observed mean
	var residual float64
	for _, p := range predictions {
		if p.Responses > 0 {
			observed.add(mean{responses: 1, time: p.MeanRT})
			residual += float64((p.MeanRT - p.FittedRT) * (p.MeanRT - p.FittedRT))
		}
	}
	if !(observed.variance > 0) {
		return math.NaN()
	}
	return significant(1-residual/(observed.variance*(observed.responses-1)), 8)
}
