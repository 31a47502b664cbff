package compare

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"cogpad/internal/report"
	"cogpad/models/compare/internal/kernel"
	"cogpad/models/magnitude"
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
			return fmt.Errorf("the Start hook gave %v and %v for %s; want activations from −1 to 1", start.Left, start.Right, pair.words())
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

// A networkEngine runs a network's trials in the kernel, or cycle by cycle if
// a hook must see each one.
type networkEngine struct{ net *Network }

// newEngine encodes every number and tabulates Squash, so that other
// goroutines need call neither.
func (n *Network) newEngine(ctx context.Context, c Condition) (engine, error) {
	if err := n.check(); err != nil {
		return nil, err
	}
	if c.Goal != n.params.Goal {
		return nil, fmt.Errorf("the network was trained to choose the %v number, but the design asks for the %v; give the Params and the Design the same Goal", n.params.Goal, c.Goal)
	}
	drives := newDriveRange()
	saturated := 0
	for _, pair := range c.Pairs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		drive, err := n.Drive(pair)
		if err != nil {
			return nil, err
		}
		drives.include(drive.single())
		if n.saturated(drive) {
			saturated++
		}
	}
	const remedy = "Its peak drive is %.4g and the paper's %v; rescale it with compare.MatchGain(p, compare.Paper(), pairs)"
	if saturated > 0 {
		report.Warnf(ctx, "the network is saturated on %d of %d pairs: both nodes stay on despite the inhibition, so trials stall. "+remedy, saturated, len(c.Pairs), n.peak, paperPeak)
	} else if n.unmatched() {
		report.Warnf(ctx, "the network has the paper's Rate but another code or other training pairs, so its effects may only reflect its gain. "+remedy, n.peak, paperPeak)
	}
	_, err := n.dynamicsFor(ctx, drives.lo, drives.hi, 1)
	return networkEngine{n}, err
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

func (e networkEngine) callsScript() bool {
	return e.net.params.hooksCycles() || e.net.params.hooksTrials()
}

func (e networkEngine) answer(ctx context.Context, spans []span, responses []Response, w *workspace) (err error) {
	n := e.net
	if n.params.hooksCycles() {
		for _, s := range spans {
			for i := range s.count {
				if responses[i], err = n.respond(ctx, s.pair, w.stream.start(s.key, s.first+i), nil); err != nil {
					return err
				}
			}
			responses = responses[s.count:]
		}
		return nil
	}
	drives, err := n.lineUp(ctx, spans, len(responses), w)
	if err != nil {
		return err
	}
	dynamics, err := n.dynamicsFor(ctx, drives.lo, drives.hi, 1)
	if err != nil {
		return err
	}
	if err := dynamics.Run(ctx, w.races); err != nil {
		return err
	}
	for i := range w.races {
		responses[i] = Response{n.choice(w.races[i].Activation), float64(w.races[i].Cycles)}
	}
	return nil
}

// lineUp begins every trial of the spans, in w.races.
func (n *Network) lineUp(ctx context.Context, spans []span, trials int, w *workspace) (driveRange, error) {
	drives := newDriveRange()
	w.races = slices.Grow(w.races[:0], trials)[:trials]
	races := w.races
	for _, s := range spans {
		drive, err := n.Drive(s.pair)
		if err != nil {
			return drives, err
		}
		drives.include(drive.single())
		for i := range s.count {
			if err := n.begin(&races[i], s.pair, drive, w.stream.start(s.key, s.first+i)); err != nil {
				return drives, err
			}
			if n.params.hooksTrials() {
				if err := ctx.Err(); err != nil {
					return drives, err
				}
				drives.include(races[i].Drive)
			}
		}
		races = races[s.count:]
	}
	return drives, nil
}

type driveRange struct{ lo, hi float32 }

func newDriveRange() driveRange { return driveRange{math.MaxFloat32, -math.MaxFloat32} }

func (r *driveRange) include(drive kernel.Nodes) {
	r.lo, r.hi = min(r.lo, drive.Left, drive.Right), max(r.hi, drive.Left, drive.Right)
}
