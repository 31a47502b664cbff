package assoc

import (
	"context"
	"fmt"
	"math"
	"slices"

	"cogpad/internal/suggest"
	"cogpad/models/internal/stream"
)

// maxWeights bounds the weights that grow with a task's symbols.
const maxWeights = 1 << 24

// checkItems refuses items that the network has no places or outputs for.
func (n *Network) checkItems(task Task) error {
	for i, item := range task {
		if err := n.checkPlaces(item.Cues); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
		if _, known := slices.BinarySearch(n.responses, item.Response); !known {
			return fmt.Errorf("item %d has the response %q, and the network has only %q%s", i+1, item.Response,
				n.responses, suggest.Clause(item.Response, n.responses))
		}
	}
	return nil
}

// A lesson is an item in the network's terms.
type lesson struct {
	stimulus stimulus
	target   int // the output that should be on, or -1
}

// errors sets the gradient of cross-entropy at the response units, δ = output − target,
// and returns the sum and the greatest of their absolute errors.
func (n *Network) errors(p *pass, l lesson) (sum, worst float64) {
	outputs := n.forward(p, l.stimulus)
	_, errors := p.of(len(n.layers) - 1)
	for i, output := range outputs[:n.responseUnits()] {
		if errors[i] = output; i == l.target {
			errors[i]--
		}
		sum, worst = sum+math.Abs(errors[i]), max(worst, math.Abs(errors[i]))
	}
	return sum, worst
}

func (n *Network) train(ctx context.Context, task Task) error {
	if err := n.checkItems(task); err != nil {
		return err
	}
	lessons := make([]lesson, len(task))
	for i, item := range task {
		lessons[i] = lesson{n.stimulus(item.Cues), slices.Index(n.outputs, unit{responsePlace, item.Response})}
		if len(n.inputs)*len(n.layers[0].bias) > maxWeights {
			return fmt.Errorf("the task needs more than %d input weights, which is the limit", maxWeights)
		}
	}
	rate := n.learner.Rate
	if n.trainings > 0 && n.learner.RetrainInputsOnly {
		rate = 0
	}
	rng, p := stream.New(n.seed, "order", n.trainings), n.newPass(len(lessons[0].stimulus))
	n.trainings, n.Curve = n.trainings+1, nil
	for epoch := 0; ; epoch++ {
		total, worst := 0.0, 0.0
		for i := 0; i < len(lessons) && ctx.Err() == nil; i++ {
			sum, most := n.errors(p, lessons[i])
			total, worst = total+sum, max(worst, most)
		}
		n.Curve, n.Learned = append(n.Curve, total/float64(len(lessons)*n.responseUnits())), worst < n.learner.Criterion
		if n.Learned || epoch == n.learner.Epochs || ctx.Err() != nil {
			return ctx.Err()
		}
		rng.Shuffle(len(lessons), func(i, j int) { lessons[i], lessons[j] = lessons[j], lessons[i] })
		for i := 0; i < len(lessons) && ctx.Err() == nil; i++ {
			n.errors(p, lessons[i])
			n.backward(p, lessons[i].stimulus, n.learner.Rate, rate)
		}
	}
}
