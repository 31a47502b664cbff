// Package kernel runs the two response nodes of the comparison network.
//
// Its arithmetic is defined by the portable Go code: single precision, with
// every product rounded before it is added. The vector code does the same
// operations in the same order on many trials at once, so a trial's bits never
// depend on the processor or on the trials beside it. Each float32(x*y) that
// looks redundant forbids the compiler to fuse a multiply with an add.
package kernel

import "context"

//go:generate go run -C ../../../../tools/kernel . -out ../../models/compare/internal/kernel

// Dynamics holds what all trials of a batch share.
type Dynamics struct {
	Tau, Inhibition, Noise, Threshold float32
	Slope                             float32 // σ(x) = tanh(Slope·x), unless there is a Table
	Table                             *Table  // must cover every net input of the batch
	MaxCycles                         int32
}

// Nodes holds a value for each response node.
type Nodes struct{ Left, Right float32 }

// A Trial is the state of one race between the nodes.
type Trial struct {
	Drive, Activation Nodes
	Stream            Stream
	Cycles            int32
}

// Net returns each node's net input: its drive less the other's inhibition.
// It is equation 3 of Zorzi and Butterworth (1999), whose sum is the drive:
//
//	net_j = Σ_i w_ij·o_i − w⁻·a_k
//
// Only a positive activation propagates, as the paper's text says.
func (d *Dynamics) Net(drive, activation Nodes) Nodes {
	return Nodes{
		Left:  drive.Left - float32(d.Inhibition*rectify(activation.Right)),
		Right: drive.Right - float32(d.Inhibition*rectify(activation.Left)),
	}
}

// Next returns the activations one cycle later.
func (d *Dynamics) Next(drive, activation, noise Nodes) Nodes {
	net := d.Net(drive, activation)
	return Nodes{
		Left:  d.relax(activation.Left, d.Squash(net.Left), noise.Left),
		Right: d.relax(activation.Right, d.Squash(net.Right), noise.Right),
	}
}

// Squash is σ. Without a Table it is the paper's equation 2, with Slope = λ/2:
//
//	σ(x) = 2/(1 + exp(−λx)) − 1 = tanh(λx/2)
func (d *Dynamics) Squash(net float32) float32 {
	if d.Table != nil {
		return d.Table.at(net)
	}
	return tanh(float32(d.Slope * net))
}

// relax is the paper's equation 1, whose σ(net) is the target and whose η is the noise:
//
//	a(t+τ) = τ·σ(net) + (1 − τ)·a(t) + η = a(t) + η + τ·(σ(net) − a(t))
//
// The result is clamped to the activations' range of −1 to 1, which is our reading.
func (d *Dynamics) relax(activation, target, noise float32) float32 {
	return clamp(activation+noise+float32(d.Tau*(target-activation)), 1)
}

// Decided reports whether the activations are far enough apart to respond.
func (d *Dynamics) Decided(activation Nodes) bool {
	gap := activation.Left - activation.Right
	return gap >= d.Threshold || -gap >= d.Threshold
}

func (d *Dynamics) ended(t *Trial) bool { return d.Decided(t.Activation) || t.Cycles >= d.MaxCycles }

// finish cycles a trial, at least once, until it is decided or out of time.
func (d *Dynamics) finish(t *Trial) {
	for {
		t.Activation = d.Next(t.Drive, t.Activation, t.Stream.Normals(d.Noise))
		if t.Cycles++; d.ended(t) {
			return
		}
	}
}

// A version is the kernel as written for one instruction set.
type version struct {
	name string
	run  func(*Dynamics, context.Context, []Trial) error
}

// versions holds those that this processor can run, fastest first.
var versions = append(vectorVersions(), version{"portable", (*Dynamics).runPortable})

// Run cycles every trial to its end, and leaves there its Activation and Cycles.
func (d *Dynamics) Run(ctx context.Context, trials []Trial) error {
	return versions[0].run(d, ctx, trials)
}

func rectify(x float32) float32 {
	if x > 0 {
		return x
	}
	return 0
}

func clamp(x, limit float32) float32 {
	if x > limit {
		return limit
	}
	if x < -limit {
		return -limit
	}
	return x
}
