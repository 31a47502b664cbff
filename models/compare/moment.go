package compare

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"cogpad/internal/report"
	"cogpad/models/compare/internal/kernel"
	"cogpad/models/internal/stream"
)

// A Moment is what a hook sees of one cycle of one trial. A hook may change
// its copy before calling Next.
type Moment struct {
	Pair       Pair  // the trial's numbers
	Cycle      int   // counts from 1
	Activation Nodes // before the cycle for Input and Update; after it for Stop
	Drive      Nodes // Σ w·input at each node
	Noise      Nodes // this cycle's noise, already scaled by Params.Noise

	net *Network
}

// Next is the paper's update: the activations that follow from the moment's
// Activation, Drive and Noise.
func (m Moment) Next() Nodes { return must(m.next()) }

func (m *Moment) next() (Nodes, error) {
	if m.net == nil {
		return Nodes{}, errors.New("this Moment belongs to no network; use the one that a hook is given")
	}
	drive, activation := m.Drive.single(), m.Activation.single()
	dynamics, err := m.net.dynamicsFor(context.Background(),
		min(drive.Left, drive.Right), max(drive.Left, drive.Right), max(1, activation.Left, activation.Right))
	if err != nil {
		return Nodes{}, err
	}
	return double(dynamics.Next(drive, activation, m.Noise.single())), nil
}

// DriveOf is the drive that another pair would give. It panics if the encoding
// refuses the pair.
func (m Moment) DriveOf(pair Pair) Nodes { return must(m.net.Drive(pair)) }

// Prime returns a hook for Params.Input that shows the prime for the first
// cycles of every trial, and then the trial's pair. Times count from the
// prime's onset.
func Prime(prime Pair, cycles int) func(Moment) Nodes {
	if cycles < 0 {
		panic(fmt.Errorf("a prime cannot last %d cycles; expected 0 or more", cycles))
	}
	return func(m Moment) Nodes {
		if m.Cycle <= cycles {
			return m.DriveOf(prime)
		}
		return m.Drive
	}
}

// respond runs one trial cycle by cycle, with the kernel's arithmetic. watch,
// if not nil, sees the start and the end of every cycle.
func (n *Network) respond(ctx context.Context, pair Pair, rng *rand.Rand, watch func(Moment)) (Response, error) {
	drive, err := n.Drive(pair)
	if err != nil {
		return Response{}, err
	}
	var race kernel.Trial
	if err := n.begin(&race, pair, drive, rng); err != nil {
		return Response{}, err
	}
	m := Moment{Pair: pair, Activation: double(race.Activation), net: n}
	if watch != nil {
		watch(m)
	}
	choice := None
	for choice == None && m.Cycle < n.params.MaxCycles {
		if err := ctx.Err(); err != nil {
			return Response{}, err
		}
		m.Cycle++
		m.Drive, m.Noise = double(race.Drive), double(race.Stream.Normals(n.dynamics.Noise))
		if choice, err = m.advance(); err != nil {
			return Response{}, fmt.Errorf("cycle %d of %s: %w", m.Cycle, pair.words(), err)
		}
		if watch != nil {
			watch(m)
		}
	}
	return Response{choice, float64(m.Cycle)}, nil
}

// advance runs one cycle, through whichever hooks are set.
func (m *Moment) advance() (choice Choice, err error) {
	p := &m.net.params
	if p.Input != nil {
		if m.Drive = p.Input(*m); !m.Drive.within(maxDrive) {
			return None, runaway("Input", m.Drive)
		}
	}
	if p.Update == nil {
		if m.Activation, err = m.next(); err != nil {
			return None, err
		}
	} else if m.Activation = p.Update(*m); !m.Activation.within(maxDrive) {
		return None, runaway("Update", m.Activation)
	}
	if p.Stop == nil {
		return m.net.choice(m.Activation.single()), nil
	}
	choice = p.Stop(*m)
	if err := (Response{Choice: choice}).check(); err != nil {
		return None, fmt.Errorf("the Stop hook: %w", err)
	}
	return choice, nil
}

func runaway(hook string, values Nodes) error {
	return fmt.Errorf("the %s hook gave %v and %v; expected numbers within ±%g", hook, values.Left, values.Right,
		maxDrive)
}

// A Cycle is a row of a trace.
type Cycle struct {
	Cycle int     // 0 is the start state; the last is the trial's RT
	Left  float64 // the left node's activation
	Right float64 // the right node's activation
}

// Trace returns both nodes' activations over the cycles of one trial: the
// pair's first in a Design with this seed and no named participant.
func (n *Network) Trace(ctx context.Context, pair Pair, seed int) ([]Cycle, error) {
	var cycles []Cycle
	key := stream.Trials.Seed(seed).WithText("").WithNumber(pair.Left).WithNumber(pair.Right).With(0)
	rng := new(stream.Cursor).Start(key, 0)
	response, err := n.respond(ctx, pair, rng, func(m Moment) {
		cycles = append(cycles, Cycle{m.Cycle, m.Activation.Left, m.Activation.Right})
	})
	if err != nil {
		return nil, err
	}
	if response.Choice == None {
		report.Warnf(ctx, "the trial timed out, with no choice made")
	}
	return cycles, nil
}
