package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"cogpad/models/compare/internal/kernel"
	"cogpad/models/magnitude"
)

// A Network is a trained Model; see Params for its equations. Train makes one,
// and nothing changes it afterwards.
type Network struct {
	params   Params
	lesson   *lesson
	weights  weights
	peak     float64
	fresh    bool // it has the weights that it learnt
	dynamics kernel.Dynamics

	drives sync.Map                     // from a number to its fieldDrives
	table  atomic.Pointer[kernel.Table] // of params.Squash, as far as it has been needed
}

// Nodes holds a value for each of the two response nodes.
type Nodes struct {
	Left  float64 // the node that chooses the left number
	Right float64 // the node that chooses the right number
}

func (n Nodes) plus(m Nodes) Nodes { return Nodes{n.Left + m.Left, n.Right + m.Right} }
func (n Nodes) single() kernel.Nodes {
	return kernel.Nodes{Left: float32(n.Left), Right: float32(n.Right)}
}
func double(n kernel.Nodes) Nodes { return Nodes{float64(n.Left), float64(n.Right)} }

// within is false for NaN.
func (n Nodes) within(limit float64) bool {
	return math.Abs(n.Left) <= limit && math.Abs(n.Right) <= limit
}

// maxDrive keeps single precision from overflowing.
const maxDrive = 1e20

// fieldDrives is what a number sends to the nodes from the left field, and from the right.
type fieldDrives [2]Nodes

func newNetwork(p Params, l *lesson, w weights) (*Network, error) {
	n := &Network{params: p, lesson: l, weights: w, peak: math.Inf(-1), dynamics: kernel.Dynamics{
		Tau: float32(p.Tau), Inhibition: float32(p.Inhibition), Noise: float32(p.Noise),
		Threshold: float32(p.Threshold), Slope: float32(p.Steepness / 2), MaxCycles: int32(p.MaxCycles),
	}}
	drives := make([]fieldDrives, len(l.numbers))
	for i, number := range l.numbers {
		var err error
		if drives[i], err = n.learn(number, l.patterns[i]); err != nil {
			return nil, err
		}
	}
	for _, e := range l.examples {
		drive := drives[e.number[0]][0].plus(drives[e.number[1]][1])
		n.peak = max(n.peak, drive.Left, drive.Right)
	}
	return n, nil
}

func (n *Network) check() error {
	if n == nil || n.lesson == nil {
		return errors.New("the network is untrained; make one with compare.Train")
	}
	return nil
}

// String describes the network in a line.
func (n *Network) String() string {
	if n.check() != nil {
		return "untrained network"
	}
	p := n.params
	return fmt.Sprintf("network choosing the %v number: 2 × %d units, %v links, %v rule, peak drive %.4g", p.Goal,
		n.lesson.units(), p.Links, p.Rule, n.peak)
}

// Params returns what the network was trained with.
func (n *Network) Params() Params { return n.params }

// PeakDrive is the largest Σ w·input that a training pair gives either node.
// The paper's network has 1.5.
func (n *Network) PeakDrive() float64 { return n.peak }

// Drive is Σ w·input at each node while a pair is shown.
func (n *Network) Drive(pair Pair) (Nodes, error) {
	if err := n.check(); err != nil {
		return Nodes{}, err
	}
	left, err := n.drivesOf(pair.Left)
	if err != nil {
		return Nodes{}, err
	}
	right, err := n.drivesOf(pair.Right)
	if err != nil {
		return Nodes{}, err
	}
	return left[0].plus(right[1]), nil
}

func (n *Network) drivesOf(number float64) (fieldDrives, error) {
	if known, ok := n.drives.Load(number); ok {
		return known.(fieldDrives), nil
	}
	if !finite(number) {
		return fieldDrives{}, fmt.Errorf("%v is not a number that can be compared", number)
	}
	patterns, err := magnitude.Patterns(n.params.Encoding, []float64{number})
	if err != nil {
		return fieldDrives{}, err
	}
	return n.learn(number, patterns[0])
}

// learn works out a number's drives and keeps them.
func (n *Network) learn(number float64, pattern []float64) (drives fieldDrives, err error) {
	for field := range drives {
		if drives[field], err = n.fieldDrive(field, number, pattern); err != nil {
			return fieldDrives{}, err
		}
	}
	n.drives.Store(number, drives)
	return drives, nil
}

func (n *Network) fieldDrive(field int, number float64, pattern []float64) (Nodes, error) {
	if len(pattern) != n.lesson.units() {
		return Nodes{}, fmt.Errorf("the encoding gave %d units for %v, but the network was trained on %d",
			len(pattern), number, n.lesson.units())
	}
	drive := n.weights.drive(field, pattern)
	if !drive.within(maxDrive) {
		return Nodes{}, fmt.Errorf("the number %v drives the nodes by %.4g and %.4g, too much to compute with; "+
			"scale the encoding down", number, drive.Left, drive.Right)
	}
	return drive, nil
}

// dynamicsFor returns dynamics that are good for drives from lo to hi, while
// activations stay below ceiling.
func (n *Network) dynamicsFor(ctx context.Context, lo, hi, ceiling float32) (kernel.Dynamics, error) {
	d := n.dynamics
	if n.params.Squash == nil {
		return d, nil
	}
	lowest := d.Net(kernel.Nodes{Left: lo}, kernel.Nodes{Right: ceiling}).Left
	table, err := n.table.Load().Cover(ctx, n.params.Squash, lowest, hi)
	if err != nil {
		return d, err
	}
	n.table.Store(table)
	d.Table = table
	return d, nil
}
