package kernel

import "context"

const (
	window = 32
	// cyclesPerPoll bounds the time between looks at the context.
	cyclesPerPoll = 4096
)

// runPortable takes each step of a cycle for a window of trials in turn. One
// trial's steps wait on each other, but the processor can overlap neighbours'.
func (d *Dynamics) runPortable(ctx context.Context, waiting []Trial) error {
	var (
		held           [window]*Trial
		radii          [window]float32
		noises, inputs [window]Nodes
	)
	busy := held[:0]
	for cycle := 0; len(busy)+len(waiting) > 0; cycle++ {
		if cycle%cyclesPerPoll == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for ; len(busy) < window && len(waiting) > 0; waiting = waiting[1:] {
			busy = append(busy, &waiting[0])
		}
		for i, t := range busy {
			radii[i] = radius(t.Stream.next())
		}
		for i, t := range busy {
			noises[i] = rotate(float32(d.Noise*radii[i]), t.Stream.next())
		}
		for i, t := range busy {
			inputs[i] = d.Net(t.Drive, t.Activation)
		}
		for i := range busy {
			inputs[i] = Nodes{d.Squash(inputs[i].Left), d.Squash(inputs[i].Right)}
		}
		racing := 0
		for i, t := range busy {
			t.Activation.Left = d.relax(t.Activation.Left, inputs[i].Left, noises[i].Left)
			t.Activation.Right = d.relax(t.Activation.Right, inputs[i].Right, noises[i].Right)
			if t.Cycles++; !d.ended(t) {
				busy[racing] = t
				racing++
			}
		}
		busy = busy[:racing]
	}
	return nil
}
