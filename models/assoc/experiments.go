package assoc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A CurvePoint is one epoch of a learner's mean learning curve.
type CurvePoint struct {
	// Learner names the learner.
	Learner string
	// Epoch counts passes through the items; 0 is before training.
	Epoch int
	// Error is the mean absolute error of the outputs. A network that has reached
	// the criterion stops training and keeps its last error.
	Error float64
	// Learned is the share of the networks that have reached the criterion.
	Learned float64
}

// Curves trains networks on a task and gives each learner's mean learning curve.
func Curves(ctx context.Context, task Task, design Design) ([]CurvePoint, error) {
	means, err := design.means(ctx, func(learner Learner, seed int) ([]float64, error) {
		n, err := Train(ctx, learner, task, seed)
		if err != nil {
			return nil, err
		}
		last := len(n.Curve) - 1
		values := make([]float64, 0, 2*(learner.Epochs+1))
		for epoch := range learner.Epochs + 1 {
			values = append(values, n.Curve[min(epoch, last)], indicator(n.Learned && epoch >= last))
		}
		return values, nil
	})
	var points []CurvePoint
	for i, values := range means {
		name := design.Learners[i].name()
		for epoch := range len(values) / 2 {
			points = append(points, CurvePoint{name, epoch, values[2*epoch], values[2*epoch+1]})
		}
	}
	return points, err
}

// A TransferResult says how well one learner carries a task over to its isomorph.
type TransferResult struct {
	// Learner names the learner.
	Learner string
	// Learned is the share of the networks that learn the source task.
	Learned float64
	// Transfer is the share of tests in which all the unseen items are right.
	Transfer float64
	// TransferIfLearned is the same among the networks that learn the source
	// task, or NaN if none does.
	TransferIfLearned float64
	// Chance is what guessing scores.
	Chance float64
}

// Transfer trains each network on the source task and then on one item of the
// isomorph, and asks whether all the isomorph's other items are right. It tests
// every first item, under every rotation of the response labels. Gentler
// measures, such as savings or mean accuracy, flatter a net with no structure.
// The isomorph's new responses take the output units of those that they replace.
func Transfer(ctx context.Context, source, isomorph Task, design Design) ([]TransferResult, error) {
	if err := isomorph.validate(); err != nil {
		return nil, fmt.Errorf("in the isomorph, %w", err)
	}
	if len(isomorph) < 2 {
		return nil, errors.New("the isomorph has one item; expected one to show and others to test")
	}
	isomorph = isomorph.withResponsesOf(source)
	means, err := design.means(ctx, func(learner Learner, seed int) ([]float64, error) {
		n, err := Train(ctx, learner, source, seed)
		if err != nil {
			return nil, err
		}
		if err := n.checkItems(isomorph); err != nil {
			return nil, fmt.Errorf("in the isomorph, %w", err)
		}
		transfer, err := n.transfer(ctx, isomorph)
		return []float64{indicator(n.Learned), transfer, indicator(n.Learned) * transfer}, err
	})
	var results []TransferResult
	for i, m := range means {
		chance := math.Pow(float64(len(source.symbols(responsePlace))), float64(1-len(isomorph)))
		results = append(results, TransferResult{design.Learners[i].name(), m[0], m[1], m[2] / m[0], chance})
	}
	return results, err
}

func (n *Network) transfer(ctx context.Context, isomorph Task) (float64, error) {
	n = n.clone()
	for _, item := range isomorph {
		n.stimulus(item.Cues) // makes the new input units once, for all the tests
	}
	sum := 0.0
	for rotation := range n.responses {
		relabelled := slices.Clone(isomorph)
		for i, item := range isomorph {
			relabelled[i].Response = n.responses[(slices.Index(n.responses, item.Response)+rotation)%len(n.responses)]
		}
		for first := range relabelled {
			shown, err := n.Retrain(ctx, relabelled[first:first+1])
			if err != nil {
				return 0, err
			}
			allRight := 1.0
			for i := 0; i < len(relabelled) && allRight > 0; i++ {
				if i != first {
					allRight *= shown.credit(relabelled[i])
				}
			}
			sum += allRight
		}
	}
	return sum / float64(len(n.responses)*len(isomorph)), nil
}

// A Generalization says how well one learner does on items that it never saw.
type Generalization struct {
	// Learner names the learner.
	Learner string
	// Learned is the share of the networks that reach the criterion.
	Learned float64
	// Train and Test are the shares of right responses to each set of items.
	Train, Test float64
	// Chance is what guessing scores.
	Chance float64
}

// Generalize trains networks on one set of items and tests them on another.
// With the sets of UntrainedPlace, it tests strong systematicity.
func Generalize(ctx context.Context, train, test Task, design Design) ([]Generalization, error) {
	if err := test.validate(); err != nil {
		return nil, fmt.Errorf("in the test, %w", err)
	}
	means, err := design.means(ctx, func(learner Learner, seed int) ([]float64, error) {
		n, err := Train(ctx, learner, train, seed)
		if err != nil {
			return nil, err
		}
		if err := n.checkItems(test); err != nil {
			return nil, fmt.Errorf("in the test, %w", err)
		}
		return []float64{indicator(n.Learned), n.accuracy(ctx, train), n.accuracy(ctx, test)}, ctx.Err()
	})
	var results []Generalization
	for i, m := range means {
		results = append(results, Generalization{design.Learners[i].name(), m[0], m[1], m[2],
			1 / float64(len(train.symbols(responsePlace)))})
	}
	return results, err
}

// An Access says how well one learner answers in each direction.
type Access struct {
	// Learner names the learner.
	Learner string
	// Forwards is the share of right responses, given the cues.
	Forwards float64
	// Backwards is the share of right cues, given the other cues and the response.
	Backwards float64
	// BySearch is the same if a process outside the network tries each cue
	// forwards, and picks the one that gives the response most strongly.
	BySearch float64
	// Chance is what guessing a cue scores.
	Chance float64
}

// Backwards tests omni-directional access. Each network has input and output
// units for cues and responses alike, learns the task from cues to response, and
// is then asked for each cue in turn. Any cue that makes a true item is right.
func Backwards(ctx context.Context, task Task, design Design) ([]Access, error) {
	if err := task.validate(); err != nil {
		return nil, err
	}
	var cueUnits []unit
	for place := range task[0].Cues {
		for _, symbol := range task.symbols(place) {
			cueUnits = append(cueUnits, unit{place, symbol})
		}
	}
	means, err := design.means(ctx, func(learner Learner, seed int) ([]float64, error) {
		n, err := newNetwork(learner, task, cueUnits, seed)
		if err != nil {
			return nil, err
		}
		if err := n.train(ctx, task); err != nil {
			return nil, err
		}
		scores := []float64{n.accuracy(ctx, task), 0, 0, 0}
		for i := 0; i < len(task) && ctx.Err() == nil; i++ {
			for place := range n.places {
				addScaled(scores[1:], 1/float64(len(task)*n.places), n.askForCue(task, task[i], place))
			}
		}
		return scores, ctx.Err()
	})
	var results []Access
	for i, m := range means {
		results = append(results, Access{design.Learners[i].name(), m[0], m[1], m[2], m[3]})
	}
	return results, err
}

// askForCue returns the credit for asking directly, for searching and for guessing.
func (n *Network) askForCue(task Task, item Item, place int) []float64 {
	with := func(cue string) []string {
		return slices.Concat(item.Cues[:place], []string{cue}, item.Cues[place+1:])
	}
	right := func(cue string) bool {
		cues := with(cue)
		return slices.ContainsFunc(task, func(other Item) bool {
			return other.Response == item.Response && slices.Equal(other.Cues, cues)
		})
	}
	outputs := n.activate(append(with(""), item.Response))
	var asked, searched, guessed []Response
	for i, u := range n.outputs {
		if u.place != place {
			continue
		}
		forwards := n.respond(with(u.symbol))
		isRight := func(r Response) bool { return r.Symbol == item.Response }
		strength := forwards[slices.IndexFunc(forwards, isRight)].Strength
		asked = append(asked, Response{Symbol: u.symbol, Strength: outputs[i]})
		searched = append(searched, Response{Symbol: u.symbol, Strength: strength})
		guessed = append(guessed, Response{Symbol: u.symbol})
	}
	return []float64{credit(strongestFirst(asked), right), credit(strongestFirst(searched), right),
		credit(guessed, right)}
}
