package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/internal/report"
	"cogpad/models/fit/internal/search"
)

// A Rank is one model's row in a comparison.
type Rank struct {
	Model   string  // the model's name
	Free    int     // its fitted parameters
	HeldOut float64 // the loss on data that it was not fitted to: the folds' mean for MeanRT, else their sum
	Behind  float64 // HeldOut less the best model's
	SE      float64 // the standard error of Behind over the folds; rough, since they share data
	Loss    float64 // when fitted to all the data
	R2      float64 // when fitted to all the data
	AIC     float64 // NaN unless the loss is a true likelihood
	BIC     float64 // NaN unless the loss is a true likelihood
	Target  Target  `recorded:"-"` // what all the models were fitted to
	Notes   string  // reasons for a second look
}

// Compare ranks models, best first, by five-fold cross-validation. Every model
// meets the same folds, and the richest target that they all can be fitted to.
// If interrupted, it ranks the models that were finished.
func Compare(ctx context.Context, trials any, models ...Model) ([]Rank, error) {
	return Options{}.Compare(ctx, trials, models...)
}

// Compare is fit.Compare with these options.
func (o Options) Compare(ctx context.Context, trials any, models ...Model) ([]Rank, error) {
	studies, err := o.prepare(ctx, Options.readTrials, trials, models...)
	if err != nil {
		return nil, err
	}
	folds, err := studies[0].deal()
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, s := range studies {
		e, err := s.validate(ctx, folds)
		if err != nil && ctx.Err() != nil && len(entries) > 0 {
			report.Warnf(ctx, "interrupted after %d of %d models", len(entries), len(models))
			break
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return rank(entries), nil
}

// An entry is a model's fit to all the data, and its loss on each fold.
type entry struct {
	Result
	losses []float64
}

// validate starts afresh on each fold: a start from the whole fit would leak the held-out data.
func (s *study) validate(ctx context.Context, folds []int) (e entry, err error) {
	whole, err := s.solvePart(ctx, s.everyTrial(), s.workers, withPredictions)
	if err != nil {
		return e, err
	}
	e.Result = whole.result()
	type score struct {
		loss      float64
		converged bool
	}
	scores := attemptAll(ctx, "folds of "+s.model.title(), s.workers, s.options.Folds,
		func(ctx context.Context, fold, cores int) (score, error) {
			var training, held []int
			for i := range s.trials {
				if folds[i] == fold {
					held = append(held, i)
				} else {
					training = append(training, i)
				}
			}
			solved, err := s.solvePart(ctx, training, cores, estimatesOnly)
			if err != nil {
				return score{}, err
			}
			loss, err := solved.heldOutLoss(ctx, held)
			return score{loss, solved.converged}, s.model.explain(err)
		})
	if len(scores) < s.options.Folds {
		return e, ctx.Err()
	}
	unconverged := 0
	for _, a := range scores {
		if a.err != nil {
			return e, a.raise()
		}
		if e.losses = append(e.losses, a.value.loss); !a.value.converged {
			unconverged++
		}
	}
	if unconverged > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("%d of its folds did not converge", unconverged))
	}
	if slices.Contains(e.losses, math.Inf(1)) {
		e.Notes = append(e.Notes, "among the held-out data, a trial is impossible under the model")
	}
	return e, nil
}

func (s *solution) heldOutLoss(ctx context.Context, held []int) (float64, error) {
	p, err := s.newProblem(held, s.cores)
	if err != nil {
		return 0, err
	}
	if unseen := s.unseenIn(p); unseen != "" {
		return 0, fmt.Errorf("a fold holds out all the trials that bear on %s, so it cannot be fitted; choose another "+
			"Options.HoldOut", unseen)
	}
	p.mixture, p.frozen = p.newMixture(newGuessRanges(s.data.times)), &calibration{s.best.clock, s.best.contaminants}
	if s.options.Contaminants == 0 && s.options.Target == Likelihood {
		// Data with no lapse do not show that the next trial cannot be one.
		p.frozen.contaminants.Stray = max(p.frozen.contaminants.Stray, 0.5/s.data.trials)
	}
	e, err := p.evaluate(ctx, s.best.Reported[:len(s.coefficients)], nil, p.sampling(search.Precise, reportStream))
	if err != nil {
		return 0, err
	}
	return significant(e.shown, 9), nil
}

// unseenIn names an estimate that other data need and these did not give.
func (s *solution) unseenIn(other *problem) string {
	for k, c := range s.coefficients {
		if len(s.space.axesOf(k)) == 0 && slices.ContainsFunc(other.layout.settings, func(setting setting) bool {
			return setting.rows[c.block][k-s.blocks[c.block].first] != 0
		}) {
			return s.estimate(k).label()
		}
	}
	for i := 0; i < len(other.data.groups) && s.clock == MappedPerCondition; i++ {
		condition := other.data.groups[i].condition
		if !slices.ContainsFunc(s.data.groups, func(g group) bool { return g.condition == condition }) {
			return Estimate{Name: offsetName, Condition: s.conditions[condition]}.label()
		}
	}
	return ""
}

func (e entry) heldOut() (sum float64) {
	for _, loss := range e.losses {
		sum += loss
	}
	if e.Target == MeanRT {
		return sum / float64(len(e.losses))
	}
	return sum
}

func rank(entries []entry) []Rank {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.heldOut(), b.heldOut()) })
	ranks := make([]Rank, len(entries))
	for i, e := range entries {
		var behind mean
		for fold, loss := range e.losses {
			behind.add(mean{responses: 1, time: loss - entries[0].losses[fold]})
		}
		se := math.Sqrt(behind.variance * behind.responses) // deviances add up over folds
		if e.Target == MeanRT {
			se /= behind.responses
		}
		ranks[i] = Rank{
			e.Model, e.Free, e.heldOut(), e.heldOut() - entries[0].heldOut(), se,
			e.Loss, e.R2, e.AIC, e.BIC, e.Target, strings.Join(e.Notes, "; "),
		}
	}
	return ranks
}
