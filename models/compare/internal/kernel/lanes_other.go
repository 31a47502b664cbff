//go:build !amd64

package kernel

import "context"

const hasVectors = false

func (d *Dynamics) runLanes(ctx context.Context, trials []Trial) error {
	return d.runPortable(ctx, trials)
}
