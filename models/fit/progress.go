package fit

import (
	"context"

	"cogpad/internal/report"
)

// A progress counts a search's evaluations, against the number that each of
// its stages usually takes. A longer stage waits at its end.
type progress struct{ done, stageEnd, perStage, total int }

func newProgress(stages, dimensions int) progress {
	perStage := 60 * max(1, dimensions)
	return progress{stageEnd: perStage, perStage: perStage, total: stages * perStage}
}

func (p *progress) tick(ctx context.Context) {
	report.Progress(ctx, "fit", p.done, p.total)
	p.done = min(p.done+1, p.stageEnd-1)
}

func (p *progress) nextStage() { p.done, p.stageEnd = p.stageEnd, p.stageEnd+p.perStage }

func (p *progress) finish(ctx context.Context) { report.Progress(ctx, "fit", p.total, p.total) }
