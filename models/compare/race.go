package compare

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/compare/internal/kernel"
	"cogpad/models/internal/bulk"
	"cogpad/models/internal/stream"
	"cogpad/models/magnitude"
	"cogpad/models/trial"
)

// Respond runs one trial. Run is much faster, and gives the same responses.
// It panics where Run would return an error.
func (n *Network) Respond(pair Pair, rng *rand.Rand) Response {
	return must(n.respond(context.Background(), pair, rng, nil))
}

// begin sets a trial up. The noise is seeded first, so that adding a hook
// leaves it as it was.
func (n *Network) begin(race *kernel.Trial, pair Pair, drive Nodes, rng *rand.Rand) error {
	race.Stream.Seed(rng.Uint64(), rng.Uint64())
	race.Activation, race.Cycles = kernel.Nodes{}, 0
	if n.params.NoisyEncoding != nil {
		var err error
		if drive, err = n.noisyDrive(pair, rng); err != nil {
			return fmt.Errorf("NoisyEncoding: %w", err)
		}
	}
	race.Drive = drive.single()
	if n.params.Start != nil {
		start := n.params.Start(pair, rng)
		if !start.within(1) {
			return fmt.Errorf("the Start hook gave %v and %v for %s; expected activations from −1 to 1", start.Left,
				start.Right, pair.words())
		}
		race.Activation = start.single()
	}
	return nil
}

func (n *Network) noisyDrive(pair Pair, rng *rand.Rand) (sum Nodes, err error) {
	for field, number := range [2]float64{pair.Left, pair.Right} {
		pattern, err := magnitude.Encode(func(x float64) []float64 { return n.params.NoisyEncoding(x, rng) }, number)
		if err != nil {
			return sum, err
		}
		drive, err := n.fieldDrive(field, number, pattern)
		if err != nil {
			return sum, err
		}
		sum = sum.plus(drive)
	}
	return sum, nil
}

// choice is the paper's stopping rule.
func (n *Network) choice(activation kernel.Nodes) Choice {
	switch {
	case !n.dynamics.Decided(activation):
		return None
	case activation.Left > activation.Right:
		return Left
	}
	return Right
}

// A networkModel runs a network's trials in the kernel, or cycle by cycle if a hook must see each one.
type networkModel struct {
	net  *Network
	goal Goal
}

type span = bulk.Span[trial.Stimulus]

var _ bulk.Engine[trial.Stimulus, trial.Response] = networkModel{}

func (e networkModel) original() Model { return e.net }

func (e networkModel) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	return anyModel{e.net}.Respond(s, rng)
}

func (e networkModel) Check(s trial.Stimulus) error {
	if err := e.net.check(); err != nil {
		return err
	}
	if trained := e.net.params.Goal; e.goal != trained {
		return fmt.Errorf("the network was trained to choose the %v number, but the design asks for the %v; "+
			"give the Params and the Design the same Goal", trained, e.goal)
	}
	return checkPair(s)
}

// Prepare encodes every number and tabulates Squash, so that other goroutines need call neither.
func (e networkModel) Prepare(ctx context.Context, stimuli []trial.Stimulus) error {
	n := e.net
	drives := newDriveRange()
	saturated := 0
	for _, s := range stimuli {
		if err := ctx.Err(); err != nil {
			return err
		}
		drive, err := n.Drive(pairOf(s))
		if err != nil {
			return err
		}
		drives.include(drive.single())
		if n.saturated(drive) {
			saturated++
		}
	}
	const remedy = "Its peak drive is %.4g and the paper's %v; rescale it with compare.MatchGain(p, compare.Paper(), " +
		"pairs)"
	if saturated > 0 {
		report.Warnf(ctx, "the network is saturated on %d of %d pairs: both nodes stay on despite the inhibition, "+
			"so trials stall. "+remedy, saturated, len(stimuli), n.peak, paperPeak)
	} else if n.unmatched() {
		report.Warnf(ctx, "the network has the paper's Rate but another code or other training pairs, "+
			"so its effects may only reflect its gain. "+remedy, n.peak, paperPeak)
	}
	_, err := n.dynamicsFor(ctx, drives.lo, drives.hi, 1)
	return err
}

// saturated reports whether even a fully active rival leaves the weaker node
// within half a threshold of the ceiling, so that only noise can end the trial.
func (n *Network) saturated(drive Nodes) bool {
	p := &n.params
	weaker := math.Tanh(p.Steepness / 2 * (min(drive.Left, drive.Right) - p.Inhibition))
	return p.Squash == nil && p.Update == nil && p.Stop == nil && weaker > 1-p.Threshold/2
}

func (p *Params) hooksCycles() bool { return p.Input != nil || p.Update != nil || p.Stop != nil }
func (p *Params) hooksTrials() bool { return p.NoisyEncoding != nil || p.Start != nil }

func (e networkModel) Concurrent() bool {
	if e.net == nil {
		return false // Check refuses it
	}
	p := &e.net.params
	hooks := []any{p.NoisyEncoding, p.Start, p.Input, p.Update, p.Stop}
	// A hook may make a drive that the table of Squash lacks, or ask for a number that is not yet encoded.
	if p.hooksTrials() || p.hooksCycles() {
		hooks = append(hooks, p.Squash)
	}
	if p.hooksCycles() {
		hooks = append(hooks, p.Encoding)
	}
	return !slices.ContainsFunc(hooks, func(hook any) bool { return !bulk.Concurrent(hook) })
}

func (e networkModel) Answer(ctx context.Context, spans []span, responses []trial.Response, w *bulk.Workspace) error {
	n := e.net
	if n.params.hooksCycles() {
		for _, s := range spans {
			for i := range s.Count {
				r, err := n.respond(ctx, pairOf(s.Stimulus), w.Start(s.Key, s.First+i), nil)
				if err != nil {
					return err
				}
				responses[i] = trial.Response{Choice: r.Choice.option(), RT: r.RT}
			}
			responses = responses[s.Count:]
		}
		return nil
	}
	races, _ := w.Scratch.([]kernel.Trial)
	races = slices.Grow(races[:0], len(responses))[:len(responses)]
	w.Scratch = races
	drives, err := n.lineUp(ctx, spans, races, &w.Cursor)
	if err != nil {
		return err
	}
	dynamics, err := n.dynamicsFor(ctx, drives.lo, drives.hi, 1)
	if err != nil {
		return err
	}
	if err := dynamics.Run(ctx, races); err != nil {
		return err
	}
	options := [...]string{None.option(), Left.option(), Right.option()}
	for i := range races {
		responses[i] = trial.Response{Choice: options[n.choice(races[i].Activation)], RT: float64(races[i].Cycles)}
	}
	return nil
}

// lineUp begins every trial of the spans.
func (n *Network) lineUp(ctx context.Context, spans []span, races []kernel.Trial, c *stream.Cursor) (driveRange,
	error) {
	drives := newDriveRange()
	for _, s := range spans {
		pair := pairOf(s.Stimulus)
		drive, err := n.Drive(pair)
		if err != nil {
			return drives, err
		}
		drives.include(drive.single())
		for i := range s.Count {
			if err := n.begin(&races[i], pair, drive, c.Start(s.Key, s.First+i)); err != nil {
				return drives, err
			}
			if n.params.hooksTrials() {
				if err := ctx.Err(); err != nil {
					return drives, err
				}
				drives.include(races[i].Drive)
			}
		}
		races = races[s.Count:]
	}
	return drives, nil
}

type driveRange struct{ lo, hi float32 }

func newDriveRange() driveRange { return driveRange{math.MaxFloat32, -math.MaxFloat32} }

func (r *driveRange) include(drive kernel.Nodes) {
	r.lo, r.hi = min(r.lo, drive.Left, drive.Right), max(r.hi, drive.Left, drive.Right)
}
